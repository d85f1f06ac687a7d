import assert from 'node:assert/strict';
import { blob, code, notebook, plot } from '../change/notebooks';
import { finding } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';

const withMean = (mean) =>
  notebook([
    ...Array.from({ length: 12 }, (_, i) => code(`print("step", ${i})`)),
    code(`def mean(xs):\n    return ${mean}`, [plot(blob(30))]),
  ]);

describe('A finding in a notebook', function () {
  this.timeout(180_000);
  let editor;

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    await editor.open(
      stagedChange({ 'a.ipynb': withMean('sum(xs)') }, { 'a.ipynb': withMean('sum(xs) / len(xs)') }).root,
    );
  });

  it('opens on its cell, and its marker follows that cell', async () => {
    const title = 'An empty list divides by zero';
    const excerpt = 'sum(xs) / len(xs)';
    editor.api.answers['lens:bugs'] = {
      findings: [finding({ file: 'a.ipynb', start_line: 1, title, excerpt })],
    };
    await editor.review('Take the mean');
    await editor.panel
      .getByRole('button', { name: /^a\.ipynb:\d+$/ })
      .first()
      .click();

    const marked = editor.page
      .locator('.notebookOverlay .monaco-editor', { hasText: 'def mean' })
      .locator('.squiggly-error');
    await marked.waitFor();
    await editor.status(/Cell 13 of 13/).waitFor();
    await editor.screenshot('notebook');

    await editor.page.keyboard.type('0');
    await marked.waitFor({ state: 'detached' });
    await editor.page.keyboard.press('Control+z');
    await marked.waitFor();
    await editor.command('Notebook: Insert Code Cell Above');
    await editor.status(/Cell 13 of 14/).waitFor();
    await marked.waitFor();
    assert.equal(await editor.notification('Review Deep failed').count(), 0);
    await editor.command('File: Revert File');
  });
});
