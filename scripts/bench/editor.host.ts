import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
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

  // The editor's own record. Its time to load includes the turns of other extensions that start at the same moment.
  await vscode.commands.executeCommand('perfview.show');
  const row = /review-deep\.review-deep\s*\|\s*\w+\s*\|\s*(\d+)\s*\|\s*(\d+)\s*\|\s*(\d+)/;
  const [, ...times] = await eventually(() => [
    ...row.exec(vscode.window.activeTextEditor.document.getText()),
  ]);
  const [recordedLoadMs, callMs, finishMs] = times.map(Number);
  // So loading is timed again by itself, from a copy that nothing has compiled yet.
  const dist = join(vscode.extensions.getExtension('review-deep.review-deep').extensionPath, 'dist');
  writeFileSync(join(dist, 'copy.js'), `${readFileSync(join(dist, 'extension.js'), 'utf8')}\n// A copy.`);
  const start = performance.now();
  createRequire(join(dist, 'extension.js'))('./copy.js');
  const activationMs = performance.now() - start + callMs + finishMs;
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
  writeFileSync(
    process.env.BENCH_RESULT,
    JSON.stringify({ recordedLoadMs, activationMs, stallMs: delays.max / 1e6 }),
  );
});
