import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { finding } from '../../support/fake-api';
import { AFTER, BEFORE, CART, WRONG_SIGN } from '../cart';
import { accepting, api, openRepository, run } from './host';

const { executeCommand } = vscode.commands;
const FIXED = CART.replace('+ discount', '- discount');
const NO_LIMIT = finding({
  title: 'A rate above one gives money away',
  rationale: 'Nothing limits the rate.',
  file: 'cart.js',
  start_line: 2,
  excerpt: 'const discount = amount * rate;',
  replacement: '  const limited = Math.min(rate, 1);\n  const discount = amount * limited;',
});

describe('Working through findings', () => {
  let repository, editor;

  async function review(content, findings, lines) {
    repository = await openRepository(BEFORE, { 'cart.js': content });
    api.answers['lens:bugs'] = { findings };
    await repository.click('reviewStaged');
    editor = await repository.show('cart.js');
    await repository.expectMarkers('cart.js', lines);
  }

  const quickFix = (line, label) => repository.quickFix('cart.js', line, label);

  it('lands two fixes in one CRLF file, each as one undoable edit, and stages neither', async () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    await review(crlf(CART), [NO_LIMIT, WRONG_SIGN], [2, 3]);
    const staged = repository.git('write-tree');
    await run(await quickFix(2, 'Apply fix'));
    await run(await quickFix(4, 'Apply fix'));
    await editor.document.save();
    const limited = (text) => crlf(text.replace(`  ${NO_LIMIT.excerpt}`, NO_LIMIT.replacement));
    assert.equal(readFileSync(repository.path('cart.js'), 'utf8'), limited(FIXED));
    assert.equal(repository.git('write-tree'), staged);
    await executeCommand('undo');
    await eventually(() => assert.equal(editor.document.getText(), limited(CART)));
    await repository.expectMarkers('cart.js', [4]);
  });

  it("keeps each line's own end in a file that has both kinds, however often it is clicked", async () => {
    const mixed = (text) => text.replace('discount;\n', 'discount;\r\n');
    await review(mixed(CART), [WRONG_SIGN], [3]);
    const fix = await quickFix(3, 'Apply fix');
    await Promise.all([run(fix), run(fix)]);
    assert.equal(readFileSync(repository.path('cart.js'), 'utf8'), mixed(FIXED));
    await repository.expectMarkers('cart.js', []);
  });

  it('refuses a fix whose code has changed, though a twin is near', async () => {
    await review(
      `${CART}function fee(amount, discount) {\n  return amount + discount;\n}\n`,
      [WRONG_SIGN],
      [3],
    );
    const fix = await quickFix(3, 'Apply fix');
    await editor.edit((edit) => edit.insert(new vscode.Position(2, 9), '2 * '));
    const edited = editor.document.getText();
    await run(fix);
    assert.equal(editor.document.getText(), edited);
    assert.equal(await quickFix(6, 'Apply fix'), undefined);
  });

  describe('in a Shift-JIS file', () => {
    // "日本語のコメント", three times over so that its encoding can be told.
    const comment = Buffer.from('93fa967b8cea82cc8352838183938367'.repeat(3), 'hex');
    const encoded = (text) => Buffer.concat([Buffer.from(`${text}// `), comment, Buffer.from('\n')]);
    const useEncoding = (name) => vscode.workspace.getConfiguration('files').update('encoding', name, true);
    after(() => useEncoding(undefined));

    it('refuses a fix while the editor misreads the file', async () => {
      await review(encoded(CART), [WRONG_SIGN], [3]);
      await run(await quickFix(3, 'Apply fix'));
      assert.equal(editor.document.isDirty, false);
    });

    it('keeps the encoding', async () => {
      await useEncoding('shiftjis');
      await review(encoded(CART), [WRONG_SIGN], [3]);
      await run(await quickFix(3, 'Apply fix'));
      await editor.document.save();
      assert.deepEqual(readFileSync(repository.path('cart.js')), encoded(FIXED));
    });
  });

  it('dismisses for the team and undoes it, without rewriting the audit file', async () => {
    await review(CART, [WRONG_SIGN], [3]);
    const audits = repository.audits();
    const team = () => JSON.parse(readFileSync(repository.path('.review/dismissed.json'), 'utf8')).dismissals;
    const dismiss = await quickFix(3, 'Dismiss for the team');
    await accepting(run(dismiss));
    await repository.expectMarkers('cart.js', []);
    assert.deepEqual(
      team().map(({ title }) => title),
      [WRONG_SIGN.title],
    );
    assert.deepEqual(repository.audits(), audits);
    await run({ ...dismiss, command: 'reviewDeep.undoDismissal' });
    await repository.expectMarkers('cart.js', [3]);
    assert.deepEqual(team(), []);
  });

  it('steps through findings, and copies the one at the cursor as a prompt', async () => {
    await review(AFTER['cart.js'], [NO_LIMIT, WRONG_SIGN], [2, 3]);
    for (const [command, line] of [
      ['next', 2],
      ['next', 3],
      ['previous', 2],
    ]) {
      await executeCommand(`reviewDeep.${command}Finding`);
      await eventually(() => assert.equal(vscode.window.activeTextEditor.selection.start.line + 1, line));
    }
    await executeCommand('reviewDeep.copyPrompt');
    const prompt = await vscode.env.clipboard.readText();
    for (const part of [NO_LIMIT.title, 'cart.js:2', '+  const limited'])
      assert.ok(prompt.includes(part), part);
  });
});
