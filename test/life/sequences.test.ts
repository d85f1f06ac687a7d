import assert from 'node:assert/strict';
import fc from 'fast-check';
import { startFakeApi } from '../support/fake-api';
import { filesOf } from './program';
import { World } from './world';

// To explore: LIFE_RUNS=500 LIFE_SEED=7 npx mocha --exit test/life/sequences.test.ts. LIFE_SHRINK=1 shortens a failure.
const { LIFE_RUNS = 12, LIFE_SEED = 1, LIFE_SHRINK } = process.env;

const WEIGHTS = {
  ...{
    plant: 1,
    insertAbove: 2,
    rename: 2,
    twinLine: 2,
    twinFunction: 2,
    moveFunction: 2,
    deleteFunction: 1,
    renameFile: 2,
  },
  ...{ stage: 3, commit: 2, switchBranch: 2, review: 5, dismiss: 1, undo: 2, fix: 1, undoFix: 1 },
  // Some situations take several steps in a row, which chance would seldom give.
  ...{
    'fix review undoFix review': 2,
    'dismiss review': 3,
    'commit review': 3,
    'stage review': 2,
    'switchBranch review': 3,
  },
};

const SITUATIONS = [
  ...['staged', 'uncommitted', 'branch', 'since-last'].map((scope) => `a Block stands in ${scope}`),
  ...['repeats', 'rewords', 'silent', 'fails', 'unverified'].map(
    (how) => `a Block stands when the model ${how}`,
  ),
  ...[
    'a Block resolved',
    'a Block stands again',
    'a Block follows to another branch',
    'a Block follows its file',
  ],
  ...[
    'a dismissal holds when the model rewords',
    'another problem on a dismissed line',
    'a dismissal undone',
  ],
  ...['a new branch', 'an existing branch', 'a fix applied', 'a marker moved among twins'],
];

/** Chance seldom gives this: a Block is dismissed, and then another is first seen on its line. */
const MASKED_THEN_SEEN = [
  18,
  [
    ['dismiss review', 0, 1, 1],
    ['undo review', 0, 2, 1],
  ],
];

/** Nor this: a Block's file is renamed, and then the model fails. */
const RENAMED_THEN_FAILED = [0, [['renameFile review', 3, 3, 1]]];

const choice = fc.noBias(fc.nat(839));
const action = fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([name, n]) => Array(n).fill(name)));
const steps = fc.array(fc.tuple(fc.noBias(action), choice, choice, choice), {
  minLength: LIFE_SHRINK ? 0 : 14,
  maxLength: 20,
  size: 'max',
});

describe('random sequences of work on a repository', () => {
  it('lose or double no Block, hide none behind a dismissal, and put no marker or fix on other code', async function () {
    this.timeout(LIFE_SHRINK ? 0 : LIFE_RUNS * 20_000);
    const [api, reached] = [await startFakeApi(), {}];
    const play = async (first, sequence) => {
      const world = new World(api, reached);
      try {
        for (const [name, ...choices] of [
          ['plant', first, first >> 2],
          ['review', 0, 0, first >> 4],
          ...sequence,
        ]) {
          for (const step of name.split(' ')) {
            await world[step](...choices);
            world.checkMarkers();
          }
        }
      } catch (error) {
        const files = Object.values(filesOf(world.work));
        throw new Error([error.message, ...world.story, ...files].join('\n'), { cause: error });
      }
    };
    await fc
      .assert(fc.asyncProperty(choice, steps, play), {
        ...{ seed: Number(LIFE_SEED), numRuns: Number(LIFE_RUNS) },
        ...{ endOnFailure: !LIFE_SHRINK, includeErrorInReport: true },
        examples: [MASKED_THEN_SEEN, RENAMED_THEN_FAILED],
      })
      .finally(api.close);
    assert.deepEqual(
      SITUATIONS.filter((situation) => !reached[situation]),
      [],
    );
  });
});
