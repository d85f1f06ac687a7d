import { posix } from 'node:path';
import { heedCancel } from '../base/cancellable';
import { groupBy, unique } from '../base/collections';
import { addedLines, lostFiles, type FileChange } from '../change/change';
import { isMinified, isSampleCode, isTest } from '../change/file-kinds';
import { isImportLine, moduleName } from '../context/code/names';
import { withSyntax } from '../context/code/syntax';
import type { Context } from '../context/gather';
import { languageOf } from '../languages/list';
import { Project } from '../languages/project';
import type { Detector, LocalClaim } from './detector';
import { present, similarTo } from './imports/files';
import { neededImports, type Import } from './imports/read';

/** What a build writes. */
const BUILT = /(^|[/._-])(dist|build|out|target|gen|generated|node_modules|vendor|version)([/._-]|$)/i;
/** A line of an import that began above it, or of one that is no statement of its own. */
const MAY_IMPORT = /^[\s\w$,{}():*"./-]+;?\s*($|#|\/\/)|\b(import|require\w*|mod)\b|\bfrom\s*['"]/;
const MAX_FILES = 200;

/** New imports of a file or a name that is not there, and old ones of a file that the change takes away. */
export const brokenImport: Detector = async (context) => {
  const { change } = context;
  const project = await Project.of(change.head);
  const claims: LocalClaim[] = [];
  const files = unique([...change.files, ...lostFiles(change)]).filter(
    ({ path, status, newLines }) =>
      status !== 'deleted' && languageOf(path)?.imports && !isSampleCode(path) && !isMinified(path, newLines),
  );
  for (const file of files.slice(0, MAX_FILES)) {
    await heedCancel();
    for (const one of await newImports(file, project))
      claims.push(...(await claimsAbout(one, context, project)));
  }
  claims.push(...(await strandedImports(context, project)));
  return [...new Map(claims.map((claim) => [`${claim.place.file} ${claim.title}`, claim])).values()];
};

interface NewImport extends Import {
  /** The file imported other names from there before. */
  isOldSource: boolean;
}

async function newImports(file: FileChange, project: Project): Promise<NewImport[]> {
  const added = addedLines(file).filter(
    ({ text }) => isImportLine(text) || MAY_IMPORT.test(text.slice(0, 300)),
  );
  // A move changes what the same words mean.
  const hasMoved = posix.dirname(file.oldPath) !== posix.dirname(file.path);
  if (added.length === 0 && !hasMoved) return [];
  const text = file.hunks.length > 0 ? file.newLines.join('\n') : ((await project.read(file.path)) ?? '');
  const imports = await neededImports(file.path, text);
  const old =
    hasMoved || imports.length === 0 ? [] : await neededImports(file.oldPath, file.oldLines.join('\n'));
  const oldBySource = groupBy(old, ({ source }) => source);
  const addedAt = new Set(added.map(({ line }) => line));
  // A mock may offer more than its module.
  const isMocking = isTest(file.path) && /\.mock\(/.test(text);
  return imports.flatMap((one) => {
    const before = oldBySource.get(one.source);
    if (before?.some(({ imported }) => imported === one.imported)) return [];
    const line = addedAt.has(one.line)
      ? one.line
      : (added.find((row) => row.text.includes(one.source))?.line ?? one.line);
    return [
      { ...one, line, imported: isMocking ? undefined : one.imported, isOldSource: before !== undefined },
    ];
  });
}

async function claimsAbout(one: NewImport, context: Context, project: Project): Promise<LocalClaim[]> {
  const { path, source, imported } = one;
  const rules = languageOf(path)?.imports;
  const destination = await rules?.destinationOf(one, path, project);
  const [wanted] = destination?.paths ?? [];
  if (!rules || !destination || !wanted) return [];
  const lacksIt = async (file: string): Promise<boolean> =>
    Boolean(imported && (await rules.lacks?.(imported, file, project, withSyntax)));

  const found = present(destination, project);
  const [first] = found;
  if (first) {
    for (const file of found) if (!(await lacksIt(file))) return [];
    // In a package, it may name a module.
    const module = posix.join(first, '..', imported ?? '');
    if (await context.mayBeUnseen([module + posix.extname(path), `${module}/file`])) return [];
    const what = imported === 'default' ? 'default export' : `\`${imported}\``;
    return [claim(one, `${first} has no ${what} to import`, destination.isSure && !one.isKey)];
  }
  const similar = similarTo(wanted, project);
  const isSlip = similar !== undefined && (destination.isSure || !(await lacksIt(similar)));
  const mayComeFromElsewhere = !destination.isSure || BUILT.test(source);
  if (one.isOldSource || (mayComeFromElsewhere && !isSlip)) return [];
  if (await context.mayBeUnseen(destination.paths)) return [];
  const hint = similar ? `, though there is ${posix.basename(similar)}` : '';
  const title = `The import of \`${source.replace(/^mod /, '')}\` leads to no file${hint}`;
  return [claim(one, title, destination.isSure && project.hasFolder(posix.dirname(wanted)))];
}

/** Where imports tie uses to definitions, the check for drift reports these. */
async function strandedImports({ change, mayBeUnseen }: Context, project: Project): Promise<LocalClaim[]> {
  const lost = lostFiles(change).filter(
    ({ oldPath }) => languageOf(oldPath)?.imports && !languageOf(oldPath)?.modules,
  );
  const names = unique(lost.map(({ oldPath }) => moduleName(oldPath))).filter((name) =>
    /^\w(.*\w)?$/.test(name),
  );
  const matches =
    names.length > 0 ? await change.head.search(names.slice(0, MAX_FILES), { wholeWord: true }) : [];
  const users = groupBy(
    matches.filter(({ text }) => isImportLine(text) || /\b(mod|require\w*)\b/.test(text)),
    ({ path }) => path,
  );
  const claims: LocalClaim[] = [];
  for (const path of [...users.keys()].filter((one) => !isSampleCode(one)).slice(0, MAX_FILES))
    for (const one of await neededImports(path, (await change.head.read(path)) ?? '')) {
      const destination = await languageOf(path)?.imports?.destinationOf(one, path, project);
      const file = destination && lost.find(({ oldPath }) => destination.paths.includes(oldPath));
      if (!file || present(destination, project).length > 0 || (await mayBeUnseen([file.oldPath]))) continue;
      const title = `\`${file.oldPath}\` is ${file.status === 'deleted' ? 'deleted' : 'moved'}, but ${path} still imports it`;
      const made = claim(one, title, destination.isSure);
      const cause = {
        place: { file: file.path, start: 1, end: 1 },
        side: 'old' as const,
        related: [made.place],
      };
      claims.push(file.status === 'deleted' ? { ...made, ...cause } : made);
    }
  return claims;
}

function claim({ path, line }: Import, title: string, isCertain: boolean): LocalClaim {
  return {
    strength: isCertain ? 'certain' : 'lead',
    lens: 'bugs',
    severity: 'Block',
    category: 'contract',
    antiPattern: 'producer-consumer-drift',
    title,
    rationale: `${title}, so ${path} ${isCertain ? 'will' : 'is likely to'} fail to build or run.`,
    fix: 'Correct the import, or add what it names. If that is on your disk, it may not be staged or committed.',
    place: { file: path, start: line, end: line },
  };
}
