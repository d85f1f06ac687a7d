import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { finding } from '../../support/fake-api';
import { AFTER, BEFORE, CART, TOKEN, WRONG_SIGN } from '../cart';
import { api, openRepository } from './host';

describe('Markers', () => {
  let repository;

  beforeEach(async () => {
    repository = await openRepository(BEFORE, AFTER);
    api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
  });

  it('mark the quoted code, with the severity and the lens', async () => {
    const nit = {
      title: 'The rate has no unit',
      severity: 'Nit',
      rationale: 'A percentage would be misread.',
    };
    api.answers['lens:style'] = {
      findings: [finding({ ...nit, file: 'cart.js', start_line: 1, excerpt: 'total(amount, rate)' })],
    };
    await repository.click('reviewStaged');
    await repository.expectMarkers('cart.js', [1, 3]);
    const [block, warning] = repository.diagnostics('cart.js');
    const { document } = await repository.show('cart.js');
    assert.equal(document.getText(block.range), 'amount + discount');
    assert.match(block.message, /^Discount is added instead of subtracted\n/);
    assert.deepEqual([block.severity, block.code], [vscode.DiagnosticSeverity.Error, 'bugs']);
    assert.deepEqual([warning.severity, warning.code], [vscode.DiagnosticSeverity.Warning, 'style']);
  });

  it('land on the right line when the file differs from the index and is unsaved', async () => {
    repository.write({ 'cart.js': `// on disk\n${CART}`.replaceAll('\n', '\r\n') });
    const editor = await repository.show('cart.js');
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), '// unsaved\n'));
    await repository.click('reviewStaged');
    await repository.expectMarkers('cart.js', [5]);
  });

  it('follow edits, go when their code changes, and come back on undo', async () => {
    await repository.click('reviewStaged');
    const editor = await repository.show('cart.js');
    await editor.edit((edit) => edit.insert(new vscode.Position(2, 0), '  return amount + discount;\n\n'));
    await repository.expectMarkers('cart.js', [5]);
    await editor.edit((edit) => edit.replace(new vscode.Range(4, 16, 4, 17), '-'));
    await repository.expectMarkers('cart.js', []);
    await vscode.commands.executeCommand('undo');
    await repository.expectMarkers('cart.js', [5]);
  });

  it('follow a closed file that changes on disk', async () => {
    await repository.click('reviewStaged');
    await repository.expectMarkers('cart.js', [3]);
    repository.write({ 'cart.js': `\n\n${CART}` });
    await repository.expectMarkers('cart.js', [5]);
  });

  it('clear on a branch switch, and return with the branch', async () => {
    // The other branch has the marked line too, in other work.
    const otherTree = repository.stage({ 'cart.js': `${CART}// Other work\n` }).git('write-tree');
    repository.git('branch', 'other', repository.git('commit-tree', '-m', 'Other work', otherTree));
    repository.stage({ 'cart.js': CART });
    await repository.click('reviewStaged');
    await repository.expectMarkers('cart.js', [3]);
    repository.commit().git('switch', 'other');
    await repository.scm.status();
    await repository.expectMarkers('cart.js', []);
    repository.git('switch', 'main');
    await repository.scm.status();
    await repository.expectMarkers('cart.js', [3]);
  });

  it('come from the local checks when there is no key', async () => {
    delete process.env.ANTHROPIC_API_KEY;
    repository.stage({ 'token.js': `// Receipts\nexport const token = '${TOKEN}';\n` });
    await repository.click('reviewStaged');
    await repository.expectMarkers('token.js', [2]);
    assert.ok(!repository.diagnostics('token.js')[0].message.includes(TOKEN));
    assert.equal(api.requests.length, 0);
  });
});
