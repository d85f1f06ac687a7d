import { posix } from 'node:path';
import * as vscode from 'vscode';
import { hashOf } from '../../base/hash';
import { splitLines } from '../../base/text';
import { isNotebook } from '../../change/file-kinds';
import { mapToPresent } from '../../change/mapping';
import type { Evidence } from '../../findings/claim';
import { presentLines, rangeIn, workingUri } from '../documents';
import { openTabs } from '../running/scratch-files';
import { cellOf } from './cells';
import { textOf, type Origin } from './target';

export const REVIEWED_SCHEME = 'review-deep-reviewed';

const NOT_KEPT = '⋯';
const MAX_LINE = 100_000;

export function reviewedTabs(): string[] {
  return openTabs().flatMap(({ input }) =>
    input instanceof vscode.TabInputText && input.uri.scheme === REVIEWED_SCHEME ? input.uri.toString() : [],
  );
}

/** Files as a review saw them, read-only. */
export class ReviewedTexts implements vscode.Disposable {
  private readonly texts = new Map<string, string[]>();
  private readonly hashes = new WeakMap<string[], string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(REVIEWED_SCHEME, {
    provideTextDocumentContent: ({ query }) => this.texts.get(query)?.join('\n'),
  });

  /** Where the file's text is no longer kept, the quote stands alone at its line. Undefined with neither. */
  of(origin: Origin, { place, excerpt }: Evidence): { uri: vscode.Uri; lines: string[] } | undefined {
    const kept = textOf(origin, place.file);
    if (!place.file || (!kept && (!excerpt || place.start > MAX_LINE))) return undefined;
    const lines = kept ?? [
      ...Array<string>(Math.max(0, place.start - 1)).fill(NOT_KEPT),
      ...splitLines(excerpt),
    ];
    const hash = this.hashes.get(lines) ?? hashOf(lines);
    this.hashes.set(lines, hash);
    // Two worktrees may have reviewed the same text, and each has its own findings in it.
    const query = hashOf(hash, origin.root.toString()).slice(0, 16);
    this.texts.set(query, lines);
    const { dir, name, ext } = posix.parse(posix.join('/', place.file));
    return {
      lines,
      uri: vscode.Uri.from({
        scheme: REVIEWED_SCHEME,
        path: posix.join(dir, `${name} (reviewed)${isNotebook(ext) ? '.txt' : ext}`),
        query,
      }),
    };
  }

  /** Where reviewed lines are to be seen: in the working tree if they are there unchanged, else in the reviewed text. */
  async locate(
    origin: Origin,
    evidence: Evidence,
    code = evidence.excerpt,
  ): Promise<vscode.Location | undefined> {
    const { place, excerpt } = evidence;
    const size = place.end - place.start + 1;
    const cell = cellOf(origin, evidence);
    const uri = cell?.uri ?? (origin.isElsewhere ? undefined : workingUri(origin.root, place.file));
    const lines = uri ? await presentLines(uri) : [];
    const mapped =
      uri && mapToPresent(cell?.anchor ?? { place, code, text: textOf(origin, place.file) }, lines);
    if (uri && mapped?.lines === 'same')
      return new vscode.Location(uri, rangeIn(lines, mapped.place.start, size, excerpt));
    const reviewed = this.of(origin, { place, excerpt: code });
    return (
      reviewed &&
      new vscode.Location(reviewed.uri, rangeIn(reviewed.lines, Math.max(1, place.start), size, excerpt))
    );
  }

  dispose(): void {
    this.provider.dispose();
  }
}
