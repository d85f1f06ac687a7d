import * as vscode from 'vscode';
import { compareText } from '../../base/text';
import type { Finding } from '../../findings/finding';
import { allFindings, openFindings } from '../../report/summary';
import { copy } from '../clipboard';
import type { Markers } from './markers';
import { plain } from '../plain-text';
import { revealFinding, showLocation } from './reveal';
import type { Reviews } from '../reviews';
import type { Prover } from '../running/prover';
import { applyFix } from './apply-fix';
import { dismissFinding, undoDismissal } from './dismiss';
import { chooseTarget, type Target } from './target';
import type { Threads } from './threads';
import { findingPrompt } from './wording';

const NONE_OPEN = 'There are no open findings.';

/** Commands on one finding. A quick fix or a tree item names it, a thread stands for it, and the palette asks. */
export function findingCommands(
  reviews: Reviews,
  markers: Markers,
  threads: Threads,
  prover: Prover,
): Record<string, (clicked?: unknown) => unknown> {
  const isOpen = ({ status }: Finding): boolean => status === 'open';

  function on(fits: (finding: Finding) => boolean, none: string, act: (target: Target) => unknown) {
    return async (clicked?: unknown): Promise<unknown> => {
      const target =
        threads.markerOf(clicked) ??
        (isTarget(clicked)
          ? clicked
          : await chooseTarget(
              (await targetsIn(reviews)).filter(({ finding }) => fits(finding)),
              markers,
              none,
            ));
      return target && act(target);
    };
  }

  return {
    showFinding: on(isOpen, NONE_OPEN, async (target) => {
      await revealFinding(target, markers);
      const marker = markers.of(target.finding);
      if (marker) threads.expand(marker);
    }),
    applyFix: on(
      (finding) => isOpen(finding) && markers.of(finding)?.fix?.state === 'ready',
      'No open finding has a fix to apply.',
      (target) => applyFix(target, markers, reviews.of(target.root).report?.scope.kind === 'staged'),
    ),
    prove: on(
      (finding) => isOpen(finding) && finding.severity !== 'FYI',
      'There is no open Block or Nit to prove.',
      (target) => prover.prove(target),
    ),
    dismiss: on(isOpen, NONE_OPEN, (target) => dismissFinding(target, reviews, false)),
    dismissForTeam: on(isOpen, NONE_OPEN, (target) => dismissFinding(target, reviews, true)),
    undoDismissal: on(
      ({ status, duplicate_of }) => status === 'dismissed' && !duplicate_of,
      'The last review has no dismissed findings.',
      (target) => undoDismissal(target, reviews),
    ),
    copyPrompt: on(isOpen, NONE_OPEN, ({ finding }) => copy(findingPrompt(finding), 'prompt')),
    nextFinding: () => step(markers, threads, 1),
    previousFinding: () => step(markers, threads, -1),
  };
}

function isTarget(clicked: unknown): clicked is Target {
  return typeof clicked === 'object' && clicked !== null && 'finding' in clicked;
}

async function targetsIn(reviews: Reviews): Promise<Target[]> {
  await reviews.restore();
  return reviews.all().flatMap(({ root, progress, report }) => {
    const reported = report ? new Set([...openFindings(report.audit), ...allFindings(report.audit)]) : [];
    return [...(progress?.findings ?? reported)].map((finding) => ({ root, finding }));
  });
}

/** The finding last stepped to. It tells apart findings that start at one place. */
let visited: Finding | undefined;

/** Goes from the cursor to the nearest marker in that direction, through all files and round again. */
async function step(markers: Markers, threads: Threads, direction: 1 | -1): Promise<void> {
  const order = (a: vscode.Location, b: vscode.Location): number =>
    compareText(a.uri.path, b.uri.path) || a.range.start.compareTo(b.range.start);
  const all = markers.placed().sort(order);
  const ahead = direction === 1 ? all : all.toReversed();
  const editor = vscode.window.activeTextEditor;
  const cursor = editor && { uri: editor.document.uri, range: editor.selection };
  const current = ahead.findIndex((one) => one.finding === visited && (!cursor || order(one, cursor) === 0));
  const beyond =
    current >= 0 ? ahead[current + 1] : ahead.find((one) => cursor && order(one, cursor) * direction > 0);
  const next = beyond ?? ahead[0];
  if (!next) return void vscode.window.showInformationMessage('No findings are marked in the code.');

  visited = next.finding;
  await showLocation(next);
  threads.expand(next);
  const position = `Finding ${all.indexOf(next) + 1} of ${all.length}`;
  vscode.window.setStatusBarMessage(`${position}: ${plain(next.finding.title)}`, 4000);
}
