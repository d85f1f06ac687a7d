import { build } from 'esbuild';
import {
  chmodSync,
  copyFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { root } from './project.mjs';

// Playwright finds its own files by their paths, so it is copied, not bundled. These are all that drive an installed browser.
const PLAYWRIGHT_FILES = [
  'package.json',
  'browsers.json',
  'index.js',
  'index.mjs',
  'lib/bootstrap.js',
  'lib/coreBundle.js',
  'lib/utilsBundle.js',
  'lib/utilsBundle.js.LICENSE',
  'LICENSE',
  'NOTICE',
  'ThirdPartyNotices.txt',
];

const copiedPlaywright = {
  name: 'copied-playwright',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^playwright-core$/ }, () => ({
      path: './playwright-core/index.mjs',
      external: true,
    })),
};

/** Packages that are imported on demand get bundles of their own, so that no start has to read them. */
const ON_DEMAND = {
  'tree-sitter-wasm': ['@vscode/tree-sitter-wasm'],
  'iconv-lite': ['iconv-lite'],
  undici: ['undici'],
  yaml: ['yaml'],
  xml: ['fast-xml-parser'],
  anthropic: ['@anthropic-ai/sdk'],
  bedrock: ['@anthropic-ai/bedrock-sdk', '@aws-sdk/credential-providers'],
  vertex: ['@anthropic-ai/vertex-sdk', 'google-auth-library'],
  openai: ['openai'],
  mcp: ['@modelcontextprotocol/server', '@modelcontextprotocol/server/stdio'],
};
const lazyName = (path) => Object.keys(ON_DEMAND).find((name) => ON_DEMAND[name].includes(path));

const separateOnDemand = {
  name: 'separate-on-demand',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[@\w]/ }, ({ path, kind }) =>
      kind === 'dynamic-import' && lazyName(path) ? { path, namespace: 'on-demand' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: `module.exports = require('./lazy-${lazyName(path)}.js')['${path}']();`,
    }));
    onResolve({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({ path, external: true }));
    // secretlint's largest part serves only its GCP rule, which is not used.
    onResolve({ filter: /^\.\/index-/ }, ({ path, kind, importer }) =>
      kind === 'dynamic-import' && importer.includes('secretlint') ? { path, external: true } : undefined,
    );
  },
};

const NODE = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  mainFields: ['module', 'main'],
  plugins: [copiedPlaywright, separateOnDemand],
};

/** Without this, each file that imports `vscode` copies its hundreds of exports anew at activation. */
const oneVscode = {
  name: 'one-vscode',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'vscode' ? { path, external: true } : { path, namespace: 'vscode' },
    );
    onLoad({ filter: /./, namespace: 'vscode' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

const IN_EXTENSION_HOST = {
  ...NODE,
  plugins: [...NODE.plugins, oneVscode],
  supported: { 'dynamic-import': false },
};

const GRAMMARS = 'typescript tsx javascript python go java rust c-sharp cpp ruby php'.split(' ');

const BUNDLES = {
  extension: { ...IN_EXTENSION_HOST, entryPoints: ['src/extension.ts'] },
  engine: { ...IN_EXTENSION_HOST, entryPoints: ['src/editor/engine.ts'] },
  providers: { ...IN_EXTENSION_HOST, entryPoints: ['src/editor/models/providers.ts'] },
  worker: { ...NODE, entryPoints: ['src/editor/thread/worker.ts'] },
  exercise: { ...NODE, entryPoints: ['src/runtime/lane/exercise-process.ts'] },
  cli: { ...NODE, entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } },
  ...Object.fromEntries(
    Object.entries(ON_DEMAND).map(([name, paths]) => {
      const contents = paths.map((path) => `exports['${path}'] = () => require('${path}');`).join('\n');
      const stdin = { contents, resolveDir: root };
      return [`lazy-${name}`, { ...NODE, stdin, plugins: [], mainFields: ['main'] }];
    }),
  ),
  webview: {
    platform: 'browser',
    format: 'iife',
    target: 'chrome120',
    entryPoints: ['src/webview/main.tsx'],
  },
};

/** Writes every bundle, the icon font, the grammars, Playwright and the licences of bundled packages into a folder. */
export async function bundle(dist = join(root, 'dist')) {
  const shared = { absWorkingDir: root, bundle: true, minify: true, sourcemap: true };
  const results = await Promise.all(
    Object.entries(BUNDLES).map(([name, options]) =>
      build({
        ...shared,
        ...options,
        outfile: join(dist, `${name}.js`),
        metafile: true,
        logLevel: 'warning',
      }),
    ),
  );
  chmodSync(join(dist, 'cli.js'), 0o755);
  const codicons = 'node_modules/@vscode/codicons';
  for (const file of ['codicon.css', 'codicon.ttf'])
    copyFileSync(join(root, codicons, 'dist', file), join(dist, file));

  const grammars = join(root, 'node_modules/@vscode/tree-sitter-wasm/wasm');
  mkdirSync(join(dist, 'grammars'), { recursive: true });
  for (const file of ['tree-sitter.wasm', ...GRAMMARS.map((name) => `tree-sitter-${name}.wasm`)])
    copyFileSync(join(grammars, file), join(dist, 'grammars', file));

  for (const file of PLAYWRIGHT_FILES)
    cpSync(join(root, 'node_modules/playwright-core', file), join(dist, 'playwright-core', file));

  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  writeFileSync(
    join(dist, 'third-party-notices.txt'),
    [...new Set([codicons, ...packages])].sort().map(notice).join('\n'),
  );
}

function notice(folder) {
  const licences = readdirSync(join(root, folder)).filter((file) => /^licen[cs]e/i.test(file));
  const texts = licences.map((file) => readFileSync(join(root, folder, file), 'utf8'));
  return `== ${folder.split('node_modules/').at(-1)} ==\n\n${texts.join('\n')}`;
}
