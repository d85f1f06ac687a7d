import assert from 'node:assert/strict';
import { dryRun } from '../../src/review/dry-run';
import { config, ran } from '../lenses/routing';
import { stagedChange } from '../support/repository';
import { requestIn, reviewed } from '../support/review';

const changeOf = (team, paths) =>
  stagedChange(config(team), Object.fromEntries(paths.map((path) => [path, 'let some;\n'])));

describe('a lens that overrides set differently', () => {
  // `performance` is a specialist on sonnet that nothing here triggers.
  for (const [everywhere, a, b, tier, runs] of [
    [undefined, 'haiku', 'opus', 'opus', false],
    [undefined, 'haiku', 'haiku', 'haiku', false],
    [undefined, 'haiku', undefined, 'sonnet', false],
    [undefined, 'haiku', false, 'haiku', false],
    [undefined, true, 'opus', 'opus', true],
    [undefined, true, false, 'sonnet', true],
    ['opus', 'haiku', undefined, 'opus', false],
    ['opus', 'haiku', 'haiku', 'haiku', false],
    ['opus', true, true, 'opus', true],
    [true, 'opus', 'opus', 'opus', true],
    [true, false, false, 'sonnet', false],
  ]) {
    it(`is ${tier}, ${runs ? 'on' : 'not on'}, for ${a} and ${b} over ${everywhere}, in either order`, async () => {
      const given = [a, b];
      for (const choices of a === b ? [given] : [given, given.toReversed()]) {
        const overrides = choices.map((performance, i) => ({ paths: [`p${i}`], lenses: { performance } }));
        const repository = changeOf({ lenses: { performance: everywhere }, overrides }, [
          'p0/a.js',
          'p1/a.js',
        ]);
        const { lenses } = await dryRun(requestIn(repository), new AbortController().signal);
        const { model_tier, run } = lenses.find(({ lens_id }) => lens_id === 'performance');
        assert.deepEqual([model_tier, run], [tier, runs]);
      }
    });
  }

  it("is back on where a tier overrides `false`, and takes the user's tier over any", async () => {
    const team = { lenses: { style: false }, overrides: [{ paths: ['api'], lenses: { style: 'opus' } }] };
    const result = await reviewed(
      changeOf(team, ['a.js', 'api/a.js']),
      {},
      { modelOverrides: { style: 'sonnet' } },
    );
    assert.deepEqual([ran(result).includes('style'), result.lens('style').model_tier], [true, 'sonnet']);
  });
});

describe('exclude', () => {
  const paths = ['api/a.pb.go', 'gen/a.js', 'gen/keep.js', 'web/a.pb.go'];
  const override = (path, ...exclude) => ({ overrides: [{ paths: [path], exclude }] });
  for (const [name, team, user, left] of [
    ['brings a file back with `!`', { exclude: ['gen/*', '!gen/keep.js'] }, [], ['gen/a.js']],
    [
      "lets an override's `!` act on its paths alone",
      { exclude: ['*.pb.go'], ...override('api', '!*.go') },
      [],
      ['web/a.pb.go'],
    ],
    [
      'keeps an excluded folder whole',
      { exclude: ['gen'], ...override('gen', '!keep.js') },
      [],
      ['gen/a.js', 'gen/keep.js'],
    ],
    [
      "lets no `!` of the team undo the user's glob",
      override('gen', '!keep.js'),
      ['keep.js'],
      ['gen/keep.js'],
    ],
    ["lets the user's `!` undo the team's glob", { exclude: ['gen/*'] }, ['!keep.js'], ['gen/a.js']],
  ]) {
    it(name, async () => {
      const { audit } = await reviewed(changeOf(team, paths), null, { exclude: user });
      const excluded = audit.coverage.files.filter(({ status }) => status === 'excluded');
      assert.deepEqual(
        excluded.map(({ path }) => path),
        left,
      );
    });
  }
});
