import '../base/zod';
import * as z from 'zod';
import { unique } from '../base/collections';
import { readText, writeAtomically } from '../base/files';
import { parseJsonc } from '../base/jsonc';
import { isMoreSevere, SEVERITIES } from '../base/severity';
import { squash } from '../base/text';
import type { Change } from '../change/change';
import type { Repository } from '../change/repository';
import { quotedCode, type Evidence } from '../findings/claim';
import { withAnswer, type Answer } from '../findings/conversation';
import { evidenceFor, isOpen, titlesOf, type Finding, type Turn } from '../findings/finding';
import { Sources } from '../findings/quotes';
import { exclusively, ledgerPath } from './folder';
import { readAllKept, type Texts } from './texts';

const place = z.object({ file: z.string(), start: z.number(), end: z.number() });

const turnSchema: z.ZodType<Turn> = z.object({
  question: z.string(),
  review: z.string(),
  code: z.string(),
  answer: z
    .object({
      text: z.string(),
      evidence: z.array(
        z.object({
          place,
          excerpt: z.string(),
          isRemoved: z.literal(true).optional(),
          site: z.string().optional(),
        }),
      ),
      now: z.enum([...SEVERITIES, 'withdrawn']).optional(),
      was: z.enum(SEVERITIES).optional(),
      refusal: z.string().optional(),
      fix: z.object({ description: z.string(), replacement: z.string().optional() }).optional(),
      knew: z.array(z.string()),
      texts: z.record(z.string(), z.string()).optional(),
      byAgent: z.boolean().optional(),
    })
    .optional(),
});

const fileSchema = z.object({
  version: z.literal(1, 'a later release wrote it, so update Review Deep').default(1),
  /** The latest is last. */
  conversations: z
    .array(z.object({ id: z.string(), title: z.string(), turns: z.array(turnSchema) }))
    .default([]),
  /** What the questions about each review have cost. */
  spent: z.array(z.object({ review: z.string(), usd: z.number(), tokens: z.number() })).default([]),
});
export type Conversations = z.infer<typeof fileSchema>;

export const NO_CONVERSATIONS: Conversations = { version: 1, conversations: [], spent: [] };

const MOST = 500;

const pathIn = (repository: Repository): string => ledgerPath(repository, 'conversations.json');

export async function readConversations(repository: Repository): Promise<Conversations> {
  const path = pathIn(repository);
  return parseJsonc(
    path,
    (await readText(path)) ?? '',
    fileSchema,
    'Restore it, or delete it to forget its conversations.',
  );
}

/** An id may pass to another problem on the same line, so the words count too. */
function conversationOf(
  finding: Finding,
  { conversations }: Conversations,
): Conversations['conversations'][number] | undefined {
  return conversations.findLast(({ id, title }) => id === finding.id && titlesOf(finding).includes(title));
}

/** Adds a turn, in place of any that went unanswered. */
export function saveTurn(
  repository: Repository,
  finding: Finding,
  turn: Turn,
  cost = { usd: 0, tokens: 0 },
): Promise<void> {
  return exclusively(repository, async () => {
    const all = await readConversations(repository);
    const before = conversationOf(finding, all);
    const turns = [...(before?.turns.filter(({ answer }) => answer) ?? []), turn];
    const conversations = [
      ...all.conversations.filter((one) => one !== before),
      { id: finding.id, title: finding.title, turns },
    ];
    const spent = cost.tokens > 0 ? [...all.spent, { review: turn.review, ...cost }] : all.spent;
    const kept: Conversations = {
      version: 1,
      conversations: conversations.slice(-MOST),
      spent: spent.slice(-MOST),
    };
    await writeAtomically(pathIn(repository), JSON.stringify(kept));
  });
}

/** A review's finding with its conversation, and with what the answers in that review made of it. */
export function underConversation(finding: Finding, reviewId: string, all: Conversations): Finding {
  const turns = conversationOf(finding, all)?.turns;
  if (!turns) return finding;
  const answers = turns.flatMap(({ review, answer }) => (review === reviewId && answer) || []);
  return answers.reduce(withAnswer, { ...finding, conversation: turns });
}

/**
 * Gives a function that carries earlier answers over to a new review's findings. One holds while the finding's code and
 * the answer's quotes are there, and no code that it did not know has come into it. An agent's holds only in an agent's review.
 */
export async function carriedAnswers(
  all: Conversations,
  { change, repository }: { change: Change; repository: Repository },
  isByAgent = false,
): Promise<(finding: Finding) => Finding> {
  const rulings = all.conversations.flatMap(({ turns }) =>
    turns.flatMap(({ answer }) => (answer?.now && answer) || []),
  );
  const sources = await Sources.of(
    change,
    rulings.flatMap(({ evidence }) => evidence.map((one) => one.place)),
  );
  const known = new Map<Answer, Texts>();
  for (const answer of rulings) {
    const changed = answer.knew.filter((file) => sources.changeOf(file));
    known.set(answer, await readAllKept(repository, unique(changed), (file) => answer.texts?.[file]));
  }
  const isNews = ({ place: { file }, excerpt, isRemoved }: Evidence, answer: Answer): boolean => {
    if (!sources.changeOf(file)) return false;
    const text = known.get(answer)?.[file];
    return text
      ? squash(text.join('')).includes(squash(excerpt)) === Boolean(isRemoved)
      : !answer.knew.includes(file);
  };
  return (finding) => {
    const conversation = conversationOf(finding, all)?.turns ?? [];
    const answers = conversation.flatMap(({ code, answer }) =>
      answer && code === quotedCode(finding) && (isByAgent || !answer.byAgent) ? [answer] : [],
    );
    const [offer, ruling] = [answers.findLast(({ fix }) => fix), answers.findLast(({ now }) => now)];
    const fixed = offer ? withAnswer(finding, { ...offer, now: undefined }) : finding;
    if (!ruling?.now || !(isOpen(finding) || finding.status.is === 'unverified')) return fixed;
    const { now, was, evidence, text } = ruling;
    const holds =
      evidence.every((one) => sources.stillHolds(one)) &&
      !evidenceFor(finding).some((one) => isNews(one, ruling));
    // The ledger has it as the answer left it.
    if (!holds && was && finding.ruling?.explanation === text && isMoreSevere(was, finding.severity))
      return { ...fixed, severity: was, ruling: undefined };
    const isLower = now === 'withdrawn' || isMoreSevere(finding.severity, now);
    return holds && isLower ? withAnswer({ ...fixed, conversation }, { ...ruling, fix: undefined }) : fixed;
  };
}
