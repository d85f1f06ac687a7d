// npm test [-- engine|editor] [mocha options]. CODE_SERVER_VERSION picks the editor, such as 4.99.4.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fail, installDependencies, readJson, root } from './lib/project.mjs';
import { findChromium, installCodeServer } from './lib/tools.mjs';

/** The longest files start first, so that none is left to run alone at the end. */
const LONGEST = /providers|sequences|rows|runtime\//;

/** These take half of the editor's time. A second editor takes the rest meanwhile. */
const FIRST_EDITOR = /in-host|asking|life-attempts|notebook|picker|running-code/;

const files = readdirSync(join(root, 'test'), { recursive: true })
  .filter((file) => file.endsWith('.test.ts'))
  .sort((a, b) => LONGEST.test(b) - LONGEST.test(a) || a.localeCompare(b))
  .map((file) => join('test', file));
const inEditor = files.filter((file) => file.endsWith('.editor.test.ts'));

/** `editor` is all that needs a real VS Code; `engine` is the rest. A part's runs of mocha go side by side. */
const PARTS = {
  // One job more than cores, because many tests wait for a timer or an app.
  engine: [
    [
      ...files.filter((file) => !inEditor.includes(file)),
      '--parallel',
      `--jobs=${Math.min(4, availableParallelism() + 1)}`,
    ],
  ],
  editor: [true, false].map((isFirst) => inEditor.filter((file) => FIRST_EDITOR.test(file) === isFirst)),
};

const options = process.argv.slice(2);
const asked = options[0] && !options[0].startsWith('-') ? options.shift() : undefined;
if (asked && !Object.hasOwn(PARTS, asked))
  fail(`"${asked}" is not a part of the tests. Use engine or editor.`);

installDependencies();
const { bundle } = await import('./lib/bundle.mjs');
await bundle();

const scratch = mkdtempSync(join(tmpdir(), 'review-deep-tally-'));
const total = { passes: 0, failures: 0, pending: 0 };

/** Once, for both runs. */
function prepareEditor() {
  if (findChromium()) installCodeServer();
  process.env.TEST_PACKAGED = join(scratch, 'packaged');
  execFileSync(process.execPath, [join(root, 'scripts', 'package.mjs'), process.env.TEST_PACKAGED]);
}

async function runMocha(part, args, index) {
  const tally = join(scratch, `${part}-${index}`);
  const reporter = ['--reporter', 'scripts/lib/tally-reporter.cjs', '--reporter-option', `tally=${tally}`];
  const mocha = [join(root, 'node_modules', 'mocha', 'bin', 'mocha.js'), '--exit', ...reporter];
  const env = { ...process.env, TEST_BUNDLED_CLI: join(root, 'dist', 'cli.js') };
  // With this, every Node that a test starts first parses all root certificates. Only the editor may be downloaded.
  if (part === 'engine') delete env.NODE_EXTRA_CA_CERTS;
  const child = spawn(process.execPath, [...mocha, ...args, ...options], {
    cwd: root,
    stdio: 'inherit',
    env,
  });
  const [status] = await once(child, 'exit');
  const { passes = 0, failures = 0, pending = 0 } = existsSync(tally) ? readJson(tally) : {};
  total.passes += passes;
  total.pending += pending;
  // A run that crashed has failed, whatever it counted.
  total.failures += Math.max(failures, status === 0 && existsSync(tally) ? 0 : 1);
}

for (const part of asked ? [asked] : Object.keys(PARTS)) {
  console.log(`\nTesting the ${part}`);
  if (part === 'editor') prepareEditor();
  await Promise.all(PARTS[part].map((args, index) => runMocha(part, args, index)));
}
rmSync(scratch, { recursive: true });

const skipped = total.pending > 0 ? `, ${total.pending} skipped` : '';
console.log(`${total.passes} passed, ${total.failures} failed${skipped}`);
process.exitCode = total.failures > 0 || total.passes === 0 ? 1 : 0;
