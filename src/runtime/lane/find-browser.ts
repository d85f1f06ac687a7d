import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../base/process';

const ON_PATH = [
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'microsoft-edge',
  'microsoft-edge-stable',
  'msedge',
  'chromium',
  'chromium-browser',
];

/** An installed Chrome, Edge or Chromium. None is ever downloaded. */
export async function findBrowser(): Promise<string | undefined> {
  for (const name of [...ON_PATH, ...usualPlaces()]) {
    const found = await findProgram(name);
    if (found) return found;
  }
  return undefined;
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin')
    return ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((name) =>
      ['/', homedir()].map((top) => join(top, 'Applications', `${name}.app`, 'Contents', 'MacOS', name)),
    );
  if (process.platform !== 'win32')
    return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', '/snap/bin/chromium'];
  const tops = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap(
    (name) => process.env[name] ?? [],
  );
  return [
    'Google/Chrome/Application/chrome.exe',
    'Microsoft/Edge/Application/msedge.exe',
    'Chromium/Application/chrome.exe',
  ].flatMap((program) => tops.map((top) => join(top, program)));
}
