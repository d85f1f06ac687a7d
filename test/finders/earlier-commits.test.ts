import assert from 'node:assert/strict';
import { Repository, scratchFolder } from '../support/repository';
import { dismissIn, reviewed } from '../support/review';

const TOKEN = ['ghp', 'Zk8Qw3Lm9Rt2Vb7Xc4Nd6Hj1Fs5Gy0Pa8UeI'].join('_');
const LEAK = `const token = '${TOKEN}';\n`;
const MENDED = 'const token = process.env.TOKEN;\n';

function branchOf(base, ...commits) {
  const repository = new Repository().commit(base);
  repository.git('switch', '-q', '-c', 'feature');
  return commits.reduce((so, files) => so.commit(files), repository);
}

const ofBranch = (repository, request = {}) =>
  reviewed(repository, {}, { mode: 'quick', scope: { kind: 'branch', base: 'main' }, ...request });

describe('a secret that a later commit takes out again', () => {
  for (const [what, ...commits] of [
    ['of its line', { 'a.js': LEAK }, { 'a.js': `${LEAK}run();\n` }, { 'a.js': MENDED }],
    ['with its file', { '.env': `TOKEN=${TOKEN}\n`, 'a.js': MENDED }, { '.env': null }],
  ])
    it(`is one Block that names the commit, until it is dismissed: ${what}`, async () => {
      const [repository, request] = [branchOf({}, ...commits), { outputDir: scratchFolder() }];
      const first = await ofBranch(repository, request);
      const [commit] = repository.git('rev-list', '--reverse', 'main..').split('\n');
      assert.deepEqual(
        first.open.map(({ severity }) => severity),
        ['Block'],
      );
      assert.ok(first.open[0].rationale.includes(commit.slice(0, 8)));
      assert.ok(!JSON.stringify([first.audit, first.api.requests]).includes(TOKEN));
      await dismissIn(first, first.open[0]);
      assert.equal((await ofBranch(repository, request)).verdict.result, 'PASS');
    });

  it('stands through `since-last`, and is gone once the commits are rewritten', async () => {
    const repository = branchOf({}, { 'a.js': LEAK }, { 'a.js': MENDED });
    const request = { outputDir: scratchFolder() };
    assert.equal((await ofBranch(repository, request)).verdict.result, 'NEEDS-WORK');
    const sinceLast = { ...request, scope: { kind: 'since-last' } };
    assert.equal((await ofBranch(repository.write({ 'b.js': 'b();\n' }), sinceLast)).open.length, 1);
    assert.equal((await ofBranch(repository, sinceLast)).open.length, 1);
    repository.git('reset', '--soft', 'main');
    assert.equal((await ofBranch(repository.commit(), request)).verdict.result, 'PASS');
  });

  it('is not reported twice when it has only moved, nor when the base had it', async () => {
    const moved = branchOf({}, { 'a.js': LEAK }, { 'a.js': MENDED, 'b.js': `run();\n${LEAK}` });
    assert.deepEqual(
      (await ofBranch(moved)).open.map(({ file_line }) => file_line),
      ['b.js:2'],
    );
    const old = branchOf({ 'a.js': LEAK }, { 'a.js': LEAK.replace('const', 'let') }, { 'a.js': MENDED });
    assert.deepEqual((await ofBranch(old)).open, []);
  });
});
