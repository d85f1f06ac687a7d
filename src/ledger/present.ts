import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { minBy, remember, unique } from '../base/collections';
import { readText } from '../base/files';
import type { Place } from '../base/place';
import { splitLines } from '../base/text';
import { filesAtHand } from '../change/change';
import { isSecretBearing } from '../change/file-kinds';
import { holdsCode, mapToPresent, type Anchor, type Mapped } from '../change/mapping';
import type { Snapshot } from '../change/snapshot';
import type { Context } from '../context/gather';
import { Sources } from '../findings/quotes';
import { isOfUncommitted } from './lines';
import { renamesOf, type Cited } from './renames';
import { isGitName, nameOf, readKept } from './texts';

export interface Found extends Mapped {
  /** The file as it is now. Absent when it is gone. */
  text?: string[];
}

/** Code that more files have says nothing of where it went. */
const MOST_HEIRS = 20;

function longestLine(code: string): string | undefined {
  const lines = splitLines(code).map((line) => line.trim());
  return minBy(lines, ({ length }) => -length);
}

/** This review's text, redacted, for mapping what the ledger holds onto it. */
export class Present {
  readonly sources: Sources;
  /** The earlier texts that were read, and so are still of use. */
  readonly kept = new Map<string, Promise<string[] | undefined>>();
  private readonly read = new Map<string, Promise<string[] | undefined>>();

  private constructor(
    readonly snapshot: Snapshot,
    readonly context: Context,
    /** The files that differ from the last commit before the change. */
    readonly uncommitted: Set<string>,
    private readonly paths: Set<string>,
    private readonly renames: Map<string, string>,
  ) {
    this.sources = new Sources(filesAtHand(context.change));
  }

  /** `cited` are the earlier files that will be asked for. */
  static async of(snapshot: Snapshot, context: Context, cited: Cited[]): Promise<Present> {
    const paths = new Set(await snapshot.head.paths());
    const [differences, renames] = await Promise.all([
      snapshot.store.differences(snapshot.committed.id, snapshot.head.id),
      renamesOf(cited, snapshot, context.change, paths),
    ]);
    return new Present(snapshot, context, new Set(differences.keys()), paths, renames);
  }

  /** Whether the file is part of the work under review. */
  isAtWork(path: string): boolean {
    const now = this.pathNow(path);
    return (
      this.uncommitted.has(path) || this.uncommitted.has(now) || this.sources.changeOf(now) !== undefined
    );
  }

  pathNow(path: string): string {
    return this.renames.get(path) ?? path;
  }

  /** Whether the file is here, under any name. */
  has(path: string): boolean {
    return this.paths.has(this.pathNow(path));
  }

  /** The same quote, under its file's present name. */
  renamed<Quote extends { place: Place }>(quote: Quote): Quote {
    return { ...quote, place: { ...quote.place, file: this.pathNow(quote.place.file) } };
  }

  /** The name that the last commit has for a file, where an uncommitted rename has changed it. */
  private pathBefore(path: string): string {
    return [...this.renames].find(([old, now]) => now === path && this.uncommitted.has(old))?.[0] ?? path;
  }

  textOf(path: string, side: 'head' | 'committed' = 'head'): Promise<string[] | undefined> {
    return remember(this.read, `${side}:${path}`, async () => {
      const changed = side === 'head' ? this.sources.changeOf(path) : undefined;
      if (changed && !this.context.change.unread.includes(changed))
        return changed.status === 'deleted' ? undefined : changed.newLines;
      const text = await this.snapshot[side].read(path);
      return text === undefined ? undefined : splitLines(await this.context.redactor.redactFile(path, text));
    });
  }

  earlierText(name: string | undefined, path: string): Promise<string[] | undefined> {
    return remember(this.kept, name ?? '', () => readKept(this.snapshot.repository, name, path));
  }

  /** Whether a file is still the text of this name, which may be git's name for it. */
  async isUnedited(path: string, name = ''): Promise<boolean> {
    const now = nameOf((await this.textOf(this.pathNow(path))) ?? []);
    const earlier = now === name || !isGitName(name) ? undefined : await this.earlierText(name, path);
    return now === (earlier ? nameOf(earlier) : name);
  }

