import { writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { eventually } from '../../test/support/eventually';

// Runs inside a real VS Code. The fake API is in the benchmark's own process, so it costs this thread nothing.
it('measures the extension host', async function () {
  this.timeout(120_000);
  const git = (await vscode.extensions.getExtension('vscode.git').activate()).getAPI(1);
  const { rootUri, inputBox } = await git.openRepository(vscode.Uri.file(process.env.BENCH_REPOSITORY));
  inputBox.value = 'Add surcharges';
  // Lets the editor finish its own start.
  await sleep(8000);

  // The editor's own record: loading the code, calling activate, and its promise.
  await vscode.commands.executeCommand('perfview.show');
  const row = /review-deep\.review-deep\s*\|\s*\w+\s*\|\s*(\d+)\s*\|\s*(\d+)\s*\|\s*(\d+)/;
  const times = await eventually(() => row.exec(vscode.window.activeTextEditor.document.getText()).slice(1));
  const activationMs = times.reduce((total, ms) => total + Number(ms), 0);
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  await sleep(2000);

  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await vscode.commands.executeCommand('reviewDeep.reviewStaged', { rootUri });
  await sleep(2000);
  const markers = vscode.languages
    .getDiagnostics()
    .flatMap(([, all]) => all)
    .filter(({ source }) => source === 'Review Deep');
  if (markers.length === 0) throw new Error('The review marked nothing.');
  writeFileSync(process.env.BENCH_RESULT, JSON.stringify({ times, activationMs, stallMs: delays.max / 1e6 }));
});
