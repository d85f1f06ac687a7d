import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { findingAt } from '../released/scripted';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { atLine, cartChange, dismissIn, runCli } from '../support/review';
import { again, idsOf, raising } from './again';

const BLOCK = atLine(6, { category: 'logic' });
const TEAM_FILE = '.review/dismissed.json';
const dismiss = (repository, ...args) => runCli(repository.root, ['dismiss', ...args]);

async function blocked(answers = raising(BLOCK), request = {}) {
  const repository = cartChange();
  const { open, all } = await again(repository, answers, request);
  return { repository, all, id: open.find(({ severity }) => severity === 'Block').id };
}

describe('review-deep dismiss', () => {
  it('sets a finding aside with its reason, and --undo brings it back', async () => {
    const { repository, id } = await blocked();
    const { code, stdout } = await dismiss(repository, id, '--reason', ' Discounts are negative ');
    assert.equal(code, 0);
    assert.match(stdout, /^Dismissed the Block at cart\.js:6: Discount is added/);
    assert.equal(existsSync(repository.path(TEAM_FILE)), false);
    const { verdict, all } = await again(repository, raising(BLOCK));
    assert.deepEqual([verdict.result, all[0].reason], ['PASS', 'Discounts are negative']);

    for (const said of ['is no longer dismissed', 'is not dismissed']) {
      const undone = await dismiss(repository, id, '--undo');
      assert.deepEqual([undone.code, undone.stdout], [0, `${id} ${said}.\n`]);
    }
    assert.deepEqual(idsOf((await again(repository)).open), [id]);
  });

  it("writes the team's file with --team, once, and --undo takes it out again", async () => {
    const { repository, id } = await blocked();
    const reasons = () =>
      JSON.parse(readFileSync(repository.path(TEAM_FILE), 'utf8')).dismissals.map(({ reason }) => reason);
    await dismiss(repository, id, '--team', '--reason', 'First');
    assert.match((await dismiss(repository, id, '--team', '--reason', 'Second')).stdout, /Commit \.review/);
    assert.deepEqual(reasons(), ['Second']);
    assert.match((await dismiss(repository, id, '--undo')).stdout, /Commit \.review/);
    assert.deepEqual(reasons(), []);
  });

  it("takes a duplicate's id for the finding that it repeats", async () => {
    const { repository, id, all } = await blocked({
      ...raising(BLOCK),
      'lens:correctness': { findings: [BLOCK] },
    });
    const duplicate = all.find(({ duplicate_of }) => duplicate_of === id);
    await dismiss(repository, duplicate.id);
    assert.equal((await again(repository)).verdict.result, 'PASS');
    assert.equal((await dismiss(repository, duplicate.id, '--undo')).code, 0);
    assert.deepEqual(idsOf((await again(repository)).open), [id]);
  });

  it('finds a finding of another output folder, with or without being told of it', async () => {
    const outputDir = scratchFolder();
    for (const flags of [['--output-dir', outputDir], []]) {
      const { repository, id } = await blocked(raising(BLOCK), { outputDir });
      assert.equal((await dismiss(repository, id, ...flags)).code, 0);
      assert.equal((await again(repository, raising(BLOCK), { outputDir })).verdict.result, 'PASS');
    }
  });

  it('exits 2 for bad input, and stores nothing', async () => {
    const { repository, id } = await blocked();
    const runs = [
      [repository, ['nope'], /nope/],
      [repository, ['nope', '--undo'], /nope/],
      [repository, [], /missing required argument/],
      [repository, [id, '--undo', '--reason', 'x'], /cannot be used with/],
      [{ root: scratchFolder() }, [id], /git working tree/],
    ];
    for (const [where, args, message] of runs) {
      const { code, stdout, stderr } = await dismiss(where, ...args);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, message);
    }
    assert.equal(existsSync(repository.path('.git/review-deep/dismissed.json')), false);
  });
});

describe("a committed dismissal in a teammate's clone", () => {
  const fn = (name, ...more) =>
    `export function ${name}() {\n${['a();', 'b();', 'c();', 'return res.json();', ...more].map((line) => `  ${line}\n`).join('')}}\n`;
  const cases = {
    'in another function': [fn('user') + fn('cart'), 11, 5],
    'in the same function': [fn('cart', 'd();', 'e();', 'f();', 'return res.json();'), 9, 5],
  };
  for (const [name, [text, own, twin]] of Object.entries(cases))
    it(`covers its own line, and not its twin ${name}`, async () => {
      const repository = stagedChange({ 'api.js': '' }, { 'api.js': text });
      const first = await again(repository, raising(findingAt({ 'api.js': text }, 'api.js', own)));
      await dismissIn(first, first.open[0], { forTeam: true });
      repository.git('add', TEAM_FILE);
      repository.git('commit', '-q', '-m', 'Dismiss', '--', TEAM_FILE);
      const root = scratchFolder();
      repository.git('clone', '-q', '.', root);
      const clone = new Repository(root);
      const openAfter = async (lines, ...flagged) => {
        const files = { 'api.js': `// 1\n// 2\n${lines.join('\n')}` };
        const claims = flagged.map((line) => findingAt(files, 'api.js', line + 2));
        return (await again(clone.stage(files), raising(...claims))).open.map(({ file_line }) => file_line);
      };
      const lines = text.split('\n');
      assert.deepEqual(await openAfter(lines, own, twin), [`api.js:${twin + 2}`]);
      assert.deepEqual(await openAfter(lines.toSpliced(own - 1, 1), twin), [`api.js:${twin + 2}`]);
    });
});