  /** Where reviewed lines are now. Undefined when this review may not, or cannot, read their file. */
  async find(
    anchor: Omit<Anchor, 'text'>,
    textName?: string,
    file = this.pathNow(anchor.place.file),
  ): Promise<Found | undefined> {
    if (this.context.isExcluded(file)) return undefined;
    const [text, reviewed] = await Promise.all([this.textOf(file), this.earlierText(textName, file)]);
    const place = { ...anchor.place, file };
    if (text) return { ...mapToPresent({ ...anchor, place, text: reviewed }, text), text };
    return this.paths.has(file) ? undefined : { lines: 'removed', place };
  }

  /** Lines that cannot be found may be anywhere in their file, unless commits have had a hand in that. */
  isInChange({ lines, place, text }: Found, wasCommitted = false): boolean {
    return !text || (lines === 'lost' && !wasCommitted)
      ? this.sources.changeOf(place.file) !== undefined
      : this.sources.touchesChange(place);
  }

  async isUncommitted(place: Place): Promise<boolean> {
    if (!this.uncommitted.has(place.file)) return false;
    const [text, committed] = await Promise.all([
      this.textOf(place.file),
      this.textOf(this.pathBefore(place.file), 'committed'),
    ]);
    return !text || !committed || mapToPresent({ place, text }, committed).lines !== 'same';
  }

  /** For a review of uncommitted work: whether a commit since an earlier review's base has added or removed this code. With no code, any edit of the file counts. */
  async wasCommittedSince(base: string | null, path: string, code: string): Promise<boolean> {
    const { scope, repository, rulesCommit, baseCommit } = this.snapshot;
    const now = rulesCommit ?? baseCommit;
    if (!isOfUncommitted(scope.kind) || !now || now === base) return false;
    const line = longestLine(code);
    const search = line ? ['--no-textconv', `-S${line}`] : [];
    const args = [
      'log',
      '-1',
      '--format=%H',
      '--no-show-signature',
      ...search,
      base ? `${base}..${now}` : now,
      '--',
      path,
    ];
    // The base may have been pruned since.
    return (await repository.git.text(args, { allowExit: [128] })) !== '';
  }

  /** A file that has gained this code since an earlier review's base, be it in commits that this change does not show. */
  async gainedSince(base: string | null, code: string): Promise<string | undefined> {
    const line = longestLine(code);
    const holds = (text: string[] = []): boolean => holdsCode(text, code);
    const matches = line ? await this.snapshot.head.search([line]) : [];
    for (const path of unique(matches.map((match) => match.path)).slice(0, MOST_HEIRS)) {
      if (isSecretBearing(path) || !holds(await this.textOf(path))) continue;
      if (!base || !holds(await readKept(this.snapshot.repository, `${base}:${path}`, path))) return path;
    }
    return undefined;
  }

  /** Whether the change holds all that is uncommitted in these files. */
  async holdsAllOf(paths: string[]): Promise<boolean> {
    const { base, committed } = this.snapshot;
    for (const path of paths) if ((await base.read(path)) !== (await committed.read(path))) return false;
    return true;
  }

  async standsOnDisk(place: Place, textName?: string): Promise<boolean> {
    const [text, onDisk] = await Promise.all([
      this.earlierText(textName, place.file),
      this.readDisk(this.pathNow(place.file)),
    ]);
    return Boolean(text && onDisk && mapToPresent({ place, text }, splitLines(onDisk)).lines === 'same');
  }

  async holdsOnDisk(path: string, code: string): Promise<boolean> {
    return holdsCode(splitLines((await this.readDisk(path)) ?? ''), code);
  }

  async differOnDisk(paths: string[]): Promise<boolean> {
    for (const path of paths) {
      const [inHead, onDisk] = await Promise.all([this.snapshot.head.read(path), this.readDisk(path)]);
      if (inHead?.replaceAll('\r', '') !== onDisk?.replaceAll('\r', '')) return true;
    }
    return false;
  }

  isOnDisk(path: string): boolean {
    return existsSync(join(this.snapshot.repository.root, path));
  }

  private readDisk(path: string): Promise<string | undefined> {
    return readText(join(this.snapshot.repository.root, path)).catch(() => undefined);
  }
}
