import assert from 'node:assert/strict';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findRepository } from '../../src/change/repository';
import { isEmpty, withSnapshot } from '../../src/change/snapshot';
import { copyTree } from '../../src/runtime/proof/copy';
import { Repository, scratchFolder } from '../support/repository';
import { CART, CART_BEFORE, reviewed } from '../support/review';

function cloneOf(source, ...options) {
  const root = scratchFolder();
  source.git('clone', '-q', ...options, pathToFileURL(source.root).href, root);
  return new Repository(root);
}

const auditOf = async (repository, scope) => (await reviewed(repository, null, { scope })).audit;
const branchFiles = async (repository, base) =>
  (await auditOf(repository, { kind: 'branch', base })).scope.changed_files;

describe("a branch's base", () => {
  const source = () => new Repository().commit({ 'a.js': 'a();\n' });
  function branchFrom(clone, start) {
    clone.git('switch', '-q', '--no-track', '-c', 'feature', start);
    return clone.commit({ 'mine.js': 'mine();\n' });
  }

  it('is the upstream when the local copy is behind', async () => {
    const origin = source();
    const clone = cloneOf(origin);
    origin.commit({ 'theirs.js': 'b();\n' });
    clone.git('fetch', '-q');
    const { scope, limitations } = await auditOf(branchFrom(clone, 'origin/main'), {
      kind: 'branch',
      base: 'main',
    });
    assert.deepEqual(
      [scope.changed_files, scope.label],
      [['mine.js'], 'changes on feature since origin/main'],
    );
    assert.match(limitations.join('\n'), /origin\/main has and main lacks/);
    assert.deepEqual(await branchFiles(clone, 'refs/heads/main'), ['mine.js', 'theirs.js']);
  });

  it('is a local copy that is ahead only when that is named', async () => {
    const clone = branchFrom(cloneOf(source()).commit({ 'earlier.js': 'b();\n' }), 'main');
    assert.deepEqual(await branchFiles(clone, 'main'), ['mine.js']);
    const unpushed = ['earlier.js', 'mine.js'];
    for (const base of ['origin/main', undefined]) assert.deepEqual(await branchFiles(clone, base), unpushed);
    clone.git('branch', '-f', 'main');
    assert.deepEqual(await branchFiles(clone), unpushed);
    clone.git('switch', '-q', 'main');
    assert.deepEqual(await branchFiles(clone), unpushed);
  });

  it("is a fork's source, and not a remote that the work was deployed to", async () => {
    const upstream = source();
    const clone = cloneOf(cloneOf(upstream));
    clone.git('remote', 'add', '-f', 'upstream', upstream.commit({ 'theirs.js': 'b();\n' }).root);
    branchFrom(clone, 'upstream/main').git('update-ref', 'refs/remotes/deploy/main', 'HEAD');
    for (const base of ['main', undefined]) assert.deepEqual(await branchFiles(clone, base), ['mine.js']);
  });
});

