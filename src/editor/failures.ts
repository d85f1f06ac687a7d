import * as vscode from 'vscode';
import { messageOf, type ErrorCode } from '../base/errors';
import { withoutLinks } from './plain-text';

/** Each bundle has its own copy of the class, so `instanceof` would miss the engine's errors. */
function codeOf(error: unknown): ErrorCode | undefined {
  return error instanceof Error && error.name === 'ReviewError' && 'code' in error
    ? (error.code as ErrorCode)
    : undefined;
}

function showFailure(log: vscode.LogOutputChannel, error: unknown): void {
  const code = codeOf(error);
  const message = withoutLinks(messageOf(error));
  if (code === 'cancelled') return log.info(message);
  if (code === 'empty_change') return void vscode.window.showInformationMessage(message);
  log.error(code || !(error instanceof Error) ? message : error);
  if (code) return void vscode.window.showErrorMessage(message);
  void vscode.window
    .showErrorMessage(`Review Deep failed: ${message}`, 'Show log')
    .then((chosen) => chosen && log.show());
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
