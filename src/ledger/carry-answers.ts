import { isMoreSevere } from '../base/severity';
import { squash } from '../base/text';
import { quotedCode, type Evidence } from '../findings/claim';
import { withAnswer, type Answer } from '../findings/conversation';
import { evidenceFor, isOpen, type Finding } from '../findings/finding';
import { Sources } from '../findings/quotes';
import { conversationOf, type Conversations } from './conversations';
import type { Present } from './present';

/**
 * Gives a function that carries earlier answers over to a new review's findings. One holds while the finding's code and
 * the answer's quotes are there, and no code that it did not know has come into it. An agent's holds only in an agent's review.
 */
export async function carriedAnswers(
  stored: Conversations,
  { present, earlier, isByAgent }: { present: Present; earlier: Finding[]; isByAgent?: boolean },
): Promise<(finding: Finding) => Finding> {
  const all = {
    ...stored,
    conversations: stored.conversations.map(({ turns, ...rest }) => ({
      ...rest,
      turns: turns.map((turn) => ({ ...turn, answer: turn.answer && renamed(turn.answer, present) })),
    })),
  };
  const rulings = all.conversations.flatMap(({ turns }) =>
    turns.flatMap(({ answer }) => (answer?.now && answer) || []),
  );
  const quoted = rulings.flatMap(({ evidence }) => evidence.map((one) => one.place));
  const sources = await Sources.of(present.context.change, quoted);
  const isNews = await newsTo(rulings, present);

  return (finding) => {
    const conversation = conversationOf(finding, all)?.turns ?? [];
    const answers = conversation.flatMap(({ code, answer }) =>
      answer && code === quotedCode(finding) && (isByAgent || !answer.byAgent) ? [answer] : [],
    );
    const offer = answers.findLast(({ fix }) => fix);
    const ruling = answers.findLast(({ now }) => now);
    const fixed = offer ? withAnswer(finding, { ...offer, now: undefined }) : finding;
    if (!ruling?.now || !(isOpen(finding) || finding.status.is === 'unverified')) return fixed;

    const { now, was, evidence, text } = ruling;
    const news = [finding, ...earlier.filter(({ id }) => id === finding.id)]
      .flatMap(evidenceFor)
      .find((one) => isNews(one, ruling));
    if (!news && evidence.every((one) => sources.stillHolds(one))) {
      const isLower = now === 'withdrawn' || isMoreSevere(finding.severity, now);
      return isLower ? withAnswer({ ...fixed, conversation }, { ...ruling, fix: undefined }) : fixed;
    }
    // What overturned the answer stays with the finding, since the next verifier may not quote it.
    const related = !news || fixed.related.includes(news) ? fixed.related : [...fixed.related, news];
    // The ledger has it as the answer left it.
    const isLowered = was && finding.ruling?.explanation === text && isMoreSevere(was, finding.severity);
    return { ...fixed, related, ...(isLowered && { severity: was, ruling: undefined }) };
  };
}

/** An answer under its files' present names. */
function renamed(answer: Answer, present: Present): Answer {
  const { evidence, knew, texts } = answer;
  return {
    ...answer,
    evidence: evidence.map((one) => present.renamed(one)),
    knew: knew.map((file) => present.pathNow(file)),
    texts:
      texts && Object.fromEntries(Object.entries(texts).map(([file, name]) => [present.pathNow(file), name])),
  };
}

/** Gives a function that tells whether a quote is of a change made since an answer. */
async function newsTo(
  answers: Answer[],
  present: Present,
): Promise<(quote: Evidence, answer: Answer) => boolean> {
  const isChanged = (file: string): boolean => present.sources.changeOf(file) !== undefined;
  const known = new Map<string, string[] | undefined>();
  for (const { texts = {} } of answers)
    for (const [file, name] of Object.entries(texts))
      if (isChanged(file)) known.set(name, await present.earlierText(name, file));
  return ({ place: { file }, excerpt, isRemoved }, { texts = {}, knew }) => {
    if (!isChanged(file)) return false;
    const text = known.get(texts[file] ?? '');
    return text
      ? squash(text.join('')).includes(squash(excerpt)) === Boolean(isRemoved)
      : !knew.includes(file);
  };
}
