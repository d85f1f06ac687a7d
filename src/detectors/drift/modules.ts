import { posix } from 'node:path';
import { languageOf } from '../../context/code/syntax';
import type { Tree } from '../../change/tree';

/** How firmly a use is tied to a definition. */
export type Certainty = 'sure' | 'likely' | undefined;

/** Whether an import, as written in `importer`, names one given file. In Go and Java, that file's package. */
export type Resolver = (source: string, importer: string) => Certainty;

const SCRIPT_ENDINGS = [
  '.ts',
  '.tsx',
  '.d.ts',
  '.js',
  '.jsx',
  '.mjs',
  '.cjs',
  '.mts',
  '.cts',
  '.json',
  '.vue',
];

export async function resolverFor(target: string, head: Tree, paths: Set<string>): Promise<Resolver> {
  const language = languageOf(target);
  if (language === 'script') return (source, importer) => resolveScript(source, importer, target, paths);
  if (language === 'python') return (source, importer) => resolvePython(source, importer, target, paths);
  const folder = posix.dirname(target);
  if (language === 'java')
    return (source) => (`/${folder}`.endsWith(`/${source.replaceAll('.', '/')}`) ? 'sure' : undefined);
  const manifest = nearest(target, ['go.mod'], paths);
  const module = manifest && /^module\s+(\S+)/m.exec((await head.read(manifest)) ?? '')?.[1];
  if (!module) return (source) => (source.endsWith(`/${folder}`) ? 'likely' : undefined);
  const importPath = posix.join(module, posix.relative(`/${posix.dirname(manifest)}`, `/${folder}`));
  return (source) => (source === importPath ? 'sure' : undefined);
}

/** The closest file of one of these names, in the path's folder or above. */
export function nearest(path: string, names: string[], paths: Set<string>): string | undefined {
  const folder = posix.dirname(path);
  const found = names.map((name) => posix.join(folder, name)).find((one) => paths.has(one));
  return found ?? (folder === '.' ? undefined : nearest(folder, names, paths));
}

function resolveScript(source: string, importer: string, target: string, paths: Set<string>): Certainty {
  const filesFor = (base: string): string[] => [
    base,
    ...SCRIPT_ENDINGS.flatMap((ending) => [
      base.replace(/\.[cm]?jsx?$/, '') + ending,
      posix.join(base, `index${ending}`),
    ]),
  ];
  if (!source.startsWith('.')) {
    // Path aliases are set in build files, which are not read.
    const aliased = /^(?:[@~#]\/|src\/)(.+)/.exec(source)?.[1];
    const matches = (path: string): boolean =>
      filesFor(`/${aliased}`).some((one) => `/${path}`.endsWith(one));
    return aliased && matches(target) && ![...paths].some((path) => path !== target && matches(path))
      ? 'likely'
      : undefined;
  }
  const files = filesFor(posix.join(posix.dirname(importer), source));
  if (!files.includes(target)) return undefined;
  if (files[0] === target && paths.has(target)) return 'sure';
  return files.some((file) => file !== target && paths.has(file)) ? undefined : 'sure';
}

function resolvePython(source: string, importer: string, target: string, paths: Set<string>): Certainty {
  const stem = target.replace(/(\/__init__)?\.py$/, '');
  if ([`${stem}.py`, `${stem}/__init__.py`, `${stem}.pyx`].some((file) => file !== target && paths.has(file)))
    return undefined;
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(source) ?? [];
  const module = dotted.replaceAll('.', '/');
  if (dots)
    return posix.join(importer, '../'.repeat(dots.length), module || '.') === stem ? 'sure' : undefined;
  if (!`/${stem}`.endsWith(`/${module}`)) return undefined;
  // The folder that would have to be on the import path. A package is not, and the importer's own comes first.
  const root = stem.slice(0, -module.length);
  const isTwin = (path: string): boolean =>
    path !== target && [`/${module}.py`, `/${module}/__init__.py`].some((end) => `/${path}`.endsWith(end));
  if (paths.has(`${root}__init__.py`)) return undefined;
  if ([...paths].some(isTwin))
    return paths.has(target) && posix.join(importer, '..', module) === stem ? 'likely' : undefined;
  // A bare name whose file is gone may now be an installed or standard module.
  if (!paths.has(target) && !module.includes('/')) return 'likely';
  return importer.startsWith(root) || /(^|\/)src\/$/.test(root) ? 'sure' : 'likely';
}
