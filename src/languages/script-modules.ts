import { posix } from 'node:path';
import { memoized, remember } from '../base/collections';
import { foldersAbove } from '../base/locations';
import { escaped, holdsWord } from '../base/text';
import type { Certainty, Destination, Import, ImportRules, ModuleRules, Parse, Wanted } from './language';
import { childrenOf, fieldOf, nodesOfType, wholeImport, type SyntaxNode } from './nodes';
import type { Project } from './project';

// How TypeScript and JavaScript files import each other.

const ENDINGS = '.ts .tsx .d.ts .js .jsx .mjs .cjs .mts .cts .json .vue .svelte'.split(' ');
const COMMON_JS = /\bmodule\.exports\b|^[ \t]*exports\./m;
const OPEN_ENDED =
  /^[ \t]*export\s*(type\s*)?\*(?!\s*as\b)|^[ \t]*export\s*=|^[ \t]*export\s+(const|let|var)\s*[{[]/m;
const OPEN_ENDED_COMMON_JS =
  /exports\s*\[|[(,]\s*(module\.)?exports\s*[,)]|exports\s*=\s*(?!\{|\s)|^[ \t]*\.\.\.|[{,] ?\.\.\./m;
/** Frameworks generate `./$types` and `./+types`, and a template has placeholders. */
const FILLED_IN_LATER = /\/[$+]types\b|\{[{%]|<%|\$\{/;

export const scriptImports: ImportRules = {
  of: (root) =>
    nodesOfType(root, [
      'import_statement',
      'export_statement',
      'variable_declarator',
      'call_expression',
    ]).flatMap(importsOf),
  destinationOf,
  lacks,
};

export const scriptModules: ModuleRules = {
  resolverFor:
    (target, { paths }) =>
    (source, importer) =>
      resolve(source, importer, target, paths),
  isModule: (path) => !path.endsWith('.d.ts'),
  stillOffers: (name, { text, roles }) =>
    COMMON_JS.test(text) ? OPEN_ENDED_COMMON_JS.test(text) || roles.length > 0 : exportsIt(name, text),
  listedExports,
};

async function lacks(name: string, path: string, project: Project, parse: Parse): Promise<boolean> {
  const text = /\.[cm]?[jt]sx?$/.test(path) ? await project.read(path) : undefined;
  if (!text || (/@(typedef|callback)\b/.test(text) && holdsWord(text, name))) return false;
  const code = await remember(knownCode(project), path, () =>
    parse(path, text, (root) => codeOf(root, text)),
  );
  if (code === undefined) return false;
  if (!/^export\b/m.test(code))
    return (
      COMMON_JS.test(code) && name !== 'default' && !OPEN_ENDED_COMMON_JS.test(code) && !holdsWord(code, name)
    );
  if (/^[ \t]*declare module\b/m.test(code) || exportsIt(name, code)) return false;
  // Declarations may describe CommonJS, whose whole is the default, and they export what they do not mark.
  const isDeclarations = /\.d\.[cm]?ts$/.test(path);
  if (name === 'default') return !isDeclarations && !/\bexport\s+default\b/.test(code);
  if (await isAddedElsewhere(name, path, project)) return false;
  // It may be one of several in a statement, or stand in a form that is not known here.
  const declared = String.raw`^(async |declare )*(function\*?|const|let|class|type|interface|enum) ${escaped(name)}\b`;
  return !holdsWord(code, name) || (!isDeclarations && new RegExp(declared, 'm').test(code));
}

const knownCode = memoized<Project, Map<string, Promise<string | undefined>>>(() => new Map());

/** Without comments and templates, whose lines may look like exports. */
function codeOf(root: SyntaxNode, text: string): string {
  let code = '';
  let from = 0;
  for (const { startIndex, endIndex } of nodesOfType(root, ['comment', 'template_string'])) {
    if (startIndex < from) continue;
    code += text.slice(from, startIndex);
    from = endIndex;
  }
  return code + text.slice(from);
}

const augmentations = memoized((project: Project) => project.search(['declare module ']));

/** Any file may add names to a module, with `declare module`. */
async function isAddedElsewhere(name: string, module: string, project: Project): Promise<boolean> {
  const stem = posix.basename(module.replace(/(\/index)?(\.d)?\.\w+$/, ''));
  for (const { path, text } of await augmentations(project)) {
    const mayNameIt = holdsWord(text, stem) || /['"][./]+['"]/.test(text);
    if (mayNameIt && holdsWord((await project.read(path)) ?? '', name)) return true;
  }
  return false;
}

function exportsIt(name: string, text: string): boolean {
  const declared = String.raw`\bexport\s+(?!default)([a-z*]+\s+)+\*?${escaped(name)}(?![\w$])`;
  return OPEN_ENDED.test(text) || listedExports(text).includes(name) || new RegExp(declared).test(text);
}

function listedExports(text: string): string[] {
  return [...text.matchAll(/(?:^|[;}])[ \t]*export\s*(?:type\s*)?\{([^}]*)\}/gm)].flatMap(
    ([, list = '']) => list.replace(/\/\/.*|\/\*[^]*?\*\//g, '').match(/[\w$]+(?=\s*(,|$))/g) ?? [],
  );
}

function importsOf(statement: SyntaxNode): Import[] {
  if (statement.type === 'variable_declarator') return requires(statement);
  if (statement.type === 'call_expression')
    return /^(require|import)$/.test(statement.firstChild?.text.slice(0, 8) ?? '')
      ? wholeImport(statement, /^\w+\(\s*['"]([^'"]+)['"]\s*\)$/)
      : [];
  const source = fieldOf(statement, 'source')?.text.slice(1, -1);
  if (!source) return [];
  // A plugin decides what these offer.
  if (/[?#]|\.worker\b/.test(source.slice(1)) || nodesOfType(statement, ['import_attribute']).length > 0)
    return [{ local: '', source, node: statement }];
  const named = nodesOfType(statement, ['import_specifier', 'export_specifier']).map((node) => {
    const imported = fieldOf(node, 'name')?.text ?? '';
    return { local: fieldOf(node, 'alias')?.text ?? imported, source, imported, node };
  });
  const others = nodesOfType(statement, ['import_clause'])
    .flatMap(childrenOf)
    .flatMap((node): Import[] => {
      if (node.type === 'identifier') return [{ local: node.text, source, imported: 'default', node }];
      return node.type === 'namespace_import' ? [{ local: node.lastChild?.text ?? '', source, node }] : [];
    });
  const all = [...named, ...others];
  return all.length > 0 ? all : [{ local: '', source, node: statement }];
}

function requires(declarator: SyntaxNode): Import[] {
  const value = fieldOf(declarator, 'value')?.text ?? '';
  const [, source, member] = /^require\(['"]([^'"]+)['"]\)(?:\.(\w+))?$/.exec(value) ?? [];
  const target = fieldOf(declarator, 'name');
  if (!source || !target) return [];
  if (target.type === 'identifier')
    return [{ local: target.text, source, imported: member, isKey: true, node: declarator }];
  return childrenOf(member ? null : target).flatMap((node) => {
    const [, imported, local = imported] = /^([\w$]+)(?:\s*:\s*([\w$]+))?$/.exec(node.text) ?? [];
    return local ? [{ local, source, imported, isKey: true, node }] : [];
  });
}

function filesFor(base: string): string[] {
  const stem = base.replace(/\.[cm]?jsx?$/, '');
  return [base, ...ENDINGS.flatMap((ending) => [stem + ending, posix.join(base, `index${ending}`)])];
}

async function destinationOf(
  { source }: Wanted,
  importer: string,
  project: Project,
): Promise<Destination | undefined> {
  const [, alias, path] = /^([@~]\/)?([^?#]*)/.exec(source) ?? [];
  if (!path || !(alias || /^\.\.?(\/|$)/.test(path)) || FILLED_IN_LATER.test(path)) return undefined;
  // An alias most often stands for `src`.
  const from = alias
    ? posix.join(project.nearest(importer, /^package\.json$/) ?? '', '../src')
    : posix.dirname(importer);
  const base = posix.join(from, path).replace(/\/$/, '');
  // A bundler may know more endings, such as `.ios.js`, `.coffee` and `@2x.png`.
  const isVariant = (other: string): boolean =>
    other.replace(/@\dx\./, '.') === base ||
    (other.startsWith(`${base}.`) &&
      !/\.(test|spec|stories|module|s?css|md)\b/.test(other.slice(base.length)));
  const inFolder = project.filesIn(base).filter((one) => /(^|\/)(index\.[^/]+|package\.json)$/.test(one));
  const declared = ['.d.mts', '.d.cts'].map((ending) => base.replace(/\.[cm]js$/, ending));
  const variants = project.filesIn(posix.dirname(base)).filter(isVariant);
  const addon = posix.extname(base) ? [] : [`${base}.node`];
  // Django serves the `static` folders of all its apps as one.
  const served = /(?:^|\/)(static\/.+)/.exec(base)?.[1];
  const merged = served ? project.endingIn(served) : [];
  const paths = [...filesFor(base), ...declared, ...variants, ...inFolder, ...addon, ...merged];
  if (paths.some((one) => project.paths.has(one))) return { paths, isSure: !alias };
  // A mock with a factory needs no file.
  const mock = new RegExp(String.raw`[mM]ock\w*\(\s*['"]${escaped(source)}['"]\s*,`);
  if (mock.test((await project.read(importer)) ?? '')) return undefined;
  const mayBeStyle = ['.css', '.scss'].some((ending) => project.paths.has(base + ending));
  return { paths, isSure: !alias && !mayBeStyle && !(await mergesFolders(importer, project)) };
}

/** With `rootDirs`, a relative path may lead into another folder. */
async function mergesFolders(importer: string, project: Project): Promise<boolean> {
  const settings = foldersAbove(importer)
    .flatMap((folder) => project.filesIn(folder))
    .filter((path) => /(^|\/)[jt]sconfig[^/]*\.json$/.test(path));
  const texts = await Promise.all(settings.map((path) => project.read(path)));
  // `tsc --init` lists the option in a comment.
  return texts.some((text = '') => /^(?![ \t]*\/[/*]).*"rootDirs"/m.test(text));
}

function resolve(source: string, importer: string, target: string, paths: Set<string>): Certainty {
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
