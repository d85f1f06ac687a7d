import * as vscode from 'vscode';
import { isWithdrawn } from '../../findings/conversation';
import type { Finding } from '../../findings/finding';
import { inline } from '../../report/markdown-text';
import { plain } from '../plain-text';
import type { Reviews } from '../reviews';
import type { Marker } from './marker';
import type { Markers } from './markers';
import { contextOf, targetsOf, type Target } from './target';
import { answerMarkdown, findingMarkdown } from './wording';

const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;

interface Drawn {
  thread: vscode.CommentThread;
  marker: Marker;
  target: Target;
  /** What its comments were made from. */
  shown?: { finding: Finding; pending?: string };
}

const isSame = ({ uri, target }: Marker, other: Marker): boolean =>
  uri.toString() === other.uri.toString() &&
  target.finding.id === other.target.finding.id &&
  target.jsonPath === other.target.jsonPath;

/** A collapsed comment thread at each Block and Nit that has a marker. */
export class Threads implements vscode.Disposable {
  private readonly drawn = new Set<Drawn>();
  private readonly listener: vscode.Disposable;
  /** Made with the first thread, since it brings the Comments view with it. */
  private controller?: vscode.CommentController;

  constructor(
    private readonly reviews: Reviews,
    private readonly markers: Markers,
  ) {
    this.listener = markers.onDidMove(() => this.draw());
  }

  targetOf(thread: unknown): Target | undefined {
    return [...this.drawn].find((one) => one.thread === thread)?.target;
  }

  /** Opens this marker's thread, and closes the others. */
  expand(marker: Marker): void {
    for (const one of this.drawn) one.thread.collapsibleState = one.marker === marker ? Expanded : Collapsed;
  }

  private draw(): void {
    // None while a review runs: a thread that is replaced just after it was made leaves its icon in the margin.
    const wanted = new Set(
      this.markers
        .placed()
        .filter(
          ({ target: { root, finding } }) =>
            (finding.severity !== 'FYI' || finding.conversation) && !this.reviews.of(root).progress,
        ),
    );
    for (const one of this.drawn) {
      // An answer may bring another fix, and so another marker. Its thread stays open.
      const marker = [...wanted].find((other) => other === one.marker || isSame(other, one.marker));
      const target = marker?.target ?? this.answeredTarget(one.target);
      if (marker) wanted.delete(marker);
      if (target) this.update(Object.assign(one, { target }, marker && { marker }), marker?.range);
      else if (this.drawn.delete(one)) one.thread.dispose();
    }
    for (const marker of wanted) this.update(this.create(marker, marker.range), marker.range);
  }

  /** A thread outlasts its marker where the user has an answer to read in it. */
  private answeredTarget({ root, jsonPath, finding }: Target): Target | undefined {
    const review = this.reviews.of(root);
    const now = targetsOf(review).find((one) => one.jsonPath === jsonPath && one.finding.id === finding.id);
    return now && (isWithdrawn(now.finding) || review.asking?.[finding.id] !== undefined) ? now : undefined;
  }

  private update(one: Drawn, range?: vscode.Range): void {
    const { thread, target, shown } = one;
    const { finding, root, jsonPath } = target;
    const { report, asking } = this.reviews.of(root);
    const pending = asking?.[finding.id];
    if (range && !thread.range?.isEqual(range)) thread.range = range;
    if (shown?.finding !== finding || shown.pending !== pending) {
      if (shown) thread.comments = commentsOn(finding, pending);
      thread.label = plain(
        `${isWithdrawn(finding) ? 'Withdrawn' : finding.severity} · ${finding.finder.lens}`,
      );
      thread.canReply = pending === undefined && report?.jsonPath === jsonPath;
      one.shown = { finding, pending };
    }
    const state = isWithdrawn(finding)
      ? 'withdrawn'
      : contextOf(target, this.markers.of(target)?.fix?.state === 'ready');
    const contextValue = pending === undefined ? state : `${state} asking`;
    if (thread.contextValue !== contextValue) thread.contextValue = contextValue;
  }

  private create(marker: Marker, range: vscode.Range): Drawn {
    const { target } = marker;
    if (!this.controller) {
      this.controller = vscode.comments.createCommentController('reviewDeep', 'Review Deep');
      this.controller.options = {
        prompt: 'Reply…',
        placeHolder: 'Ask a question, or give the fact that it missed',
      };
    }
    const pending = this.reviews.of(target.root).asking?.[target.finding.id];
    // It gets no resolved state, so the manifest's default for `comments.openView` keeps the Comments view shut.
    const thread = this.controller.createCommentThread(
      marker.uri,
      range,
      commentsOn(target.finding, pending),
    );
    thread.collapsibleState = Collapsed;
    const one = { thread, marker, target };
    this.drawn.add(one);
    return one;
  }

  dispose(): void {
    this.listener.dispose();
    this.controller?.dispose();
  }
}

function commentsOn(finding: Finding, pending?: string): vscode.Comment[] {
  const comment = (name: string, markdown: string): vscode.Comment => ({
    author: { name },
    body: new vscode.MarkdownString(markdown),
    mode: vscode.CommentMode.Preview,
  });
  const exchange = (question: string, answer: string): vscode.Comment[] => [
    comment('You', inline(question)),
    comment('Review Deep', answer),
  ];
  const turns = finding.conversation?.filter(({ answer }) => answer || pending === undefined) ?? [];
  return [
    comment('Review Deep', findingMarkdown(finding)),
    ...turns.flatMap(({ question, answer }) =>
      exchange(question, answer ? answerMarkdown(answer) : '_No answer: it was cancelled, or failed._'),
    ),
    ...(pending === undefined ? [] : exchange(pending, '_Reading the code…_')),
  ];
}
