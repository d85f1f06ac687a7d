import { flatMapInSteps, heedCancel } from '../base/cancellable';
import { groupBy, minBy, unique } from '../base/collections';
import { formatPlace, type Place } from '../base/place';
import { splitLines, squash } from '../base/text';
import { isMinified, isTest } from '../change/file-kinds';
import { membersOf, type Definition } from '../context/code/definition';
import { languageOf } from '../languages/list';
import type { Context } from '../context/gather';
import type { Detector, LocalClaim } from './detector';

/** A list of names, an enum or a dimension. */
interface Shape {
  name: string;
  place: Place;
  /** Two shapes are the same when these are: the members, or a dimension's name and number. */
  parts: string[];
}

const MIN_MEMBERS = 3;
const MAX_FILES_READ = 20;
/** Each is sought in the whole repository. A change with more than this is generated. */
const MAX_SHAPES = 200;
/** A longer line is data, and would be read again for each name on it. */
const MAX_HEADER_LENGTH = 5000;
const STRING = /(["'])([\w][\w .:/-]*)\1/g;
const LIST_OF_STRINGS =
  /^(\(|\|?|[\w.<>[\](&]*(\[|\{|\b(of|asList)\())§([,|]§)+[,)\]}]*(asconst|\.freeze)?\)?;?$/;
const DIMENSION =
  /(^|_)(dims?|dimensions?)$|^(n|num)_(features|columns|cols|channels|classes|fields|actions)$|(vector|embedding|feature|record|row|header|obs|state|column|field)_(size|len|length|width|count)$/;
/** These state a shape on their own on purpose, or cannot import it. */
const STANDS_ALONE =
  /(^|\/)(migrations?|versions|examples?|samples?|docs?|vendor|third_party|generated|dist|locales?|i18n)\/|\.d\.ts$|\.pyi$|[._](pb2?|gen|generated)\./;

export const duplicateShapeConstants: Detector = async (context) => {
  const { change, code } = context;
  const shapes = await flatMapInSteps(
    groupBy(code.symbols, ({ file }) => file),
    ([file, symbols]) =>
      (canShare(file.path) ? symbols : []).flatMap(({ what, after }) =>
        what === 'added' ? (shapeOf(after, file.path, file.newLines, code.outlinesOf(file).after) ?? []) : [],
      ),
  );
  if (shapes.length === 0) return [];
  const moved = code.symbols.flatMap(({ what, file, before }) =>
    what === 'removed' ? (shapeOf(before, file.path, file.oldLines, code.outlinesOf(file).before) ?? []) : [],
  );
  const movedByParts = groupBy(moved, sortedParts);
  const fresh = shapes
    .filter((shape) => !movedByParts.get(sortedParts(shape))?.some((one) => isSame(one, shape)))
    .slice(0, MAX_SHAPES);
  if (fresh.length === 0) return [];

  const matches = await change.head.search(unique(fresh.map(rarestPart)), { wholeWord: true });
  const byPath = [...groupBy(matches, ({ path }) => path)].filter(([path]) => canShare(path));
  const claims: LocalClaim[] = [];
  const reported = new Set<string>();
  for (const shape of fresh) {
    await heedCancel();
    const rarest = rarestPart(shape);
    if (reported.has(formatPlace(shape.place))) continue;
    const paths = byPath
      .filter(([path]) => path !== shape.place.file && languageOf(path) === languageOf(shape.place.file))
      .filter(([, found]) => found.some(({ text }) => text.includes(rarest)))
      .map(([path]) => path);
    const twin = await twinOf(shape, paths.slice(0, MAX_FILES_READ), context);
    if (!twin) continue;
    reported.add(formatPlace(twin.place));
    claims.push({
      // Whether the same data passes through both is beyond a local check.
      strength: 'lead',
      lens: 'bugs',
      severity: 'Nit',
      category: 'contract',
      antiPattern: 'duplicate-shape-constants',
      title: `\`${shape.name}\` repeats \`${twin.name}\` of ${twin.place.file}`,
      rationale: `The same values are defined at ${formatPlace(twin.place)}. Nothing keeps the two in step, so an edit to one would make the other misread any data that they share.`,
      fix: 'Keep one definition and import it in both places.',
      place: shape.place,
      related: [twin.place],
    });
  }
  return claims;
};

function canShare(path: string): boolean {
  return languageOf(path) !== undefined && !isTest(path) && !isMinified(path) && !STANDS_ALONE.test(path);
}

async function twinOf(shape: Shape, paths: string[], { change, code }: Context): Promise<Shape | undefined> {
  for (const path of paths) {
    const text = (await change.head.read(path)) ?? '';
    if (!shape.parts.every((part) => text.includes(part)) || /DO NOT EDIT|@generated/.test(text)) continue;
    const lines = splitLines(text);
    const outline = await code.outlineAt(path);
    const twin = outline
      .flatMap((definition) => shapeOf(definition, path, lines, outline) ?? [])
      .find((other) => isSame(shape, other));
    if (twin) return twin;
  }
  return undefined;
}

function shapeOf(
  definition: Definition,
  file: string,
  lines: string[],
  outline: Definition[],
): Shape | undefined {
  const { name, kind, local, line, end } = definition;
  if (local || kind === 'function' || name.startsWith('__')) return undefined;
  const place = { file, start: line, end };
  const header = lines[line - 1] ?? '';
  if (header.length > MAX_HEADER_LENGTH) return undefined;
  if (kind === 'type' && /\benum\s|\(.*Enum\)/.test(header)) {
    const members = membersOf(outline, definition).filter((one) => one.kind === 'member');
    return members.length >= MIN_MEMBERS ? { name, place, parts: members.map((one) => one.name) } : undefined;
  }
  if (
    !/^[^=]*=/
      .exec(header)?.[0]
      .split(/[^\w$]+/)
      .includes(name)
  )
    return undefined;
  const statement = lines
    .slice(line - 1, end)
    .map((text) => text.replace(/(^|\s)(\/\/|#).*/, ''))
    .join('\n');
  const value = statement.slice(statement.indexOf('=') + 1);
  const size = /^\s*(\d+);?\s*$/.exec(value)?.[1];
  if (size && DIMENSION.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()))
    return { name, place, parts: [name, size] };
  const parts = [...value.matchAll(STRING)].map(([, , part = '']) => part);
  const isList = parts.length >= MIN_MEMBERS && LIST_OF_STRINGS.test(squash(value.replace(STRING, '§')));
  return isList ? { name, place, parts } : undefined;
}

/** Under one name, another order is still a copy, and the more dangerous for it. */
function isSame(a: Shape, b: Shape): boolean {
  const key = ({ parts }: Shape): string => (a.name === b.name ? parts.toSorted() : parts).join('\n');
  return key(a) === key(b);
}

function sortedParts({ parts }: Shape): string {
  return parts.toSorted().join('\n');
}

function rarestPart({ parts, name }: Shape): string {
  return (
    minBy(
      parts.filter((part) => /\w$/.test(part)),
      (part) => -part.length,
    ) ?? name
  );
}
