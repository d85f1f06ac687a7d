import { posix } from 'node:path';
import { heedCancel } from '../base/cancellable';
import { groupBy, minBy, unique } from '../base/collections';
import { addedLines, lostFiles } from '../change/change';
import { isMinified, isSampleCode } from '../change/file-kinds';
import { isImportLine, moduleName } from '../context/code/names';
import { withSyntax } from '../context/code/syntax';
import type { Context } from '../context/gather';
import type { Destination, Wanted } from '../languages/language';
import { languageOf } from '../languages/list';
import { linesOf, type SyntaxNode } from '../languages/nodes';
import { Project } from '../languages/project';
import type { Detector, LocalClaim } from './detector';
import { isGuarded } from './drift/uses';

interface Import extends Wanted {
  path: string;
  line: number;
}

/** What a build writes. */
const BUILT = /(^|[/._-])(dist|build|out|target|gen|generated|node_modules|vendor|version)([/._-]|$)/i;
/** A line of an import that began above it, or of one that is no statement of its own. */
const MAY_IMPORT = /^[\s\w$,{}():*"./-]+;?$|\b(import|require\w*|mod)\b|\bfrom\s*['"]/;
const MAX_FILES = 200;

/** New imports of a file or a name that is not there, and old ones of a file that the change takes away. */
export const brokenImport: Detector = async (context) => {
  const { change } = context;
  const project = await Project.of(change.head);
  const claims: LocalClaim[] = [];
  const files = change.files.filter(
    ({ path, newLines }) => languageOf(path)?.imports && !isSampleCode(path) && !isMinified(path, newLines),
  );
  for (const file of files.slice(0, MAX_FILES)) {
    await heedCancel();
    const added = new Set(
      addedLines(file).flatMap(({ line, text }) => (isImportLine(text) || MAY_IMPORT.test(text) ? line : [])),
    );
    // A move changes what the same words mean.
    const hasMoved = posix.dirname(file.oldPath) !== posix.dirname(file.path);
    const imports = added.size > 0 ? await importsIn(file.path, file.newLines.join('\n')) : [];
    const fresh = imports.filter(({ line }) => added.has(line));
    const old = hasMoved || fresh.length === 0 ? [] : await importsIn(file.oldPath, file.oldLines.join('\n'));
    const isNew = ({ source, imported }: Import): boolean =>
      !old.some((one) => one.source === source && one.imported === imported);
    for (const one of fresh.filter(isNew))
      claims.push(
        ...(await claimsAbout(
          one,
          context,
          project,
          old.some(({ source }) => source === one.source),
        )),
      );
  }
  claims.push(...(await strandedImports(context, project)));
  return [...new Map(claims.map((claim) => [`${claim.place.file} ${claim.title}`, claim])).values()];
};

async function importsIn(path: string, text: string): Promise<Import[]> {
  const imports = await withSyntax(path, text, (root, language) =>
    (language.imports?.of(root) ?? []).flatMap(({ source, imported, node }) =>
      isGuarded(node, text) || isOptional(node)
        ? []
        : [{ source, imported, path, line: linesOf(node).start }],
    ),
  );
  return imports ?? [];
}

/** The code is ready for it to be missing. */
function isOptional({ parent }: SyntaxNode): boolean {
  return (
    parent !== null &&
    ((/^(try_statement|begin|if|if_modifier|rescue_modifier|preproc_(el)?if\w*)$/.test(parent.type) &&
      !/^#ifndef/.test(parent.text.slice(0, 7))) ||
      isOptional(parent))
  );
}

function present({ paths }: Destination, project: Project): string[] {
  return unique(paths).filter((path) =>
    path.endsWith('/')
      ? path === './' || [...project.paths].some((one) => one.startsWith(path))
      : project.paths.has(path),
  );
}

async function claimsAbout(
  one: Import,
  context: Context,
  project: Project,
  wasImported: boolean,
): Promise<LocalClaim[]> {
  const { path, source, imported } = one;
  const rules = languageOf(path)?.imports;
  const destination = await rules?.destinationOf(one, path, project);
  const [wanted] = destination?.paths ?? [];
  if (!rules || !destination || !wanted) return [];
  const found = present(destination, project);
  if (found.length > 0) {
    if (!imported || !rules.lacks) return [];
    for (const file of found) if (!(await rules.lacks(imported, file, project))) return [];
    const what = imported === 'default' ? 'default export' : `\`${imported}\``;
    const title = `${found[0]} has no ${what} to import`;
    // In a package, it may name a module.
    const asModule = posix.join(found[0] ?? '', '..', imported + posix.extname(path));
    return (await context.mayBeUnseen([asModule])) ? [] : [claim(one, title, destination.isSure)];
  }
  if (wasImported || (await context.mayBeUnseen(destination.paths)) || BUILT.test(source)) return [];
  const similar = similarTo(wanted, project);
  const hasFolder = project.filesIn(posix.dirname(wanted)).length > 0;
  if (!destination.isSure && !similar) return [];
  const title = `The import of \`${source.replace(/^mod /, '')}\` leads to no file${similar ? `, though there is ${posix.basename(similar)}` : ''}`;
  return [claim(one, title, destination.isSure && (hasFolder || similar !== undefined))];
}

/** A file beside the wanted one whose name differs by a slip: in case, or by a letter or two at one place. */
function similarTo(wanted: string, project: Project): string | undefined {
  const stemOf = (path: string): string => posix.parse(path).name.toLowerCase();
  const slip = (path: string): number => {
    const [a, b] = [stemOf(wanted), stemOf(path)];
    let [front, back] = [0, 0];
    while (front < Math.min(a.length, b.length) && a[front] === b[front]) front++;
    while (front + back < Math.min(a.length, b.length) && a.at(-1 - back) === b.at(-1 - back)) back++;
    return front + back < 3 ? Infinity : Math.max(a.length, b.length) - front - back;
  };
  const peers = project
    .filesIn(posix.dirname(wanted))
    .filter((path) => stemOf(path) !== posix.parse(wanted).name);
  const nearest = minBy(peers, slip);
  return nearest && slip(nearest) <= 2 ? nearest : undefined;
}

/** Where imports tie uses to definitions, the check for drift reports these. */
async function strandedImports({ change }: Context, project: Project): Promise<LocalClaim[]> {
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
    for (const one of await importsIn(path, (await change.head.read(path)) ?? '')) {
      const destination = await languageOf(path)?.imports?.destinationOf(one, path, project);
      const file = destination && lost.find(({ oldPath }) => destination.paths.includes(oldPath));
      if (!file || present(destination, project).length > 0) continue;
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
