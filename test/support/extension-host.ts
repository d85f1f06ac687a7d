import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCodeServer, QUIET_SETTINGS, startCodeServer } from './code-server';
import { eventually } from './eventually';
import { packagedExtension, projectRoot } from './packaged';
import { cleanEnv, scratchFolder } from './repository';

const HOST_TESTS = join(projectRoot, 'test', 'editor', 'host');
const MODEL_EXTENSION = join(projectRoot, 'test', 'editor', 'model-extension');

/** Runs a folder's *.host.ts inside a real VS Code, and returns each test's result. */
export async function runInExtensionHost(folder = HOST_TESTS, extraEnv = {}) {
  const [scratch, workspace] = [scratchFolder(), scratchFolder()];
  const [suite, results] = [join(scratch, 'suite.js'), join(scratch, 'results.json')];
  await bundleSuite(folder, suite);
  const launch = { extension: packagedExtension().unpacked, suite, workspace, results };
  const env = { ...extraEnv, HOST_RESULTS: results, HOST_MOCHA: require.resolve('mocha') };
  const programs = findCodeServer();
  await (programs ? inCodeServer(programs, launch, env) : inDesktop(launch, env));
  return JSON.parse(readFileSync(results, 'utf8'));
}

function bundleSuite(folder, outfile) {
  const files = readdirSync(folder).filter((file) => file.endsWith('.host.ts'));
  const contents = `
    import { runMocha } from './run-mocha';
    export const run = () => runMocha(() => { ${files.map((file) => `require(${JSON.stringify(join(folder, file))});`).join(' ')} });`;
  const stdin = { contents, resolveDir: HOST_TESTS };
  return build({ stdin, outfile, bundle: true, platform: 'node', external: ['vscode'], logLevel: 'error' });
}

async function inCodeServer(programs, { extension, suite, workspace, results }, env) {
  const { url, page, stop } = await startCodeServer(programs, { env, unpacked: MODEL_EXTENSION });
  try {
    const remote = (path) => url.replace('http', 'vscode-remote') + path;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(extension)],
      ['extensionTestsPath', remote(suite)],
    ]);
    // Nobody looks at this window, and a small one is quicker to draw.
    await page.setViewportSize({ width: 600, height: 400 });
    await page.goto(`${url}/?${new URLSearchParams({ folder: workspace, payload })}`);
    // However slow the machine is, the suite is waited for while its tests keep ending.
    const progress = () => statSync(`${results}.part`, { throwIfNoEntry: false })?.size;
    while (!existsSync(results)) {
      const before = progress();
      await eventually(() => {
        if (progress() === before && !existsSync(results))
          throw new Error('The suite in the extension host has stopped.');
      }, 300_000);
    }
  } finally {
    await stop();
  }
}

async function inDesktop({ extension, suite, workspace }, env) {
  const profile = scratchFolder();
  mkdirSync(join(profile, 'User'));
  writeFileSync(join(profile, 'User', 'settings.json'), JSON.stringify(QUIET_SETTINGS));
  // The launcher adds this process's environment, so what must not reach the editor is unset by name.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    extensionDevelopmentPath: [extension, MODEL_EXTENSION],
    extensionTestsPath: suite,
    extensionTestsEnv: { ...unset, ...cleanEnv(env), ELECTRON_RUN_AS_NODE: undefined },
    launchArgs: [
      workspace,
      `--user-data-dir=${profile}`,
      '--disable-extensions',
      '--disable-workspace-trust',
    ],
  });
}