describe('a sparse, blobless clone', () => {
  function sparse(extra = {}, filter = 'blob:none') {
    const origin = new Repository().commit({ 'app/cart.js': '// first\n', 'far/b.js': 'old();\n' }).commit({
      'app/cart.js': CART_BEFORE,
      'app/near.js': "import { total } from './cart.js';\ntotal(nearby);\n",
      'far/a.js': "import { total } from '../app/cart.js';\ntotal(faraway);\n",
      'far/b.js': 'b();\n',
      ...extra,
    });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = cloneOf(origin, `--filter=${filter}`, '--sparse');
    clone.git('sparse-checkout', 'set', 'app');
    clone.git('config', 'index.sparse', 'true');
    const log = join(scratchFolder(), 'downloads');
    clone.git(
      'config',
      'remote.origin.uploadpack',
      `echo >> '${log.replaceAll('\\', '/')}'; git-upload-pack`,
    );
    return {
      clone: clone.stage({ 'app/cart.js': CART }),
      downloads: () => (existsSync(log) ? readFileSync(log, 'utf8').length : 0),
      goOffline: () => renameSync(origin.root, `${origin.root}-gone`),
    };
  }

  for (const filter of ['blob:none', 'tree:0']) {
    it(`is searched without a download, and the limit is stated (${filter})`, async () => {
      const { clone, downloads } = sparse({}, filter);
      const { audit, api, verdict } = await reviewed(clone, {}, { mode: 'deep' });
      assert.match(api.asked('lens:bugs')[0].material, /total\(nearby\)/);
      assert.match(audit.limitations.join('\n'), /partial clone lacks the content of 2 files/);
      assert.deepEqual([verdict.result, downloads()], ['PASS', 0]);
    });
  }

  it("downloads a commit's files in one request, and only once", async () => {
    const { clone, downloads } = sparse();
    for (let i = 0; i < 2; i++) {
      const { coverage } = (
        await reviewed(clone, {}, { mode: 'quick', scope: { kind: 'commit', rev: 'HEAD' } })
      ).audit;
      assert.deepEqual(
        coverage.files.map(({ status }) => status),
        Array(4).fill('reviewed'),
      );
      assert.equal(downloads(), 1);
    }
  });

  it('works offline, where a changed file that it lacks is a gap', async () => {
    const { clone, goOffline } = sparse();
    goOffline();
    const readFar = { 'lens:bugs': [{ tools: [{ name: 'read_file', input: { path: 'far/a.js' } }] }, {}] };
    assert.equal((await reviewed(clone, readFar, { scope: { kind: 'uncommitted' } })).verdict.result, 'PASS');
    const { verdict, review } = await reviewed(
      clone,
      {},
      { mode: 'quick', scope: { kind: 'commit', rev: 'HEAD' } },
    );
    assert.notEqual(verdict.result, 'PASS');
    assert.match(review.gaps[0].message, /could not be downloaded.*far\/a\.js/);

    const copy = scratchFolder();
    await withSnapshot(await findRepository(clone.root), { kind: 'staged' }, (one) =>
      copyTree(one, one.head, copy, 'a.test.js'),
    );
    assert.equal(readFileSync(join(copy, 'app/cart.js'), 'utf8'), CART);
  });

  it("never goes without the team's rules", async () => {
    const rules = { '.review/config.json': '{ "exclude": ["app/cart.js"] }' };
    assert.equal(
      (await auditOf(sparse(rules).clone, { kind: 'staged' })).coverage.files[0].status,
      'excluded',
    );
    const { clone, goOffline } = sparse(rules);
    goOffline();
    await assert.rejects(reviewed(clone), { code: 'rules_not_downloaded' });
  });
});

describe('an edit inside a submodule', () => {
  const HOW = /start a review from (its|that) folder/i;
  let outer, inner;
  beforeEach(() => {
    outer = new Repository().commit({ 'a.js': 'a();\n' });
    const library = new Repository().commit({ 'lib.js': 'old();\n' });
    outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'my lib');
    inner = { root: outer.commit().path('my lib') };
  });

  it('is named with how to review it, in every scope that could be meant', async () => {
    await assert.rejects(auditOf(outer, { kind: 'uncommitted' }), { code: 'empty_change' });
    outer.write({ 'my lib/lib.js': 'edited();\n' });
    const { review } = await reviewed(outer, {}, { scope: { kind: 'uncommitted' } });
    assert.ok(review.gaps.some(({ message }) => message.includes('my lib') && HOW.test(message)));
    assert.equal(await isEmpty(outer.root, { kind: 'uncommitted' }), false);
    await assert.rejects(auditOf(outer, { kind: 'staged' }), HOW);
    await assert.rejects(auditOf(outer, { kind: 'files', paths: ['my lib/lib.js'] }), HOW);
    assert.deepEqual((await auditOf(inner, { kind: 'uncommitted' })).scope.changed_files, ['lib.js']);
  });

  it('keeps the rest from passing, as a new file does, unless git is told to ignore it', async () => {
    outer.write({ 'a.js': 'b();\n', 'my lib/new.js': 'added();\n' });
    const result = async () =>
      (await reviewed(outer, {}, { mode: 'quick', scope: { kind: 'working' } })).verdict.result;
    assert.notEqual(await result(), 'PASS');
    outer.git('config', 'submodule.my lib.ignore', 'dirty');
    assert.equal(await result(), 'PASS');
  });
});
