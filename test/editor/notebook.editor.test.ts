import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { blob, code, notebook, plot } from '../change/notebooks';
import { eventually } from '../support/eventually';
import { finding, mendedBy } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';

const withMean = (mean) =>
  notebook([
    ...Array.from({ length: 12 }, (_, i) => code(`print("step", ${i})`)),
    code(`def mean(xs):\n    return ${mean}`, [plot(blob(30))]),
  ]);

describe('A finding in a notebook', function () {
  this.timeout(180_000);
  let editor, repository;
  const title = 'An empty list divides by zero';
  const findings = [finding({ file: 'a.ipynb', start_line: 1, title, excerpt: 'sum(xs) / len(xs)' })];
  const cell = () => editor.page.locator('.notebookOverlay .monaco-editor', { hasText: 'def mean' });
  const problems = (label) => editor.page.locator(`[id="status.problems"][aria-label="${label}"]`);

  async function isSelected() {
    await cell().and(editor.page.locator('.focused')).locator('.selected-text').first().waitFor();
  }

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = stagedChange(
      { 'a.ipynb': withMean('sum(xs)') },
      { 'a.ipynb': withMean('sum(xs) / len(xs)') },
    );
    await editor.open(repository.root);
  });

  it('opens on its cell, and its marker follows that cell', async () => {
    editor.api.answers['lens:bugs'] = { findings };
    await editor.review();
    await editor.status('Review: 1 Block').waitFor();
    await editor.follow(/^a\.ipynb:\d+$/);

    const marked = cell().locator('.squiggly-error');
    await marked.waitFor();
    await editor.status(/Cell 13 of 13/).waitFor();
    await isSelected();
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

  it('keeps one marker, on its cell, over a second review', async () => {
    editor.api.answers['lens:bugs'] = { findings };
    await editor.review();
    await editor.inPanel('1 persisting').waitFor();
    await editor.follow(/^a\.ipynb:\d+$/);
    await isSelected();
    await cell().locator('.squiggly-error').waitFor();
    await problems('Errors: 1').waitFor();
  });

  it('is resolved, with no marker, once the cell is mended and staged', async () => {
    const mended = 'sum(xs) / max(1, len(xs))';
    await editor.page.keyboard.insertText(mended);
    await editor.command('File: Save');
    await eventually(() => assert.ok(readFileSync(repository.path('a.ipynb'), 'utf8').includes(mended)));
    repository.stage();
    editor.api.answers.verify = mendedBy('a.ipynb', mended);
    await editor.button('Review again').click();
    await editor.panel.getByRole('region', { name: 'Resolved' }).getByText(title).waitFor();
    await editor.status('Review: Pass').waitFor();
    await problems('No Problems').waitFor();
    await editor.screenshot('notebook-resolved');
  });
});
