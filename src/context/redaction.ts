import { flatMapInSteps, heedCancel } from '../base/cancellable';
import { remember } from '../base/collections';
import { hashOf } from '../base/hash';
import { splitLines } from '../base/text';
import type { Change, FileChange } from '../change/change';
import { isSecretBearing } from '../change/file-kinds';
import { aroundSecrets, readableText } from '../change/readable';
import type { Tree } from '../change/tree';
import { matchSecrets, scanFile } from './secrets/scan';
import { GRADES, type Secret } from './secrets/secret';
import { isIdentifier } from './secrets/values';

/** A secret on the new side of a change that is nowhere on its old side. */
export interface AddedSecret {
  file: string;
  line: number;
  kind: string;
  /** False when it may well be a placeholder or an ordinary string. */
  certain: boolean;
  /** Tells two secrets apart. Only for random tokens, which it cannot help to guess. */
  digest?: string;
}

const LOOKS_MADE_UP = /example|x{6}|0{8}|test|fake|dummy|sample/i;
const LOCAL_DEFAULTS = /\.(dev|development|test|testing|ci)$/;
const CONFLICT_MARKER = /^[<=>|]{7,40}( |$)/;

/** Each is sought in every text. Past this many, a secret is hidden only where it is recognised. */
const MAX_KNOWN = 300;

const LONG_TEXT = 1000;
const MAX_REMEMBERED = 8;

/** The one redaction point: prompts, tool results, logs, the cache and reports all pass through it. */
export class Redactor {
  /** Secrets of this change, which are then hidden wherever else they occur, in any form of statement. */
  private readonly known = new Map<string, string>();

  /** The last long texts and how they read when redacted, the latest last. */
  private readonly recent = new Map<string, string>();

  constructor(private readonly isExcluded: (path: string) => boolean = () => false) {}

  /** Hides the secrets in every string of a JSON value. */
  readonly redact = <T>(value: T): T => {
    if (typeof value === 'string') return this.redactText(value) as T;
    if (Array.isArray(value)) return value.map(this.redact) as T;
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.redact(item)])) as T;
  };

  /** The change as every later stage sees it. Line numbers are kept. */
  async redactChange(change: Change): Promise<{ change: Change; secrets: AddedSecret[] }> {
    const scanned: ScannedFile[] = [];
    for (const file of [...change.unread, ...change.files, ...change.withheld]) {
      await heedCancel();
      // A file that was secret-bearing under either name is treated so on both sides.
      const name = isSecretBearing(file.oldPath) ? file.oldPath : file.path;
      scanned.push({ file, before: await scan(name, file.oldLines), after: await scan(name, file.newLines) });
    }
    // Secret-bearing files are last in the list, and theirs are the values most worth knowing.
    for (const { text, secrets } of scanned.toReversed().flatMap(({ before, after }) => [before, after])) {
      for (const { kind, start, end, grade } of secrets) {
        const value = text.slice(start, end);
        if (
          this.known.size < MAX_KNOWN &&
          grade !== 'possible' &&
          /^\S{8,500}$/.test(value) &&
          /\d/.test(value)
        )
          this.known.set(value, kind);
      }
    }
    for (const [value, kind] of [...this.known]) {
      for (const encoded of encodingsOf(value))
        if (this.known.size < MAX_KNOWN) this.known.set(encoded, kind);
    }
    this.recent.clear();
    const linesOf = ({ text, secrets }: Scanned): string[] =>
      splitLines(mask(text, [...secrets, ...this.knownIn(text)]));
    const files = await flatMapInSteps(scanned, ({ file, before, after }) => [
      {
        ...file,
        oldLines: linesOf(before),
        newLines: linesOf(after),
      },
    ]);
    return {
      change: {
        unread: files.splice(0, change.unread.length).map(aroundSecrets),
        files: files.splice(0, change.files.length),
        withheld: files,
        leftOut: change.leftOut,
        base: this.redactTree(change.base),
        head: this.redactTree(
          change.head,
          change.withheld.map(({ path }) => path),
        ),
      },
      // What no model reads cannot be weighed, so only what is certain counts there.
      secrets: oncePerPlace(addedSecrets(scanned, new Set(change.unread))),
    };
  }

  /** A view of a tree with its secrets hidden and its secret-bearing and excluded files unreadable. */
  redactTree(tree: Tree, withheld: string[] = []): Tree {
    const isWithheld = (path: string): boolean =>
      isSecretBearing(path) || this.isExcluded(path) || withheld.includes(path);
    const texts = new Map<string, Promise<string | undefined>>();
    const read = async (path: string): Promise<string | undefined> => {
      const text = isWithheld(path) ? undefined : await tree.read(path);
      return text && this.redactFile(path, text);
    };
    return {
      paths: () => tree.paths(),
      read: (path) => remember(texts, path, () => read(path)),
      // Not redacted, as one line cannot show that it is part of a key. Text that is shown must come from `read`.
      search: async (needles, options) =>
        (await tree.search(needles, options)).filter(({ path }) => !isWithheld(path)),
    };
  }

  async redactFile(path: string, whole: string): Promise<string> {
    const text = readableText(path, whole);
    return mask(text, [...(await scanFile(path, text)), ...this.knownIn(text)]);
  }

  /** Every request of a part repeats the system prompt and the material, so the last long texts are remembered. */
  private redactText(text: string): string {
    const { recent } = this;
    // Cutting a text short can leave half a character, which the API refuses.
    const redacted =
      recent.get(text) ?? mask(text, [...matchSecrets(text), ...this.knownIn(text)]).toWellFormed();
    if (text.length > LONG_TEXT) {
      recent.delete(text);
      recent.set(text, redacted);
      for (const old of [...recent.keys()].slice(0, -MAX_REMEMBERED)) recent.delete(old);
    }
    return redacted;
  }

  private knownIn(text: string): Secret[] {
    const secrets: Secret[] = [];
    for (const [value, kind] of this.known) {
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        // A password can be spelt like a variable. It is then hidden only in quotes.
        if (!isIdentifier(value) || /["'`]/.test(text.charAt(start - 1)))
          secrets.push({ kind, start, end: start + value.length, grade: 'possible' });
      }
    }
    return secrets;
  }
}

