import { groupBy } from '../base/collections';
import { addedLines, type FileChange } from '../change/change';
import { isProse, isSource, isTest } from '../change/file-kinds';
import type { CodeMap } from './code/code-map';
import { isImportLine, isSearchable, moduleName } from './code/names';

/** The changed files as a person should read them: what is defined before what uses it, then settings, tests and docs. */
export function readingOrder(files: FileChange[], { symbols }: CodeMap): string[] {
  const kindOf = ({ path }: FileChange): number =>
    isProse(path) ? 3 : isTest(path) ? 2 : isSource(path) ? 0 : 1;
  const code = new Set(files.filter((file) => kindOf(file) === 0));
  const defined = symbols.flatMap(({ file, after }) =>
    after?.exported && code.has(file) && isSearchable(after.name) ? [{ name: after.name, file }] : [],
  );
  const byName = groupBy(defined, ({ name }) => name);
  const byModule = groupBy([...code], ({ path }) => moduleName(path));
  const wordsIn = (lines: string[]): string[] => [...new Set(lines.join('\n').match(/[\w-]+/g))];
  // A name that two files share says nothing.
  const only = <T>(found: T[] = []): T[] => (found.length === 1 ? found : []);

  const seen = new Set<FileChange>();
  const ordered: FileChange[] = [];
  const visit = (file: FileChange): void => {
    if (seen.has(file)) return;
    seen.add(file);
    for (const word of wordsIn(file.newLines.filter(isImportLine))) only(byModule.get(word)).forEach(visit);
    for (const word of wordsIn(addedLines(file).map(({ text }) => text)))
      for (const definition of only(byName.get(word))) visit(definition.file);
    ordered.push(file);
  };
  code.forEach(visit);
  const others = files.filter((file) => !code.has(file)).sort((a, b) => kindOf(a) - kindOf(b));
  return [...ordered, ...others].map(({ path }) => path);
}
