import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { finding } from '../../support/fake-api';
import { AFTER, BEFORE, CART, NIT, NO_GUARD, verifier, WRONG_SIGN } from '../cart';
import { accepting, api, openRepository, run } from './host';

describe("A finding's life", () => {
  let repository;

  async function review(...findings) {
    api.answers['lens:bugs'] = { findings };
    await repository.click('reviewStaged');
  }

  async function dismiss(line) {
    const command = await repository.quickFix('cart.js', line, 'Dismiss');
    await accepting(run(command));
    await repository.expectMarkers('cart.js', []);
    return { ...command, command: 'reviewDeep.undoDismissal' };
  }

  const titles = () => repository.diagnostics('cart.js').map(({ message }) => message.split('\n')[0]);
  const result = () => repository.audits().at(-1).aggregated_verdict.result;

  it('marks and fixes the second of two twin lines, under unstaged lines', async () => {
    const getter = (name) =>
      `export async function ${name}() {\n  const res = await fetch('/${name}');\n  return res.json();\n}\n`;
    const [top, staged] = ['// One\n// Two\n// Three\n// Four\n', getter('users') + getter('orders')];
    repository = await openRepository({ 'api.js': getter('users') }, { 'api.js': staged });
    repository.write({ 'api.js': top + staged });
    const replacement = '  return res.ok ? res.json() : [];';
    await review(finding({ file: 'api.js', start_line: 7, excerpt: 'return res.json();', replacement }));
    await repository.expectMarkers('api.js', [11]);
    const { document } = await repository.show('api.js');
    await run(await repository.quickFix('api.js', 11, 'Apply fix'));
    assert.equal(document.getText(), (top + staged).split('\n').with(10, replacement).join('\n'));
  });

  it('marks the import of a file that was removed', async () => {
    const pay = "// Checkout\nimport { total } from './cart.js';\n\nexport const pay = () => total(1);\n";
    repository = await openRepository({ ...BEFORE, 'pay.js': pay }, {});
    repository.git('rm', 'cart.js');
    await review();
    await repository.expectMarkers('pay.js', [2]);
  });

  it('keeps its markers when the work is committed on a new branch at once', async () => {
    repository = await openRepository(BEFORE, AFTER);
    await review(WRONG_SIGN);
    repository.git('switch', '-c', 'fix');
    repository.commit();
    // The tool answers only once it has compared the report with the repository.
    const input = { scope: 'last-report', repository: repository.root };
    const { content } = await vscode.lm.invokeTool('reviewDeep_review', { input });
    assert.match(content[0].value, /The code has changed/);
    await repository.expectMarkers('cart.js', [3]);
  });

  describe('in the cart', () => {
    beforeEach(async () => (repository = await openRepository(BEFORE, AFTER)));

    for (const [one, ...again] of [[WRONG_SIGN, WRONG_SIGN], [WRONG_SIGN], [NIT]])
      it(`brings back a dismissed ${one.severity} after a review that ${again.length > 0 ? 'repeats' : 'omits'} it`, async () => {
        await review(one);
        await repository.expectMarkers('cart.js', [one.start_line]);
        const [{ severity, message }] = repository.diagnostics('cart.js');
        const undo = await dismiss(one.start_line);
        await review(...again);
        assert.equal(result(), 'PASS');
        await repository.expectMarkers('cart.js', []);
        await run(undo);
        await repository.expectMarkers('cart.js', [one.start_line]);
        const [back] = repository.diagnostics('cart.js');
        assert.deepEqual([back.severity, back.message], [severity, message]);
      });

    it('hides a dismissed Block in another worktree too', async () => {
      const other = await repository.openWorktree();
      other.stage(AFTER);
      await review(WRONG_SIGN);
      await other.click('reviewStaged');
      await other.expectMarkers('cart.js', [3]);
      await dismiss(3);
      await other.expectMarkers('cart.js', []);
    });

    it('shows another Block on the line of a dismissed one', async () => {
      await review(WRONG_SIGN);
      await repository.expectMarkers('cart.js', [3]);
      await dismiss(3);
      const title = 'A price may be a string';
      await review({ ...WRONG_SIGN, title, rationale: 'Text from a form is joined.', replacement: '' });
      await eventually(() => assert.deepEqual(titles(), [title]));
      assert.equal(result(), 'NEEDS-WORK');
    });

    it('keeps a reworded Block as one, and then as dismissed', async () => {
      let earlier = WRONG_SIGN.title;
      const reworded = (title, top) => {
        api.answers.verify = verifier({ repeats: { [title]: earlier } });
        earlier = title;
        repository.stage({ 'cart.js': '// Totals\n'.repeat(top) + CART });
        return review({
          ...WRONG_SIGN,
          title,
          rationale: `${title}.`,
          start_line: 3 + top,
          end_line: 3 + top,
        });
      };
      await review(WRONG_SIGN);
      await reworded('Customers pay more with a coupon', 1);
      await repository.expectMarkers('cart.js', [4]);
      await dismiss(4);
      await reworded('The wrong operator raises the price', 2);
      assert.equal(result(), 'PASS');
      await repository.expectMarkers('cart.js', []);
    });

    it('adds a guard once, however often it is asked to', async () => {
      await review(NO_GUARD);
      await repository.expectMarkers('cart.js', [2]);
      const { document } = await repository.show('cart.js');
      const fix = await repository.quickFix('cart.js', 2, 'Apply fix');
      await Promise.all([run(fix), run(fix)]);
      await run(fix);
      assert.equal(document.getText(), CART.replace(`  ${NO_GUARD.excerpt}`, NO_GUARD.replacement));
      await repository.expectMarkers('cart.js', []);
    });

    it('marks the reviewed text once the lines are gone, until the finding is dismissed or the tab closed', async () => {
      await review(WRONG_SIGN);
      await repository.expectMarkers('cart.js', [3]);
      const command = await repository.quickFix('cart.js', 3, 'Dismiss');
      const editor = await repository.show('cart.js');
      await editor.edit((edit) => edit.delete(new vscode.Range(2, 0, 3, 0)));
      await run({ ...command, command: 'reviewDeep.showFinding' });
      const { document } = vscode.window.activeTextEditor;
      assert.equal(document.getText().trimEnd(), CART.trimEnd());
      const marked = (count) =>
        eventually(() => assert.equal(vscode.languages.getDiagnostics(document.uri).length, count));
      await marked(1);
      await accepting(run(command));
      await marked(0);
      await run({ ...command, command: 'reviewDeep.undoDismissal' });
      await marked(1);
      await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
      await marked(0);
    });
  });
});
