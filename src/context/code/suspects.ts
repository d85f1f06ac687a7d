import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { removedLines, type FileChange } from '../../change/change';
import { isTest } from '../../change/file-kinds';
import { languageOf } from '../../languages/list';
import { enclosing, named, type Definition } from './definition';
import type { Structure } from './map-code';
import { isConstructor, isSearchable, moduleName, nameInUse, ownerName } from './names';

/** A name whose users the change may have broken. */
export interface Suspect {
  file: FileChange;
  what: 'removed' | 'renamed' | 'reshaped' | 'unexported';
  /** The word that its users write. */
  name: string;
  /** The type through which it is reached. Empty at the top level, and for a constructor. */
  owner: string;
  before: Pick<Definition, 'line' | 'parameters'> & Partial<Definition>;
  after?: Definition;
}

/** Where a file is a module, its importers break when it goes. */
export function isLostModule({ status, oldPath }: FileChange): boolean {
  return (
    (status === 'deleted' || status === 'renamed') &&
    languageOf(oldPath)?.modules?.isModule?.(oldPath) === true
  );
}

export function suspectsOf(files: FileChange[], { symbols, outlinesOf }: Structure): Suspect[] {
  const isProducer = (file: FileChange): boolean =>
    languageOf(file.oldPath) !== undefined && !isTest(file.oldPath) && !isLostModule(file);
  const defined = symbols.flatMap(({ file, what, before, after }): Suspect[] => {
    if (!before || before.local || !isProducer(file)) return [];
    const { hasBareConstants, listedExports } = languageOf(file.oldPath)?.modules ?? {};
    const outlines = outlinesOf(file);
    // The members of something that is gone are reported with it.
    if (named(outlines.before, before.owner).length > 0 && named(outlines.after, before.owner).length === 0)
      return [];
    const isBareConstant =
      hasBareConstants &&
      before.kind === 'member' &&
      !enclosing(outlines.before, before.line).some(({ kind }) => kind === 'type');
    const isTopLevel = isConstructor(before) || before.owner === 'exports' || isBareConstant;
    const suspect = {
      file,
      name: nameInUse(before),
      owner: isTopLevel ? '' : ownerName(before.owner),
      before,
      after,
    };
    if (what === 'removed' || what === 'renamed') return isConstructor(before) ? [] : [{ ...suspect, what }];
    if (before.exported && !after.exported && !before.owner && listedExports)
      return [{ ...suspect, what: 'unexported' }];
    const shapeOf = ({ parameters }: Definition): string => JSON.stringify(parameters);
    return what === 'reshaped' && shapeOf(before) !== shapeOf(after) ? [{ ...suspect, what }] : [];
  });
  const known = new Set(defined.map(({ file, name }) => `${name} ${file.path}`));
  const delisted = files
    .filter(isProducer)
    .flatMap(delistedExports)
    .filter(({ file, name }) => !known.has(`${name} ${file.path}`));
  return [...defined, ...delisted];
}

function delistedExports(file: FileChange): Suspect[] {
  const listedExports = languageOf(file.path)?.modules?.listedExports;
  if (!listedExports) return [];
  const kept = new Set(listedExports(file.newLines.join('\n')));
  const removedWords = removedLines(file).flatMap(({ line, text }) =>
    (text.match(/[\w$]+/g) ?? []).map((word) => ({ word, line })),
  );
  const removedAt = groupBy(removedWords, ({ word }) => word);
  return listedExports(file.oldLines.join('\n')).flatMap((name): Suspect[] => {
    if (name === 'default' || kept.has(name)) return [];
    const line = removedAt.get(name)?.[0]?.line;
    return line ? [{ file, what: 'unexported', name, owner: '', before: { line } }] : [];
  });
}

/** The word that finds a suspect's users. An everyday name is found through its type, module or package. */
export function searchWord({ name, owner, file: { oldPath } }: Suspect): string {
  if (isSearchable(name)) return name;
  return (
    owner ||
    (languageOf(oldPath)?.modules?.isFolderPackage
      ? posix.basename(posix.dirname(oldPath))
      : moduleName(oldPath))
  );
}
