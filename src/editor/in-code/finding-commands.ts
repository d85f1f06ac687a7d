import * as vscode from 'vscode';
import { compareText } from '../../base/text';
import { isOpen } from '../../findings/finding';
import { bySeverity } from '../../findings/order';
import { copy } from '../clipboard';
import type { Marker } from './marker';
import type { Markers } from './markers';
import { plain } from '../plain-text';
import { revealFinding, showLocation } from './reveal';
import type { ReviewedTexts } from './reviewed-text';
import type { Reviews } from '../reviews';
import type { Prover } from '../running/prover';
import { applyFix } from './apply-fix';
import type { Asker } from './asker';
import { makeRule } from './make-rule';
import { dismissFinding, undoDismissal } from './dismiss';
import { canProve, pickTarget, targetsOf, type Target } from './target';
import type { Threads } from './threads';
import { findingPrompt } from './wording';

const NONE_OPEN = 'There are no open findings.';

/** Commands on one finding. A quick fix or a tree item names it, a thread stands for it, and the palette asks. */
export function findingCommands(
  reviews: Reviews,
  markers: Markers,
  texts: ReviewedTexts,
  threads: Threads,
  prover: Prover,
  asker: Asker,
): Record<string, (clicked?: unknown, words?: string) => unknown> {
  const open = ({ finding }: Target): boolean => isOpen(finding);

  function on(
    fits: (target: Target) => boolean,
    none: string,
    act: (target: Target, words?: string) => unknown,
  ) {
    return async (clicked?: unknown, words?: string): Promise<unknown> => {
      const target = named(clicked) ?? (await choose(fits, none));
      return target && act(target, replyIn(clicked)?.text ?? words);
    };
  }

  function named(clicked: unknown): Target | undefined {
    return threads.targetOf(replyIn(clicked)?.thread ?? clicked) ?? (isTarget(clicked) ? clicked : undefined);
  }

  /** For the palette: the finding on the cursor's line, else the user's choice. */
  async function choose(fits: (target: Target) => boolean, none: string): Promise<Target | undefined> {
    await reviews.restore();
    const editor = vscode.window.activeTextEditor;
    const here = (editor ? markers.onLines(editor.document.uri, editor.selection) : [])
      .map(({ target }) => target)
      .filter(fits);
    if (here.length === 1) return here[0];
    const all = reviews
      .all()
      .flatMap((review) => targetsOf(review).sort((a, b) => bySeverity(a.finding, b.finding)));
    return pickTarget(here.length > 0 ? here : all.filter(fits), none);
  }

  return {
    showFinding: on(open, NONE_OPEN, (target) => revealFinding(target, markers, texts, threads)),
    applyFix: on(
      (target) => open(target) && markers.of(target)?.fix?.state === 'ready',
      'No open finding has a fix to apply.',
      (target) => applyFix(target, markers),
    ),
    prove: on(
      (target) => open(target) && canProve(target),
      'There is no open Block or Nit to prove.',
      (target) => prover.prove(target),
    ),
    dismiss: on(open, NONE_OPEN, (target) => dismissFinding(target, reviews, false)),
    dismissForTeam: on(open, NONE_OPEN, (target) => dismissFinding(target, reviews, true)),
    undoDismissal: on(
      ({ finding }) => finding.status.is === 'dismissed',
      'The last review has no dismissed findings.',
      (target) => undoDismissal(target, reviews),
    ),
    ask: on(open, NONE_OPEN, (target, words) => asker.ask(target, words)),
    cancelAnswer: on(
      (target) => asker.isAsking(target),
      'No question is being answered.',
      (target) => asker.cancel(target),
    ),
    makeRule: (clicked, words) => makeRule(named(clicked), replyIn(clicked)?.text ?? words),
    copyPrompt: on(open, NONE_OPEN, ({ finding }) => copy(findingPrompt(finding), 'prompt')),
    nextFinding: () => step(markers, threads, 1),
    previousFinding: () => step(markers, threads, -1),
  };
}

function replyIn(clicked: unknown): vscode.CommentReply | undefined {
  return typeof clicked === 'object' && clicked && 'thread' in clicked
    ? (clicked as vscode.CommentReply)
    : undefined;
}

function isTarget(clicked: unknown): clicked is Target {
  return typeof clicked === 'object' && clicked !== null && 'finding' in clicked;
}

/** The finding last stepped to. It tells apart findings that start at one place. */
let visited: Marker | undefined;

/** Goes from the cursor to the nearest marker in that direction, through all files and round again. */
async function step(markers: Markers, threads: Threads, direction: 1 | -1): Promise<void> {
  const order = (a: vscode.Location, b: vscode.Location): number =>
    compareText(a.uri.path, b.uri.path) || a.range.start.compareTo(b.range.start);
  const all = markers.placed().sort(order);
  const ahead = direction === 1 ? all : all.toReversed();
  const editor = vscode.window.activeTextEditor;
  const cursor = editor && { uri: editor.document.uri, range: editor.selection };
  const current = ahead.findIndex((one) => one === visited && (!cursor || order(one, cursor) === 0));
  const beyond =
    current >= 0 ? ahead[current + 1] : ahead.find((one) => cursor && order(one, cursor) * direction > 0);
  const next = beyond ?? ahead[0];
  if (!next) return void vscode.window.showInformationMessage('No findings are marked in the code.');

  visited = next;
  await showLocation(next);
  threads.expand(next);
  const position = `Finding ${all.indexOf(next) + 1} of ${all.length}`;
  vscode.window.setStatusBarMessage(`${position}: ${plain(next.target.finding.title)}`, 4000);
}
