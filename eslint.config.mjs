import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Folders of src/ in the order that data flows. A folder may import only those before it. */
const LAYERS = [
  'base',
  'change',
  'languages',
  'model',
  'settings',
  'context',
  'detectors',
  'lenses',
  'findings',
  'finders',
  'runtime',
  'report',
  'ledger',
  'forge',
  'review',
];
const SHELLS = ['cli', 'editor', 'webview'];

/** Besides the engine's public module, a shell may use these: the domain's plain functions, which start and store nothing. */
const PLAIN = [
  'change/(mapping|headers|file-kinds|notebook|scope)',
  'findings/(claim|conversation|finding|order)',
  'runtime/lane/wall',
  'report/(review|in-words|markdown-text|timestamp)',
  'review/fix-summary',
];
const PAST_THE_PUBLIC_MODULE = {
  regex: `^(\\.\\./)+(?!(base|model|settings)/|(${PLAIN.join('|')})$)(${LAYERS.join('|')})/`,
  allowTypeImports: true,
  message: 'Shells reach the engine through src/review/index.ts.',
};

/** Packages that one place alone may import. */
const CONFINED = {
  vscode: ['src/editor/**', 'src/extension.ts'],
  'simple-git': ['src/change/git.ts'],
  '@anthropic-ai/sdk': ['src/model/{http,providers}/**'],
};

const WEAK_TIMEOUT = { object: 'AbortSignal', property: 'timeout', message: 'Use abortsAfter.' };

function boundaries(files, folder, allowedPackage) {
  const later = LAYERS.includes(folder)
    ? [...LAYERS.slice(LAYERS.indexOf(folder) + 1), ...SHELLS]
    : SHELLS.filter((shell) => shell !== folder && shell !== 'webview');
  const paths = Object.entries(CONFINED)
    .filter(([name]) => name !== allowedPackage)
    .map(([name, places]) => ({ name, message: `Only ${places.join(' and ')} may import it.` }));
  const patterns = [
    { regex: `^(\\.\\./)+(${later.join('|')})/`, message: 'Data flows one way: see docs/architecture.md.' },
    ...(SHELLS.includes(folder) ? [PAST_THE_PUBLIC_MODULE] : []),
  ];
  return { files, rules: { 'no-restricted-imports': ['error', { paths, patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', '.vscode-test', 'test-output'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      eqeqeq: 'error',
      'no-restricted-properties': [
        'error',
        WEAK_TIMEOUT,
        ...['showQuickPick', 'showInputBox'].map((property) => ({
          property,
          message: 'Use editor/prompts.ts.',
        })),
      ],
    },
  },
  { files: ['src/editor/prompts.ts'], rules: { 'no-restricted-properties': ['error', WEAK_TIMEOUT] } },
  [...LAYERS, ...SHELLS].map((folder) => boundaries([`src/${folder}/**`], folder)),
  Object.entries(CONFINED).map(([name, files]) => boundaries(files, files[0].split('/')[1], name)),
  {
    files: ['test/**/*.ts', 'scripts/**/*.ts'],
    extends: [tseslint.configs.recommended],
    languageOptions: { globals: globals.mocha },
  },
);
