import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { THEMES, useWorkbench } from '../support/workbench';
import { AFTER, BEFORE, CART, DEFERRAL, NIT, TOKEN, WRONG_SIGN } from './cart';

// The steps share one window, and each starts where the last one ended.
describe('The packaged extension, as a user', function () {
  this.timeout(180_000);

  let editor, repository, elsewhere;
  useWorkbench((workbench) => (editor = workbench));

  before(async () => {
    elsewhere = await startFakeApi();
    const settings = JSON.stringify({ 'reviewDeep.baseUrl': elsewhere.url });
    repository = stagedChange({ ...BEFORE, '.vscode/settings.json': settings }, {});
    await editor.open(repository.root);
  });

  beforeEach(function () {
    if (this.currentTest.parent.tests.some(({ state }) => state === 'failed')) this.skip();
  });

  after(() => elsewhere?.close());

  it('says so when nothing is staged', async () => {
    await editor.command('Review Deep: Review staged changes');
    await editor.told('Nothing to review');
  });

  it('runs the local checks and offers a key when there is none', async () => {
    repository.stage({ 'token.js': `export const token = '${TOKEN}';\n`, 'lib.rs': 'mod rates;\n' });
    await editor.openFile('token.js');
    await editor.review();
    await editor.told('No API key is set');
    await editor.markers('error').waitFor();
    await editor.inPanel('token.js:1').waitFor();
    await editor.inPanel('leads to no file').waitFor();
    assert.equal(editor.api.requests.length, 0);
    await editor.screenshot('no-key');
  });

  it('reviews the staged change from the palette, and shows markers and the report', async () => {
    repository.stage({ ...AFTER, 'token.js': null, 'lib.rs': null });
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN], deferrals: [DEFERRAL] };
    editor.api.answers['lens:style'] = { findings: [NIT] };
    await editor.setKey(FAKE_KEY);
    await editor.openFile('cart.js');
    await editor.review();
    await editor.inPanel(DEFERRAL.reason).waitFor();
    await editor.inPanel(WRONG_SIGN.title).waitFor();
    await editor.markers('error').waitFor();
    await editor.markers('warning').waitFor();
    assert.equal(elsewhere.requests.length, 0, "A repository's settings redirected the key.");
  });

  it('draws in every theme', async () => {
    await editor.command('Notifications: Clear All Notifications');
    await editor.showSourceControl();
    await editor.command('Problems: Focus on Problems View');
    const bodyClasses = {
      light: 'vscode-light',
      dark: 'vscode-dark',
      'high-contrast': 'vscode-high-contrast',
    };
    for (const theme of Object.keys(THEMES)) {
      await editor.useTheme(theme);
      await editor.panel.locator(`body.${bodyClasses[theme]}`).waitFor();
      await editor.screenshot(`review-${theme}`);
    }
    const fonts = await editor.panel
      .locator('body')
      .evaluate(async () => (await document.fonts.load('16px codicon')).length);
    assert.equal(fonts, 1);
  });

  it('goes from a finding to its code', async () => {
    await editor.follow('cart.js:3');
    await editor.page
      .locator('.statusbar')
      .getByText(/Ln 3, Col 27 \(17 selected\)/)
      .waitFor();
  });

  it('marks the report stale while the staged content differs', async () => {
    const stale = editor.panel.locator('[data-kind=stale]');
    assert.equal(await stale.count(), 0);
    repository.stage({ 'cart.js': `${CART}// more\n` });
    await stale.waitFor();
    repository.stage(AFTER);
    await stale.waitFor({ state: 'detached' });
  });

  it('starts from the Source Control icon, shows progress, and cancels', async () => {
    editor.api.answers['lens:bugs'] = { until: new Promise(() => {}) };
    await editor.showSourceControl();
    await editor.page.locator('.scm-view').first().hover();
    await editor.page.getByRole('button', { name: 'Review staged changes' }).first().click();
    await editor.told('waiting for bugs', 'Cancel');
    await eventually(() => assert.equal(editor.api.open, 0));
    await editor.verdict('Cancelled').waitFor();
  });

  it('forgets the key when asked', async () => {
    await editor.command('Review Deep: Clear API key');
    await editor.told('The saved API key is cleared');
    await editor.review();
    await editor.inPanel('Only the local checks ran').waitFor();
    assert.equal(editor.api.requests.length, 0);
  });
});
