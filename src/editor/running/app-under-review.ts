import * as vscode from 'vscode';
import { isHttpUrl } from '../../base/text';
import type { RuntimeOptions } from '../../settings/table';
import { browserPath } from '../settings';
import { askFor, chooseFrom } from '../prompts';

type App = Pick<RuntimeOptions, 'url' | 'startCommand' | 'force' | 'exerciseScript'>;

const START = 'Start and review';
const CHANGE = 'Change…';

/** How each repository's app is started. It is kept outside the repository, and never read from an audit file. */
export class AppUnderReview {
  constructor(private readonly memory: vscode.Memento) {}

  /** Shows exactly what will run. Every review that starts the app, a retry too, needs this yes. */
  async approve(root: vscode.Uri): Promise<RuntimeOptions | undefined> {
    const app = this.memory.get<App>(keyOf(root)) ?? (await this.ask(root));
    if (!app) return undefined;
    const detail = [
      `Command: ${app.startCommand}`,
      `Folder: ${root.fsPath}`,
      `Page: ${app.url}${app.force ? ' (even if it asks for a login)' : ''}`,
      ...(app.exerciseScript ? [`Exercise script: ${app.exerciseScript}`] : []),
      '\nScreenshots, the log and the console are sent to your review model. The app is stopped afterwards.',
    ].join('\n');
    const chosen = await vscode.window.showInformationMessage(
      'Start your app for this review?',
      { modal: true, detail },
      START,
      CHANGE,
    );
    if (chosen === CHANGE) return (await this.ask(root)) && this.approve(root);
    return chosen ? { ...app, browserPath: browserPath() } : undefined;
  }

  /** The first time, it asks for the command and the URL. After that, one list shows all and changes any. */
  async ask(root: vscode.Uri): Promise<App | undefined> {
    let app = this.memory.get<App>(keyOf(root)) ?? (await askEssentials());
    while (app) {
      await this.memory.update(keyOf(root), app);
      const { startCommand, url, exerciseScript, force }: App = app;
      const items: (vscode.QuickPickItem & { ask?: () => Promise<Partial<App> | undefined> })[] = [
        { label: 'Use these settings' },
        { label: 'Settings', kind: vscode.QuickPickItemKind.Separator },
        { label: 'Start command…', description: startCommand, ask: () => askCommand(startCommand) },
        { label: 'URL…', description: url, ask: () => askUrl(url) },
        {
          label: 'Exercise script…',
          description: exerciseScript ?? 'none',
          ask: () => askScript(exerciseScript),
        },
        {
          label: 'Review a login page too',
          description: force ? 'yes: review the page even if it asks for a login' : 'no',
          ask: () => Promise.resolve({ force: !force }),
        },
      ];
      const item = await chooseFrom(items, { title: 'Your app' });
      if (!item?.ask) return item && app;
      app = { ...app, ...(await item.ask()) };
    }
    return undefined;
  }
}

function keyOf(root: vscode.Uri): string {
  return `app:${root.toString()}`;
}

async function askEssentials(): Promise<App | undefined> {
  const command = await askCommand('');
  const url = command && (await askUrl('http://localhost:3000/'));
  return url && { ...command, ...url };
}

async function askCommand(value: string): Promise<Pick<App, 'startCommand'> | undefined> {
  const answer = await askFor({
    title: 'The command that starts your app',
    value,
    placeHolder: 'For example: npm run dev',
    prompt: 'It runs at the repository root, once you confirm.',
    validateInput: (text) => (text.trim() ? undefined : 'Give a command, such as: npm run dev'),
  });
  return answer ? { startCommand: answer.trim() } : undefined;
}

async function askUrl(value: string): Promise<Pick<App, 'url'> | undefined> {
  const answer = await askFor({
    title: 'The page to review',
    value,
    prompt: 'Where the app listens once it has started.',
    validateInput: (text) =>
      isHttpUrl(text.trim()) ? undefined : 'Give an http or https URL, such as http://localhost:3000/',
  });
  return answer ? { url: answer.trim() } : undefined;
}

async function askScript(value?: string): Promise<Partial<App> | undefined> {
  const answer = await askFor({
    title: 'Exercise script',
    value,
    placeHolder: 'For example: scripts/check-out.mjs',
    prompt: "A module whose default export is given Playwright's page. Leave it empty for none.",
  });
  return answer === undefined ? undefined : { exerciseScript: answer.trim() || undefined };
}
