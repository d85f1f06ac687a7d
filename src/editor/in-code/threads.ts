import * as vscode from 'vscode';
import type { Finding } from '../../findings/finding';
import type { Marker } from './marker';
import type { Markers } from './markers';
import { plain } from '../plain-text';
import type { Reviews } from '../reviews';
import { contextOf } from './target';
import { findingMarkdown } from './wording';

const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;

/** A collapsed comment thread at each Block and Nit that has a marker. */
export class Threads implements vscode.Disposable {
  private readonly threads = new Map<Marker, vscode.CommentThread>();
  private readonly told = new WeakMap<vscode.CommentThread, Finding>();
  private readonly listener: vscode.Disposable;
  /** Made with the first thread, since it brings the Comments view with it. */
  private controller?: vscode.CommentController;

  constructor(
    private readonly reviews: Reviews,
    private readonly markers: Markers,
  ) {
    this.listener = markers.onDidMove(() => this.draw());
  }

  markerOf(thread: unknown): Marker | undefined {
    return [...this.threads].find(([, own]) => own === thread)?.[0];
  }

  /** Opens this marker's thread, and closes the others. */
  expand(marker: Marker): void {
    for (const [owner, thread] of this.threads)
      thread.collapsibleState = owner === marker ? Expanded : Collapsed;
  }

  private draw(): void {
    // None while a review runs: a thread that is replaced just after it was made leaves its icon in the margin.
    const wanted = this.markers
      .placed()
      .filter(
        ({ target: { root, finding } }) => finding.severity !== 'FYI' && !this.reviews.of(root).progress,
      );
    for (const [marker, thread] of this.threads) {
      if (wanted.some((one) => one === marker)) continue;
      thread.dispose();
      this.threads.delete(marker);
    }
    for (const marker of wanted) {
      const thread = this.threads.get(marker) ?? this.create(marker, marker.range);
      if (!thread.range?.isEqual(marker.range)) thread.range = marker.range;
      // A proof, or the end of its review, may have added to a finding.
      const { finding } = marker.target;
      if ((this.told.get(thread) ?? finding) !== finding) thread.comments = [commentOn(finding)];
      this.told.set(thread, finding);
      const contextValue = contextOf(marker.target, this.markers.of(marker.target)?.fix?.state === 'ready');
      if (thread.contextValue !== contextValue) thread.contextValue = contextValue;
    }
  }

  private create(marker: Marker, range: vscode.Range): vscode.CommentThread {
    const { finding } = marker.target;
    this.controller ??= vscode.comments.createCommentController('reviewDeep', 'Review Deep');
    const thread = this.controller.createCommentThread(marker.uri, range, [commentOn(finding)]);
    thread.label = plain(`${finding.severity} · ${finding.finder.lens}`);
    // It gets no resolved state, so the manifest's default for `comments.openView` keeps the Comments view shut.
    thread.canReply = false;
    thread.collapsibleState = Collapsed;
    this.threads.set(marker, thread);
    return thread;
  }

  dispose(): void {
    this.listener.dispose();
    this.controller?.dispose();
  }
}

function commentOn(finding: Finding): vscode.Comment {
  return {
    author: { name: 'Review Deep' },
    body: new vscode.MarkdownString(findingMarkdown(finding)),
    mode: vscode.CommentMode.Preview,
  };
}
