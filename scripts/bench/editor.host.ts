import { writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

// Runs inside a real VS Code. The fake API is in the benchmark's own process, so it costs this thread nothing.
it('measures the extension host', async function () {
  this.timeout(120_000);
  const git = (await vscode.extensions.getExtension('vscode.git').activate()).getAPI(1);
  const { rootUri, inputBox } = await git.openRepository(vscode.Uri.file(process.env.BENCH_REPOSITORY));
  inputBox.value = 'Add surcharges';
  // Lets the editor finish its own start.
  await sleep(8000);

  const extension = vscode.extensions.getExtension('review-deep.review-deep');
  if (extension.isActive) throw new Error('The extension was active before it was needed.');
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const start = performance.now();
  await extension.activate();
  const activationMs = performance.now() - start;
  await vscode.commands.executeCommand('reviewDeep.reviewStaged', { rootUri });
  await sleep(2000);
  const markers = vscode.languages
    .getDiagnostics()
    .flatMap(([, all]) => all)
    .filter(({ source }) => source === 'Review Deep');
  if (markers.length === 0) throw new Error('The review marked nothing.');
  writeFileSync(process.env.BENCH_RESULT, JSON.stringify({ activationMs, stallMs: delays.max / 1e6 }));
});
