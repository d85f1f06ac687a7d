import type { Proof, TestRun } from '../../findings/finding';
import { mayHideCrash, tellsOfMissingFile, tellsOfMissingName } from './doubts';
import type { Draft } from './draft';
import type { Case } from './runners/runner';

/** In the assertion's message, it tells the test's own assertion from one in its set-up or in the code under test. */
export const MARKER = 'review-deep finding';

/** What one side showed. */
export type Outcome = Pick<TestRun, 'outcome' | 'detail'> & Pick<Case, 'line' | 'message'>;

/** Only decides whether another draft may help, where a runner ends before it writes a result. */
const DOES_NOT_LOAD =
  /SyntaxError|Cannot find (module|package)|Exception during run|error TS\d+|\[(build|setup) failed\]|could not compile|Compilation (error|fail)/i;

export const otherwise = (detail: TestRun['detail']): Outcome => ({ outcome: 'failed_otherwise', detail });

export function outcomeOf(
  cases: Case[] | undefined,
  content: string,
  run: Omit<TestRun, 'outcome'>,
): Outcome {
  if (!cases?.length) {
    if (run.exit_code !== 0 && DOES_NOT_LOAD.test(run.output)) return otherwise('not_loaded');
    return otherwise(cases ? 'not_run' : 'no_result');
  }
  const has = (status: Case['status']): boolean => cases.some((one) => one.status === status);
  const lacksName = cases.some(
    ({ status, message = '' }) => status === 'crashed' && tellsOfMissingName(message, content),
  );
  if (has('unloaded') || lacksName) return otherwise('not_loaded');
  if (has('crashed')) return otherwise('crashed');
  const own = cases.find(
    ({ status, message, line }) => status === 'asserted' && (message?.includes(MARKER) || line),
  );
  if (own) return { outcome: 'failed_assertion', line: own.line, message: own.message };
  if (has('asserted')) return otherwise('other_assertion');
  return has('skipped') ? otherwise('not_run') : { outcome: 'passed' };
}

const TROUBLES = {
  timed_out: 'did not end in five minutes',
  used_live_tree: 'loaded code from the live working tree, through a linked package',
  not_loaded: 'failed, but not by its assertion: it does not compile, or needs something that is not there',
  crashed: 'failed, but not by its assertion: it crashed',
  other_assertion: `failed, but not by its assertion: the one that failed does not say "${MARKER}"`,
  not_run: 'did not run: it was skipped, or the command did not reach it',
  no_result: 'gave no structured result',
};

const TO_GET_A_RESULT =
  ' Check that the command starts its runner. Use node --test, vitest, jest, mocha, pytest, go test or cargo test, or have the command write JUnit XML to {report}.';

function inconclusive(side: string, { outcome, detail }: Outcome): Pick<Proof, 'result' | 'explanation'> {
  const trouble = TROUBLES[(detail ?? outcome) as keyof typeof TROUBLES];
  return {
    result: 'inconclusive',
    explanation: `On the ${side}, the test ${trouble}. That proves nothing.${detail === 'no_result' ? TO_GET_A_RESULT : ''}`,
  };
}

export function conclude(
  change: Outcome,
  base: Outcome,
  draft: Pick<Draft, 'path' | 'content'>,
): Pick<Proof, 'result' | 'explanation'> {
  if (change.outcome === 'passed')
    return {
      result: 'not_reproduced',
      explanation: 'The test passes on the change. That does not clear the finding.',
    };
  if (change.outcome !== 'failed_assertion') return inconclusive('change', change);
  const { message = '' } = change;
  if (tellsOfMissingFile(message))
    return {
      result: 'inconclusive',
      explanation:
        'The failure tells of a missing file or package. The copy has no ignored files, and only the packages that are installed. That proves nothing.',
    };
  if (base.outcome === 'failed_assertion')
    return {
      result: 'inconclusive',
      explanation:
        'The test fails in the same way before the change, so it does not show that the change is at fault.',
    };
  // On the base, any other failure is fine: the code under test may not exist there yet.
  const failed = ['not_loaded', 'crashed', 'other_assertion', 'new_code'].includes(base.detail ?? '');
  if (base.outcome !== 'passed' && !failed) return inconclusive('base', base);
  if (failed && mayHideCrash(message, draft))
    return {
      result: 'inconclusive',
      explanation:
        'The test may have met a crash or an undefined value through its own mistake, and does not pass before the change. That proves nothing.',
    };
  return {
    result: 'reproduced',
    explanation: `The test fails by its assertion on the change, and ${failed ? 'does not fail that way' : 'passes'} before it.`,
  };
}
