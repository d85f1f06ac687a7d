import * as vscode from 'vscode';
import { messageOf, type ErrorCode } from '../base/errors';
import { HINTS } from './hints';
import { withoutLinks } from './plain-text';

/** An empty change's error: a scope that has changes, and the repository that was looked at. */
interface EmptyChangeIn {
  instead?: string;
  rootUri?: vscode.Uri;
}

/** Each bundle has its own copy of the class, so `instanceof` would miss the engine's errors. */
export function codeOf(error: unknown): ErrorCode | undefined {
  return error instanceof Error && error.name === 'ReviewError' && 'code' in error
    ? (error.code as ErrorCode)
    : undefined;
}

export function inWords(error: unknown): string {
  const code = codeOf(error);
  return [messageOf(error), code && HINTS[code]].filter(Boolean).join(' ');
}

function showFailure(log: vscode.LogOutputChannel, error: unknown): void {
  const code = codeOf(error);
  const message = withoutLinks(inWords(error));
  if (code === 'cancelled') return log.info(message);
  if (code === 'empty_change') return offerAnotherChange(message, error as EmptyChangeIn);
  log.error(code || !(error instanceof Error) ? message : error);
  if (code) return void vscode.window.showErrorMessage(message);
  void vscode.window
    .showErrorMessage(`Review Deep failed: ${message}`, 'Show log')
    .then((chosen) => chosen && log.show());
}

/** Without a button, the editor would cut the message off before it says where the changes are. */
function offerAnotherChange(message: string, { instead, rootUri }: EmptyChangeIn): void {
  const offers = [
    ...(instead === 'uncommitted' ? [{ title: 'Review working tree', command: 'reviewWorkingTree' }] : []),
    { title: 'Review another change…', command: 'review' },
  ];
  void vscode.window
    .showInformationMessage(message, ...offers)
    .then((chosen) => chosen && vscode.commands.executeCommand(`reviewDeep.${chosen.command}`, { rootUri }));
}

/** Wraps what a user sets off, so that a failure reaches them in words. */
export function reportingFailures<Args extends unknown[]>(
  log: vscode.LogOutputChannel,
  action: (...args: Args) => unknown,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      showFailure(log, error);
    }
  };
}
