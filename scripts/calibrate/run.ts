import { ModelFailure } from '../../src/model/failure';
import { NO_USAGE, type Model } from '../../src/model/model';
import { everyTier } from '../../src/model/tiers';
import type { Review } from '../../src/report/review';
import { review } from '../../src/review';
import { scratchFolder, stagedChange } from '../../test/support/repository';
import type { Fixture, Recording } from './files';

/** A standard review of the fixture, staged in a new repository, with no reply cache. */
export async function reviewFixture(fixture: Fixture, model?: Model): Promise<Review> {
  const { review: done } = await review(
    {
      target: {
        folder: stagedChange(fixture.before, fixture.after).root,
        scope: { kind: 'staged' },
        intent: fixture.intent,
        planStep: fixture.plan_step,
      },
      policy: {},
      environment: { outputDir: scratchFolder() },
    },
    { model, signal: new AbortController().signal, emit: () => {} },
  );
  return done;
}

export function gapsOf(reviewed: Review): string[] {
  return reviewed.gaps.map(({ message }) => `The review is incomplete: ${message}`);
}

/** Reviews the fixture with recorded replies. Where there are `faults`, its verdict proves nothing. */
export async function replay(
  fixture: Fixture,
  replies: Recording['replies'],
): Promise<{ reviewed: Review; faults: string[] }> {
  // A review forgives a failed classifier or Nit verifier, so its gaps do not show every missing reply.
  const unanswered = new Set<string>();
  const reviewed = await reviewFixture(fixture, {
    endpoint: 'recording',
    ids: everyTier('recording'),
    async send({ task }, _signal, onStart) {
      if (!Object.hasOwn(replies, task)) {
        unanswered.add(task);
        throw new ModelFailure('invalid_reply', { permanent: true });
      }
      onStart();
      return { stop: 'done', text: JSON.stringify(replies[task]), toolCalls: [], usage: NO_USAGE };
    },
  });
  const missing = `No reply is recorded for ${[...unanswered].sort().join(', ')}. Record it again.`;
  return { reviewed, faults: unanswered.size > 0 ? [missing] : gapsOf(reviewed) };
}
