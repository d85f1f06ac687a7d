import { unique } from '../../base/collections';
import { addedLines, type FileChange } from '../../change/change';
import { languageOf } from '../../languages/list';
import type { Project } from '../../languages/project';
import { single, type Inquiry, type Snippet } from './inquiry';

const NOT_A_NAME = /^(import|from|const|type|as|com|use|using|require)$/;

/** The declared versions of the runtime and of the packages that the new code uses, from the nearest manifest. */
export function dependenciesOf(file: FileChange, project: Project): Inquiry[] {
  const rules = languageOf(file.path)?.packages;
  const manifest = rules && project.nearest(file.path, rules.manifests);
  if (!rules || !manifest) return [];
  const used = new Set(addedLines(file).flatMap(({ text }) => text.match(/\w{2,}/g) ?? []));
  const spelling = (name: string): string => name.toLowerCase().replaceAll('-', '_');
  const packages = unique(
    file.newLines.flatMap((text) => {
      const name = rules.importedOn.exec(text)?.[1];
      return name && text.match(/\w{2,}/g)?.some((word) => used.has(word) && !NOT_A_NAME.test(word))
        ? spelling(name)
        : [];
    }),
  );
  const declares = (text: string): boolean => {
    const names = spelling(text.replace(/^\s*<PackageReference Include=/, '')).match(/[\w@][\w@./]*/g) ?? [];
    const isUsed = (name: string): boolean =>
      packages.some(
        (one) =>
          one === name || (name.includes('/') && (one.startsWith(`${name}/`) || name.startsWith(`${one}/`))),
      );
    return rules.version.test(text) || names.slice(0, 2).some(isUsed);
  };
  // Maven gives a dependency's name and version on the lines below its group.
  const span = manifest.endsWith('.xml') ? 2 : 0;
  const select: Snippet['select'] = (lines) => ({
    ranges: lines
      .flatMap((text, i) => (declares(text) ? [{ ...single(i + 1), end: i + 1 + span }] : []))
      .slice(0, 15),
  });
  const snippet = { path: manifest, why: 'declares the versions in use', score: 75, select };
  return [{ file, names: [], priority: 0, answer: () => [snippet] }];
}
