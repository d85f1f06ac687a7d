import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { findChromium, installCodeServer } from '../../scripts/lib/tools.mjs';
import { cleanEnv, scratchFolder } from './repository';

/** An editor that stays quiet and asks nothing. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'window.dialogStyle': 'custom',
  // Else the palette closes whenever a view takes the focus late.
  'workbench.quickOpen.closeOnFocusLost': false,
  // With no GPU, each blink and each animation costs the tests time.
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
};

/** Work of the editor's own that no test looks at. Screenshots for a person keep it. */
const LEAN_SETTINGS = {
  '[javascript]': { 'editor.maxTokenizationLineLength': 1 },
  'editor.experimental.asyncTokenization': false,
  'editor.stickyScroll.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.colorDecorators': false,
  'editor.links': false,
  'editor.folding': false,
  'editor.lightbulb.enabled': 'off',
  'editor.quickSuggestions': { other: 'off' },
  'editor.unicodeHighlight.ambiguousCharacters': false,
  'editor.unicodeHighlight.invisibleCharacters': false,
  'breadcrumbs.enabled': false,
  'workbench.editor.languageDetection': false,
  'workbench.localHistory.enabled': false,
  'workbench.commandPalette.experimental.enableNaturalLanguageSearch': false,
  'remote.autoForwardPorts': false,
  'scm.diffDecorations': 'none',
  'git.blame.statusBarItem.enabled': false,
  'git.decorations.enabled': false,
  'git.diagnosticsCommitHook.enabled': false,
};

/** The programs to drive, or undefined when this machine cannot have both. */
export function findCodeServer() {
  const browser = findChromium();
  const server = browser && installCodeServer();
  const asked = process.env.CODE_SERVER_VERSION;
  if (asked && !server) throw new Error(`code-server ${asked} needs micromamba and Chromium on PATH.`);
  return server ? { server, browser } : undefined;
}

/** A code-server with a fresh profile, and a browser page that can reach only loopback. */
export async function startCodeServer(
  { server, browser: executablePath },
  { vsix, unpacked, env: extraEnv } = {},
) {
  const home = scratchFolder();
  const env = cleanEnv({
    PATH: dirname(server) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: '{}',
    NODE_COMPILE_CACHE: join(home, 'compiled'),
    XDG_DATA_HOME: join(home, 'share'),
    ...extraEnv,
  });
  // Inside an editor's terminal, these would hand the command to that editor, or pick the port.
  for (const name of Object.keys(env)) if (/^(VSCODE_|CODE_SERVER_|PORT$)/.test(name)) delete env[name];
  const profile = Object.entries({
    'user-data-dir': 'data',
    'extensions-dir': 'extensions',
    config: 'config.yaml',
  }).flatMap(([flag, name]) => [`--${flag}`, join(home, name)]);

  /** Replaces the user's settings, for the next window that opens. */
  function configure(settings = {}) {
    // A setting of machine scope, such as the output folder or the choice of model, counts only here.
    mkdirSync(join(home, 'data', 'Machine'), { recursive: true });
    writeFileSync(join(home, 'data', 'Machine', 'settings.json'), JSON.stringify(settings));
    mkdirSync(join(home, 'data', 'User'), { recursive: true });
    writeFileSync(
      join(home, 'data', 'User', 'settings.json'),
      JSON.stringify({ ...QUIET_SETTINGS, ...(!process.env.SCREENSHOTS && LEAN_SETTINGS), ...settings }),
    );
  }
  configure();
  if (unpacked) cpSync(unpacked, join(home, 'extensions', basename(unpacked)), { recursive: true });
  if (vsix) execFileSync(server, [...profile, '--install-extension', vsix], { env, stdio: 'pipe' });

  const flags = [
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-workspace-trust',
    '--enable-proposed-api=review-deep.test-model',
  ];
  const child = spawn(server, [...profile, ...flags], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // The launcher is a shell script, so its whole process group has to go.
  const kill = () => child.exitCode === null && process.kill(-child.pid, 'SIGKILL');
  process.prependOnceListener('exit', kill);

  const args = ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const screen = {
    viewport: { width: 1500, height: 950 },
    permissions: ['clipboard-read', 'clipboard-write'],
  };
  // Only a profile on disk keeps the editor's compiled code from one window to the next.
  const [url, browser] = await Promise.all([
    addressOf(child),
    chromium.launchPersistentContext(join(home, 'browser'), {
      executablePath,
      args,
      env: cleanEnv(),
      ...screen,
    }),
  ]);
  await browser.addInitScript(stopAnimations);
  const [page] = browser.pages();
  page.setDefaultTimeout(Number(process.env.EDITOR_WAIT_MS) || 60_000);

  async function stop() {
    await browser.close();
    process.off('exit', kill);
    kill();
  }
  return { url, page, configure, stop, extensions: join(home, 'extensions') };
}

/** A spinner has the whole window drawn again for each frame. */
function stopAnimations() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('.codicon, .codicon::before, .progress-bit { animation: none !important; }');
  document.adoptedStyleSheets = [sheet];
}

function addressOf(child) {
  let output = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec((output += chunk));
        if (address) resolve(address[1]);
      });
    }
    child.on('error', reject).on('exit', () => reject(new Error(`code-server stopped:\n${output}`)));
  });
}
