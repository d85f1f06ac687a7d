import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { globUnder } from '../../base/globs';
import { NO_REASON } from '../../findings/finding';
import { RULES_FILE } from '../../settings/choices';
import { chooseRepository } from '../repositories';
import { codeColumn } from './reveal';
import type { Target } from './target';
import { askFor } from '../prompts';

const HEADING = '# Rules for reviews\n\n';

/** Opens a rule as an unsaved edit of the team's rules: the user's sentence, or else a finding's dismissal. */
export async function makeRule(target?: Target, given?: string): Promise<void> {
  const root = target?.root ?? (await chooseRepository());
  const words = root && (given?.trim() || (await wordsFor(target)));
  if (!root || !words) return;

  const active = vscode.window.activeTextEditor?.document.uri.path;
  const file =
    target?.finding.place.file ??
    (active?.startsWith(`${root.path}/`) ? posix.relative(root.path, active) : '');
  const opening = `- In \`${scopeOf(file)}\`: `;
  const rule = `${opening}${words.replace(/\s+/g, ' ').replace(/[^.!?]$/, '$&.')}\n`;

  const onDisk = vscode.Uri.joinPath(root, RULES_FILE);
  const document = await vscode.workspace.openTextDocument(
    existsSync(onDisk.fsPath) ? onDisk : onDisk.with({ scheme: 'untitled' }),
  );
  const editor = await vscode.window.showTextDocument(document, { viewColumn: codeColumn(), preview: false });
  const text = document.getText();
  const gap = !text
    ? HEADING
    : /(^|\n)- .*\r?\n$|\n\r?\n$/.test(text)
      ? ''
      : text.endsWith('\n')
        ? '\n'
        : '\n\n';
  if (!text.includes(rule.trim()))
    await editor.edit((edit) => edit.insert(document.positionAt(text.length), gap + rule));
  const at = document.getText().lastIndexOf(rule.trim());
  editor.selection = new vscode.Selection(
    document.positionAt(at + opening.length),
    document.positionAt(at + rule.length - 1),
  );
  editor.revealRange(editor.selection);
  void vscode.window.showInformationMessage(
    `Save and commit ${RULES_FILE} for reviews to follow this rule. A review of a whole branch follows its base's rules.`,
  );
}

async function wordsFor(target?: Target): Promise<string | undefined> {
  const { title, status } = target?.finding ?? {};
  if (status?.is === 'dismissed')
    return `do not report problems like "${title}".${status.reason === NO_REASON ? '' : ` ${status.reason}`}`;
  const options = {
    title: 'Make a rule',
    placeHolder: 'For example: prices are whole cents, so they need no rounding',
  };
  return (await askFor(options))?.trim();
}

/** The file's folder. For a file at the top, that would be everything, so it stands alone. */
function scopeOf(file: string): string {
  const folder = posix.dirname(file);
  if (!file || file === RULES_FILE) return '**';
  return folder === '.' ? `/${file}` : globUnder(folder, '/**');
}
