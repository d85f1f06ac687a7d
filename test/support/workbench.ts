import assert from 'node:assert/strict';
import { join } from 'node:path';
import { findCodeServer, startCodeServer } from './code-server';
import { eventually } from './eventually';
import { FAKE_KEY, startFakeApi } from './fake-api';
import { startFakeGitHub } from './fake-github';
import { packagedExtension, projectRoot } from './packaged';

export const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { name: 'Dark High Contrast', className: 'hc-black' },
};

/** Where code-server keeps its sealed secrets, in the browser's local storage. It writes them after it answers. */
const SECRETS = 'secrets.provider';

/** A real editor with the packaged extension installed, driven by keyboard and mouse. */
class Workbench {
  constructor(server, api, github) {
    this.github = github;
    this.server = server;
    this.api = api;
    this.page = server.page;
    this.panel = this.page
      .frameLocator('iframe.webview[src*="extensionId=review-deep"]')
      .frameLocator('#active-frame');
    this.quickInput = this.page.locator('.quick-input-widget');
  }

  /** Opens a folder in a fresh window. The reply cache is off unless the settings turn it on. */
  async open(folder, settings = {}) {
    await this.page.goto('about:blank');
    this.server.configure({ 'reviewDeep.cache': false, 'reviewDeep.retryDelay': 0, ...settings });
    await this.page.goto(`${this.server.url}/?folder=${encodeURIComponent(folder)}`);
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
  }