interface Scanned {
  text: string;
  secrets: Secret[];
}

interface ScannedFile {
  file: FileChange;
  before: Scanned;
  after: Scanned;
}

async function scan(path: string, lines: string[]): Promise<Scanned> {
  const text = lines.map((line) => `${line}\n`).join('');
  return { text, secrets: text ? await scanFile(path, text) : [] };
}

function encodingsOf(value: string): string[] {
  return [Buffer.from(value).toString('base64').replace(/=+$/, ''), encodeURIComponent(value.toWellFormed())];
}

/** Overlapping secrets become one, named after the surest. */
function disjoint(secrets: Secret[]): Secret[] {
  const merged: Secret[] = [];
  for (const secret of secrets.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || secret.start >= last.end) merged.push({ ...secret });
    else {
      const { kind, grade } = GRADES.indexOf(secret.grade) < GRADES.indexOf(last.grade) ? secret : last;
      Object.assign(last, { kind, grade, end: Math.max(last.end, secret.end) });
    }
  }
  return merged;
}

/** The marker of a merge conflict stays, so that the conflict is still found. */
function maskLine(line: string, kind: string): string {
  const marker = CONFLICT_MARKER.exec(line)?.[0] ?? '';
  return marker === line ? line : `${marker}[REDACTED:${kind}]`;
}

function mask(text: string, secrets: Secret[]): string {
  let masked = '';
  let offset = 0;
  for (const { kind, start, end } of disjoint(secrets)) {
    masked +=
      text.slice(offset, start) + text.slice(start, end).replace(/[^\r\n]+/g, (line) => maskLine(line, kind));
    offset = end;
  }
  return masked + text.slice(offset);
}

/** A file that is read in part is scanned both as it is read and as it is on disk. */
function oncePerPlace(secrets: AddedSecret[]): AddedSecret[] {
  return [
    ...new Map(secrets.map((one) => [[one.file, one.line, one.kind, one.digest].join(), one])).values(),
  ];
}

function addedSecrets(scanned: ScannedFile[], unread: Set<FileChange>): AddedSecret[] {
  const valuesOf = ({ text, secrets }: Scanned): (Secret & { value: string })[] =>
    disjoint(secrets).map((secret) => ({ ...secret, value: text.slice(secret.start, secret.end) }));
  const old = new Set(scanned.flatMap(({ before }) => valuesOf(before)).map(({ value }) => value));
  return scanned.flatMap(({ file, after }) => {
    let line = 1;
    let counted = 0;
    return valuesOf(after).flatMap(({ kind, grade, start, value }) => {
      line += after.text.slice(counted, start).split('\n').length - 1;
      counted = start;
      if (grade === 'possible' || old.has(value) || (unread.has(file) && grade !== 'certain')) return [];
      const madeUp = kind !== 'private-key' && LOOKS_MADE_UP.test(value);
      // By custom, some env files are committed, with the settings of a developer's own machine.
      const isLocal = LOCAL_DEFAULTS.test(file.path) || /@(localhost|127\.)/.test(value);
      return [
        {
          file: file.path,
          line,
          kind,
          certain:
            (grade === 'certain' || (grade === 'likely' && isSecretBearing(file.path) && !isLocal)) &&
            !madeUp,
          digest: grade === 'certain' ? hashOf(value).slice(0, 6) : undefined,
        },
      ];
    });
  });
}
