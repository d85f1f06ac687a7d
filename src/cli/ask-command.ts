import { Option, type Command } from 'commander';
import { ReviewError, reviewError } from '../base/errors';
import { formatPlace } from '../base/place';
import { outcomeOf } from '../findings/conversation';
import { Waiting } from '../model/agent/exchange';
import { verdictInWords } from '../report/in-words';
import { editAsDiff } from '../report/markdown-text';
import { ask, briefAnswer, reviewWith, type Answered, type ReviewHost } from '../review';
import { EXIT } from './exit-code';
import { modelsFor } from './models';
import { commandWith, MODEL_FLAGS, requestOf, type Options } from './options';
import { printTasks } from './tasks';
import { asJson, interruption, print, progress } from './terminal';

export function askCommand(): Command {
  return commandWith('review-deep ask', [...MODEL_FLAGS, 'outputDir', 'retryDelay', 'cache'])
    .addOption(new Option('--format <format>', 'What to print.').choices(['text', 'json', 'findings']))
    .description('Asks about a finding, or disputes it. Its ruling changes only on a quote of the code.')
    .argument('<id>', "the finding's id, from a report")
    .argument('<question...>', 'a question, or the fact that you think it missed');
}

/** Asks about a finding of the latest review that has it. */
export async function askAbout(
  id: string,
  question: string,
  options: Options,
  host: ReviewHost,
  folder = process.cwd(),
): Promise<Answered> {
  const request = await requestOf(options, folder);
  const latest = await reviewWith({ ...request.environment, folder }, id);
  if (!latest) throw reviewError('no_such_finding', id, 'finding');
  return ask({ ...request, review: latest.review, findingId: latest.finding.id, question }, host);
}

export async function runAsk(options: Options, id = '', ...words: string[]): Promise<number> {
  const host = { ...(await modelsFor(options, () => undefined)), signal: interruption() };
  try {
    const answered = await askAbout(id, words.join(' '), options, {
      ...host,
      emit: (event) => progress.show(event),
    });
    print(
      ['json', 'findings'].includes(options.format ?? '') ? asJson(briefAnswer(answered)) : inWords(answered),
    );
    return EXIT.pass;
  } catch (error) {
    if (error instanceof Waiting) return printTasks(error.tasks, options.format);
    if (!(error instanceof ReviewError && error.code === 'no_answer')) throw error;
    progress.say(error.message);
    return EXIT.incomplete;
  }
}

function inWords({ answer, finding, review }: Answered): string {
  const paragraphs = [
    answer.text,
    ...answer.evidence.map(
      ({ place, excerpt }) => `${formatPlace(place)}\n${excerpt.replace(/^/gm, '  | ')}`,
    ),
    answer.fix && `Fix: ${answer.fix.description}`,
    answer.fix && finding.fix.edit && editAsDiff(finding.fix.edit),
    outcomeOf(answer) + (answer.now ? `\n${verdictInWords(review)}: ${review.verdict.rationale}` : ''),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
