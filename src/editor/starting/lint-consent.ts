import * as vscode from 'vscode';
import { chooseRepository, repositoryName } from '../repositories';
import { chooseFrom } from '../prompts';

const LINTER_CONFIGS =
  '**/{eslint.config.*,.eslintrc*,ruff.toml,.ruff.toml,mypy.ini,.mypy.ini,pyproject.toml,setup.cfg}';
const ALLOW = 'Run linters';
const FORBID = 'Do not run them';

/** Linter configs run code, so each repository needs a yes. It is kept outside the repository, which cannot forge it. */
export class LintConsent {
  private readonly offered = new Set<string>();

  constructor(private readonly memory: vscode.Memento) {}

  isGiven(root: vscode.Uri): boolean {
    return this.memory.get(keyOf(root)) === true;
  }

  /** Asks once, without holding up a review, and only where a linter is set up. */
  async offer(root: vscode.Uri): Promise<void> {
    if (this.memory.get(keyOf(root)) !== undefined || this.offered.has(keyOf(root))) return;
    const configs = await vscode.workspace.findFiles(
      new vscode.RelativePattern(root, LINTER_CONFIGS),
      '**/node_modules/**',
      1,
    );
    if (configs.length === 0) return;
    this.offered.add(keyOf(root));
    await this.record(root, await vscode.window.showInformationMessage(questionFor(root), ALLOW, FORBID));
  }

  async choose(clicked?: vscode.Uri): Promise<void> {
    const root = clicked ?? (await chooseRepository());
    if (root)
      await this.record(
        root,
        (await chooseFrom([{ label: ALLOW }, { label: FORBID }], { placeHolder: questionFor(root) }))?.label,
      );
  }

  private async record(root: vscode.Uri, answer: string | undefined): Promise<void> {
    if (answer) await this.memory.update(keyOf(root), answer === ALLOW);
  }
}

function keyOf(root: vscode.Uri): string {
  return `lintConsent:${root.toString()}`;
}

function questionFor(root: vscode.Uri): string {
  const name = repositoryName(root).replace(/[[\]]/g, '');
  return `Run the eslint, ruff and mypy of ${name} before each review? Their configs can run code.`;
}