  /** Opens a folder for which the extension has already kept this state. code-server holds that in the browser. */
  async openWithState(folder, state) {
    const databases = () =>
      this.page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));
    await this.page.goto(`${this.server.url}/healthz`);
    const known = await databases();
    await this.open(folder);
    await this.page.goto(`${this.server.url}/healthz`);
    const name = (await databases()).find((one) => /state-db-(?!global)/.test(one) && !known.includes(one));
    await this.page.evaluate(
      ([database, value]) =>
        new Promise((resolve) =>
          indexedDB.open(database).addEventListener('success', ({ target }) => {
            const writing = target.result.transaction('ItemTable', 'readwrite');
            writing.objectStore('ItemTable').put(value, 'review-deep.review-deep');
            writing.addEventListener('complete', () => resolve());
          }),
        ),
      [name, JSON.stringify(state)],
    );
    await this.open(folder);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
  }

  row(label) {
    return this.quickInput.locator('.monaco-list-row .label-name').getByText(label, { exact: true }).first();
  }

  /** Types into the quick pick that F1 opens, and takes the row with this label. */
  async pick(text, label) {
    // The list does not refresh when an extension's commands arrive late, so it is opened anew, each time with more patience.
    const input = this.quickInput.locator('input[type=text]');
    let timeout = 0;
    await eventually(async () => {
      if (timeout > 0 && (await this.quickInput.isVisible())) await input.press('Escape', { timeout });
      timeout += 3000;
      await this.page.locator('.statusbar').focus();
      await this.page.keyboard.press('F1');
      await input.fill(text, { timeout });
      await this.row(label).waitFor({ timeout });
      // A click that timed out may still have landed, so this wait is long.
      await this.row(label).click({ timeout: 15_000 });
    }, 60_000);
  }

  command(title) {
    return this.pick(`>${title}`, title);
  }

  /** Takes a row from each of a series of lists. */
  async choose(...labels) {
    for (const label of labels) await this.row(label).click();
  }

  inPanel(text) {
    return this.panel.getByText(text).first();
  }

  /** The panel's headline. */
  verdict(name) {
    return this.panel.getByRole('heading', { level: 1, name, exact: true });
  }

  /** A button in the panel. */
  button(name, options) {
    return this.panel.getByRole('button', { name, exact: true, ...options });
  }

  /**
   * Presses a link or button of the panel that leads to the code, without giving the panel the focus: the editor hears of
   * that late, and would then take the report for the active tab again.
   */
  follow(name) {
    return this.button(name).first().dispatchEvent('click');
  }

  dialogButton(name) {
    return this.page.locator('.monaco-dialog-box').getByRole('button', { name });
  }

  status(text) {
    return this.page.locator('.statusbar').getByText(text);
  }

  /** The lines of the visible editor whose file has this name. */
  code(name) {
    return this.page.locator(`.monaco-editor[data-uri*="/${name}"] .view-lines:visible`).first();
  }

  async openFile(name) {
    await this.pick(name, name);
    await this.page.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).first().waitFor();
  }

  async showSourceControl() {
    if (await this.page.locator('.scm-view').first().isVisible()) return;
    await this.page.getByRole('tab', { name: /^Source Control/ }).click();
  }

  /** Answers the input box with this title. */
  answer(title, text) {
    return this.closePrompt(title, 'Enter', text);
  }

  /** Leaves the list or the input box with this title. */
  giveUp(title) {
    return this.closePrompt(title, 'Escape');
  }

  async closePrompt(title, key, text) {
    const prompt = this.quickInput.filter({ has: this.page.getByText(title, { exact: true }) });
    const input = prompt.locator('.quick-input-box input');
    const timeout = 5000;
    await input.waitFor();
    // The report takes the focus a moment after it is given it, and may swallow the keys.
    await eventually(async () => {
      if (!(await input.isVisible())) return;
      if (text !== undefined) {
        await input.fill(text, { timeout });
        assert.equal(await input.inputValue({ timeout }), text);
      }
      await input.press(key, { timeout });
      await input.waitFor({ state: 'hidden', timeout });
    }, 60_000);
  }

  /** Answers the open or save dialog with this title. */
  async chooseFile(title, path) {
    const input = this.quickInput.locator('.quick-input-box input');
    await this.quickInput.getByText(title, { exact: true }).waitFor();
    // The dialog writes its own path once it has listed the folder.
    await this.row('..').waitFor();
    await input.fill(path);
    await this.quickInput.getByRole('button', { name: 'OK' }).click();
  }

  treeRow(view, text) {
    const header = this.page.locator('.pane-header', { hasText: view });
    return this.page.locator('.pane', { has: header }).locator('.monaco-list-row', { hasText: text });
  }

  /** History loads again once it is in sight, and a row that is clicked meanwhile does nothing. */
  async openFromHistory(row) {
    await eventually(async () => {
      await row.click();
      await this.inPanel('Saved report').waitFor({ timeout: 5000 });
    }, 60_000);
  }

  /** An open comment thread. */
  thread(text) {
    return this.page.locator('.review-widget', { hasText: text });
  }

  async replyInThread(title, text) {
    await this.thread(title).locator('.review-thread-reply-button').click();
    await this.thread(title).locator('.comment-form .monaco-editor.focused').waitFor();
    await this.page.keyboard.insertText(text);
    await this.thread(title).getByRole('button', { name: 'Reply to finding' }).click();
  }

  sealedSecrets() {
    return this.page.evaluate((name) => localStorage.getItem(name), SECRETS);
  }

  /** Returns once the key would outlast a reload. */
  async setKey(key) {
    const earlier = await this.sealedSecrets();
    await this.command('Review Deep: Set API key');
    await this.answer('Anthropic API key', key);
    await eventually(async () =>
      assert.notEqual(await this.sealedSecrets(), earlier, 'The key was not stored.'),
    );
  }

  /** Replaces all secrets, or forgets them. The window is closed first, so that it cannot write its own back. */
  async useSecrets(sealed) {
    await this.page.goto(`${this.server.url}/healthz`);
    await this.page.evaluate(
      ([name, value]) => (value ? localStorage.setItem(name, value) : localStorage.removeItem(name)),
      [SECRETS, sealed],
    );
  }

  review(title = 'Review staged changes') {
    return this.command(`Review Deep: ${title}`);
  }

  notification(text) {
    return this.page.locator('.notification-list-item:visible', { hasText: text }).first();
  }

  /** Waits until a notification exists, and takes its button. A toast may fade or never show, so the list is opened then. */
  async told(text, button) {
    const [item, list] = [this.notification(text), this.page.locator('.notifications-center')];
    // Toasts may cover the bell.
    const toggle = () => this.page.locator('#status\\.notifications a').dispatchEvent('click');
    await eventually(async () => {
      await item.waitFor({ timeout: 5000 }).catch(async (error) => {
        if (!(await list.isVisible())) await toggle();
        throw error;
      });
      if (button) await item.getByRole('button', { name: button }).click({ timeout: 15_000 });
    }, 60_000);
    if (await list.isVisible()) await toggle();
  }

  /** `error`, `warning` or `info`. */
  markers(severity) {
    return this.page.locator(`.squiggly-${severity}`);
  }

  async useTheme(theme) {
    const { name, className } = THEMES[theme];
    await this.command('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.row(name).click();
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  capture(name) {
    return this.page.screenshot({ path: join(projectRoot, 'test-output', `${name}.png`) });
  }

  /** Screenshots are only for a person to look at, so they are taken only with SCREENSHOTS set. */
  async screenshot(name) {
    if (process.env.SCREENSHOTS) await this.capture(name);
  }

  /** One in each theme. */
  async screenshots(name) {
    for (const theme of process.env.SCREENSHOTS ? ['dark', 'high-contrast', 'light'] : []) {
      await this.useTheme(theme);
      await this.capture(`${name}-${theme}`);
    }
  }
}

let shared;
/** The first suite that needs a key types it in, and the others start with what that stored. */
let sealedKey;

after(async () => {
  await shared?.server.stop();
  await shared?.api.close();
  await shared?.github.close();
});

/**
 * Call it inside `describe`. Every suite gets the same editor, whose endpoint is `api` and which starts with no
 * key. Without code-server the suite is skipped; a test that fails leaves a screenshot in test-output/.
 */
export function useWorkbench(receive, secrets = () => undefined) {
  before(async function () {
    this.timeout(600_000);
    const programs = findCodeServer();
    if (!programs) {
      console.warn('\nSkipped: driving the editor as a user needs code-server and Chromium.');
      return this.skip();
    }
    if (!shared) {
      const [api, github] = await Promise.all([startFakeApi(), startFakeGitHub()]);
      const options = { vsix: packagedExtension().vsix, env: { ...github.env, ANTHROPIC_BASE_URL: api.url } };
      shared = new Workbench(await startCodeServer(programs, options), api, github);
    }
    await shared.useSecrets(secrets());
    receive(shared);
  });

  beforeEach(() => Object.assign(shared.api, { answers: {}, requests: [] }));

  afterEach(async function () {
    const { state, title } = this.currentTest;
    if (state !== 'failed') return;
    await shared.page
      .locator('#status\\.notifications')
      .click({ timeout: 3000 })
      .catch(() => undefined);
    await shared.capture(`failed-${title.replace(/\W+/g, '-')}`);
  });
}

/** As `useWorkbench`, for a suite whose tests need a key. `start` opens its folder. */
export function useWorkbenchWithKey(start) {
  useWorkbench(
    () => {},
    () => sealedKey,
  );

  before(async () => {
    await start(shared);
    if (sealedKey) return;
    await shared.setKey(FAKE_KEY);
    sealedKey = await shared.sealedSecrets();
  });
}
