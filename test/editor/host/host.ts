import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { FAKE_KEY, startFakeApi } from '../../support/fake-api';
import { Repository } from '../../support/repository';

// What tests inside the extension host share. Each test starts with a key, a silent fake API and no editors.

export let api;
const changedSettings = new Set();
const opened = [];

export async function configure(settings, target = vscode.ConfigurationTarget.Global) {
  for (const [name, value] of Object.entries(settings)) {
    changedSettings.add(name);
    await vscode.workspace.getConfiguration('reviewDeep').update(name, value, target);
  }
}

before(async () => {
  api = await startFakeApi();
  await configure({ cache: false, retryDelay: 0, openReport: 'never' });
  changedSettings.clear();
});

beforeEach(() => {
  Object.assign(api, { answers: {}, requests: [] });
  Object.assign(process.env, { ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url });
});

afterEach(async () => {
  // Toasts would pile up, and the editor lays them all out for each new one.
  await vscode.commands.executeCommand('notifications.clearAll');
  await vscode.workspace.saveAll();
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  for (const { rootUri } of opened.splice(0)) await vscode.commands.executeCommand('git.close', rootUri);
  const baseline = { cache: false, retryDelay: 0, openReport: 'never' };
  await configure(Object.fromEntries([...changedSettings].map((name) => [name, baseline[name]])));
  changedSettings.clear();
});

after(() => api.close());

/** A repository in the workspace, known to Source Control, with a message in its commit box. */
class OpenRepository extends Repository {
  uri(file) {
    return vscode.Uri.file(this.path(file));
  }

  /** Runs a command as a click in this repository's title bar does, and waits for it to end. */
  click(command) {
    return vscode.commands.executeCommand(`reviewDeep.${command}`, { rootUri: this.scm.rootUri });
  }

  async show(file) {
    return vscode.window.showTextDocument(this.uri(file));
  }

  diagnostics(file) {
    return vscode.languages.getDiagnostics(this.uri(file)).filter(({ source }) => source === 'Review Deep');
  }

  /** Waits until the file's markers start on exactly these lines, counted from 1. */
  expectMarkers(file, lines) {
    const now = () => this.diagnostics(file).map(({ range }) => range.start.line + 1);
    return eventually(
      () =>
        assert.deepEqual(
          now().sort((a, b) => a - b),
          lines,
        ),
      15_000,
    );
  }

  /** The command of the quick fix with this label on a line, counted from 1. */
  async quickFix(file, line, label) {
    const { uri, lineAt } = await vscode.workspace.openTextDocument(this.uri(file));
    const actions = await vscode.commands.executeCommand(
      'vscode.executeCodeActionProvider',
      uri,
      lineAt(line - 1).range,
    );
    return actions.find(({ title }) => title.startsWith(`${label}: `))?.command;
  }

  async open() {
    const git = (await vscode.extensions.getExtension('vscode.git').activate()).getAPI(1);
    this.scm = await eventually(
      async () => (await git.openRepository(vscode.Uri.file(this.root))) ?? assert.fail('not open'),
    );
    this.scm.inputBox.value = 'Apply the discount';
    opened.push(this.scm);
    return this;
  }

  /** A second worktree, on the branch `other`. */
  openWorktree() {
    const root = `${this.root}-worktree`;
    this.git('worktree', 'add', '-q', '-b', 'other', root);
    return Object.assign(Object.create(this), { root }).open();
  }

  /** Oldest first. */
  audits(folder = this.path('.review-deep')) {
    const files = readdirSync(folder).filter((file) => /^\d.*\.json$/.test(file));
    return files.sort().map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')));
  }
}

export function openRepository(before, after) {
  const root = mkdtempSync(join(vscode.workspace.workspaceFolders[0].uri.fsPath, 'repository-'));
  return new OpenRepository(root).commit(before).stage(after).open();
}

export const run = ({ command, arguments: args }) => vscode.commands.executeCommand(command, ...args);

/** Presses Enter in the input box that a command opens. */
export async function accepting(running) {
  let isDone = false;
  const done = running.then(() => (isDone = true));
  await eventually(async () => {
    await vscode.commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem');
    assert.ok(isDone);
  });
  await done;
}

export function reportTabs() {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ label }) => label === 'Audit report');
}

/** An answer that is held back until `release` is called. */
export function held(answer = {}) {
  let release;
  const until = new Promise((resolve) => (release = resolve));
  return { answer: { ...answer, until }, release };
}
