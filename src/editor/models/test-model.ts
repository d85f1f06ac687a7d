import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { unique } from '../../base/collections';
import type { Check } from '../../review';
import { codeOf, inWords } from '../failures';
import { plain } from '../plain-text';
import { activeRepository } from '../repositories';
import type { NextStep } from './chooser';
import type { Reviewer } from '../starting/reviewer';

const DETAILS = 'Show details';
const CHOOSE = 'Choose a model';
const AGAIN = 'Test again';

/** Asks each model one tiny question, and says what works. */
export async function testModel(reviewer: Reviewer, log: vscode.LogOutputChannel): Promise<void> {
  const root = (await activeRepository()) ?? vscode.Uri.file(homedir());
  const checks = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Testing the model', cancellable: true },
    (_, token) => {
      const run = new AbortController();
      token.onCancellationRequested(() => run.abort());
      const host = { signal: run.signal, emit: () => undefined };
      return reviewer
        .callEngine('diagnose', root, { target: { scope: { kind: 'staged' } } }, host)
        .catch((error: unknown): Check[] => {
          if (!codeOf(error) || codeOf(error) === 'cancelled') throw error;
          return [{ name: 'provider', state: 'problem', message: inWords(error) }];
        });
    },
  );
  for (const { name, state, message } of checks) log.info(`${state}: ${name}: ${message}`);
  // The command has done its work, whether or not the user answers.
  void show(checks, reviewer.nextStep(), log);
}

async function show(checks: Check[], next: NextStep, log: vscode.LogOutputChannel): Promise<void> {
  const thatAre = (state: Check['state']): Check[] => checks.filter((check) => check.state === state);
  const [problem] = thatAre('problem');
  const notes = unique(thatAre('note').map(({ name }) => name)).filter((name) => name !== 'git');
  const working = unique(thatAre('ok').map(({ name }) => name)).filter((name) => !notes.includes(name));
  const seeAlso = notes.length > 0 ? ` The details have notes on: ${notes.join(', ')}.` : '';
  const answer = await (problem
    ? vscode.window.showErrorMessage(plain(problem.message), CHOOSE, AGAIN, DETAILS)
    : vscode.window.showInformationMessage(
        `The model works. Checked: ${working.join(', ')}.${seeAlso}`,
        next.title,
        DETAILS,
      ));
  if (answer === DETAILS) log.show();
  else if (answer === next.title) next.run();
  else if (answer)
    await vscode.commands.executeCommand(
      answer === CHOOSE ? 'reviewDeep.chooseModel' : 'reviewDeep.testModel',
    );
}
