import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { assertKeeps } from '../released/pinned';
import { auditOf, findingsIn, runScripted } from '../released/scripted';
import { scratchFolder } from '../support/repository';
import { ANSWERS, FINDINGS, IDS, INTENT, STAGED, usedBy010 } from './used-by-0.1.0';

const openBlock = (id) => ({ id, severity: 'Block', status: 'open' });
const dismissed = (id) => ({ id, status: 'dismissed' });

describe('a repository that 0.1.0 was used in', () => {
  it('is rebuilt with the commits and the index that were reviewed', () => {
    const { repository, audits, workspaceState } = usedBy010();
    const last = audits.at(-1);
    assert.deepEqual(
      repository.git('rev-list', '--reverse', 'HEAD').split('\n'),
      audits.map(({ audit }) => audit.scope.base),
    );
    for (const [file, entry] of Object.entries(last.audit.scope.content.files))
      assert.equal(`100644 ${repository.git('rev-parse', `:${file}`)}`, entry);
    assert.deepEqual(
      repository.git('status', '--porcelain').split('\n'),
      Object.keys(STAGED)
        .sort()
        .map((file) => `M  ${file}`),
    );
    assert.equal(Object.values(workspaceState.lastReports)[0].jsonPath, last.path);
    assert.equal(workspaceState.uatChecklist.results[0].reviewId, last.audit.review_id);
  });

  it('still fails on its standing Blocks when the lenses are silent, and keeps its audit files', async () => {
    const { repository, audits } = usedBy010();
    const { code, findings } = await auditOf(repository);
    assertKeeps(findings, [openBlock(IDS.standing), openBlock(IDS.proven)]);
    assert.equal(
      findings.filter(({ severity, status }) => severity === 'Block' && status === 'open').length,
      2,
    );
    assert.equal(code, 1);
    for (const { path, audit } of audits) assert.deepEqual(JSON.parse(readFileSync(path, 'utf8')), audit);
  });

  it('keeps both dismissals, with their reasons, when the findings are raised again', async () => {
    const { audit } = await auditOf(usedBy010().repository, ANSWERS, ['--prompt', INTENT]);
    assertKeeps(audit.set_aside, [
      { ...dismissed(IDS.personal), reason: 'Shipping is free above 50, not at 50' },
      { ...dismissed(IDS.team), reason: 'The address form requires a country' },
    ]);
  });

  it('needs no audit file for a dismissal', async () => {
    const { repository } = usedBy010();
    rmSync(repository.path('.review-deep'), { recursive: true });
    const { code, findings } = await auditOf(repository, {
      'lens:bugs': { findings: [FINDINGS.personal, FINDINGS.team] },
    });
    assertKeeps(findings, [dismissed(IDS.personal), dismissed(IDS.team)]);
    assert.equal(code, 0);
  });

  it("gives a teammate the team's dismissal alone", async () => {
    const { repository } = usedBy010();
    for (const own of ['.review-deep', '.git/review-deep']) rmSync(repository.path(own), { recursive: true });
    const { findings } = await auditOf(repository, ANSWERS);
    assertKeeps(findings, [openBlock(IDS.personal), dismissed(IDS.team)]);
  });

  it('starts --diff since-last from the stored review', async () => {
    const repository = usedBy010().repository.write({ 'tax.js': 'exports.rate = 0.2;\n' });
    const { code, audit, findings } = await auditOf(repository, {}, ['--diff', 'since-last']);
    assert.deepEqual([audit.scope.mode, audit.scope.changed_files, code], ['since-last', ['tax.js'], 1]);
    assertKeeps(findings, [openBlock(IDS.standing)]);
  });

  it('takes a stored file as --prior-sidecar', async () => {
    const { repository, audits } = usedBy010();
    const args = ['--prior-sidecar', audits[0].path, '--output-dir', scratchFolder()];
    const { findings } = await auditOf(repository, ANSWERS, args);
    const insisted = findings.filter(({ rationale }) => rationale.startsWith('Persistent disagreement: '));
    assert.deepEqual(
      insisted.map(({ lens_id, severity, title }) => [lens_id, severity, title]),
      [['bugs', 'Nit', FINDINGS.standing.title]],
    );
  });

  it('proves a stored finding with --prove and --test-cmd', async () => {
    const { repository, audits } = usedBy010();
    const { proof } = findingsIn(audits[0].audit).find(({ id }) => id === IDS.proven);
    const draft = { explanation: 'It takes 2 off 10.', path: proof.test_path, content: proof.test_content };
    const { code, stdout, stderr } = await runScripted(
      repository,
      { prove: { text: JSON.stringify(draft) } },
      ['--prove', IDS.proven, '--test-cmd', `"${process.execPath}" --test {file}`, '--format', 'json'],
      { input: 'y\n' },
    );
    assert.equal(code, 1, stderr);
    assert.equal(JSON.parse(stdout).result, 'reproduced');
  });
});
