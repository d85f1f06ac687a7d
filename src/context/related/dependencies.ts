import { posix } from 'node:path';
import { unique } from '../../base/collections';
import { addedLines, type FileChange } from '../../change/change';
import { isImportLine } from '../code/names';
import { languageOf, type Language } from '../code/syntax';
import { single, type Inquiry } from './inquiry';

const MANIFESTS: Record<Language, string[]> = {
  script: ['package.json'],
  python: ['pyproject.toml', 'requirements.txt', 'setup.py'],
  go: ['go.mod'],
  java: ['pom.xml', 'build.gradle', 'build.gradle.kts'],
};

const RUNTIME_VERSION =
  /^\s*(go \d|"node":|(requires-python|python|python_requires) ?=|<(java\.version|maven\.compiler\.(source|release))>)/;

/** The declared versions of the runtime and of the packages that the new code uses, from the nearest manifest. */
export function dependenciesOf(file: FileChange, paths: Set<string>): Inquiry[] {
  const language = languageOf(file.path);
  const manifest = language && nearest(posix.dirname(file.path), MANIFESTS[language], paths);
  if (!manifest) return [];
  const used = new Set(addedLines(file).flatMap(({ text }) => text.match(/\w{2,}/g) ?? []));
  const imports = file.newLines.filter(
    (text) => isImportLine(text) || (language === 'go' && /^\s*(\w+ )?"[\w./-]+"$/.test(text)),
  );
  const inUse = imports.filter((text) =>
    text.match(/\w{2,}/g)?.some((word) => used.has(word) && !/^(import|from|const|type|as|com)$/.test(word)),
  );
  const packages = unique(inUse.flatMap((text) => packageIn(text, language) ?? []));
  const declares = (text: string): boolean => {
    const names = text.toLowerCase().match(/[\w@][\w@./-]*/g) ?? [];
    return (
      RUNTIME_VERSION.test(text) ||
      names
        .slice(0, 2)
        .some((name) =>
          packages.some(
            (one) =>
              one === name.replaceAll('-', language === 'python' ? '_' : '-') ||
              (name.includes('/') && one.startsWith(`${name}/`)),
          ),
        )
    );
  };
  // Maven gives a dependency's name and version on the lines below its group.
  const span = manifest.endsWith('.xml') ? 2 : 0;
  const select = (lines: string[]): { ranges: ReturnType<typeof single>[] } => ({
    ranges: lines
      .flatMap((text, i) => (declares(text) ? [{ ...single(i + 1), end: i + 1 + span }] : []))
      .slice(0, 15),
  });
  return [
    {
      file,
      names: [],
      priority: 0,
      answer: () => [{ path: manifest, why: 'declares the versions in use', score: 75, select }],
    },
  ];
}

function nearest(folder: string, names: string[], paths: Set<string>): string | undefined {
  const here = names.map((name) => posix.join(folder, name)).find((path) => paths.has(path));
  return here ?? (folder === '.' ? undefined : nearest(posix.dirname(folder), names, paths));
}

function packageIn(importLine: string, language: Language): string | undefined {
  const patterns = {
    script: /['"]((?:@[\w.-]+\/)?\w[\w.-]*)/,
    python: /(?:from|import)\s+(\w+)/,
    go: /"([^"]+)"/,
    java: /import\s+(?:static\s+)?(\w+\.\w+(?:\.[a-z]\w*)?)/,
  };
  return patterns[language].exec(importLine)?.[1]?.toLowerCase();
}
