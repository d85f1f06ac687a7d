import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { startFakeApi } from '../../support/fake-api';
import { scratchFolder } from '../../support/repository';
import { AFTER, BEFORE, WRONG_SIGN } from '../cart';
import { api, configure, held, openRepository, reportTabs } from './host';

describe('A review', () => {
  let repository;
  const bugsAsked = (times) => eventually(() => assert.equal(api.asked('lens:bugs').length, times));

  beforeEach(async () => {
    repository = await openRepository(BEFORE, AFTER);
    api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
  });

  it('has every declared command registered, and no other', async () => {
    const extension = vscode.extensions.getExtension('review-deep.review-deep');
    await extension.activate();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    // The editor adds `<view>.focus` and the like for each view.
    const registered = (await vscode.commands.getCommands()).filter((id) => /^reviewDeep\.\w+$/.test(id));
    assert.deepEqual(registered.sort(), declared.sort());
  });

  it('takes its intent from the commit message box', async () => {
    await repository.click('reviewStaged');
    assert.equal(repository.audits()[0].intent, 'Apply the discount');
  });

  it('of the working tree covers staged, unstaged and new files', async () => {
    repository.write({ 'new.js': 'export const rate = 0.1;\n' });
    await repository.click('reviewWorkingTree');
    assert.deepEqual(repository.audits()[0].scope.changed_files, ['cart.js', 'new.js']);
  });

  it('opens the report without taking focus, unless it passes', async () => {
    await configure({ openReport: 'unlessPass' });
    const { document } = await repository.show('cart.js');
    api.answers['lens:bugs'] = [{}, { findings: [WRONG_SIGN] }];
    await repository.click('reviewStaged');
    assert.equal(repository.audits()[0].aggregated_verdict.result, 'PASS');
    assert.equal(reportTabs().length, 0);
    await repository.click('reviewStaged');
    await eventually(() => assert.equal(reportTabs().length, 1));
    assert.equal(vscode.window.activeTextEditor.document, document);
  });

  it('stops its requests when cancelled, and leaves the earlier result', async () => {
    await repository.click('reviewStaged');
    api.answers['lens:bugs'] = held().answer;
    const running = repository.click('reviewStaged');
    await bugsAsked(2);
    await vscode.commands.executeCommand('reviewDeep.cancel');
    await running;
    await eventually(() => assert.equal(api.open, 0));
    await repository.expectMarkers('cart.js', [3]);
    assert.equal(repository.audits().length, 1);
  });

  it("cancels the repository's running one", async () => {
    api.answers['lens:bugs'] = [held().answer, { findings: [WRONG_SIGN] }];
    const first = repository.click('reviewStaged');
    await bugsAsked(1);
    await Promise.all([first, repository.click('reviewStaged')]);
    await repository.expectMarkers('cart.js', [3]);
    assert.equal(repository.audits().length, 1);
  });

  it('follows edits made while it runs', async () => {
    const { answer, release } = held({ findings: [WRONG_SIGN] });
    api.answers['lens:bugs'] = answer;
    const running = repository.click('reviewStaged');
    await bugsAsked(1);
    const editor = await repository.show('cart.js');
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), '// typed meanwhile\n'));
    release();
    await running;
    await repository.expectMarkers('cart.js', [4]);
  });

  it("uses the active editor's repository, and leaves the others' results", async () => {
    await repository.click('reviewStaged');
    const other = await openRepository(BEFORE, AFTER);
    await other.show('cart.js');
    api.answers['lens:bugs'] = {};
    await vscode.commands.executeCommand('reviewDeep.reviewStaged');
    assert.equal(other.audits()[0].aggregated_verdict.result, 'PASS');
    await repository.expectMarkers('cart.js', [3]);
  });

  it("takes the team's mode until the user sets one", async () => {
    repository.git('reset', '-q');
    repository.write(BEFORE).commit({ '.review/config.json': '{ "mode": "quick" }' }).stage(AFTER);
    await repository.click('reviewStaged');
    await configure({ mode: 'standard' });
    await repository.click('reviewStaged');
    assert.deepEqual(
      repository.audits().map(({ mode }) => mode),
      ['quick', 'standard'],
    );
  });

  it('uses the endpoint, models and folder in the settings', async () => {
    const [gateway, outputDir] = [await startFakeApi(), scratchFolder()];
    try {
      await configure({
        baseUrl: gateway.url,
        outputDir,
        'models.opus': 'custom-large',
        modelOverrides: { bugs: 'opus' },
      });
      await repository.click('reviewStaged');
      assert.equal(gateway.asked('lens:bugs')[0].body.model, 'custom-large');
      assert.equal(api.requests.length, 0);
      assert.equal(repository.audits(outputDir).length, 1);
      assert.ok(!existsSync(repository.path('.review-deep')));
    } finally {
      await gateway.close();
    }
  });
});
