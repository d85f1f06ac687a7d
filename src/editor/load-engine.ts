import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { compileFunction } from 'node:vm';
import { remember } from '../base/collections';

// Two bundles are too heavy to load at activation.

export function loadEngine(): Promise<typeof import('./engine')> {
  return loadBundle('engine.js');
}

export function loadProviders(): Promise<typeof import('./models/providers')> {
  return loadBundle('providers.js');
}

const loaded = new Map<string, Promise<unknown>>();

/** As `require` would, but it reads, compiles and runs in separate turns, so that no one step holds up typing. */
function loadBundle<Exports>(name: string): Promise<Exports> {
  return remember(loaded, name, async () => {
    const filename = join(__dirname, name);
    const run = compileFunction(await readFile(filename, 'utf8'), ['module', 'require', '__dirname'], {
      filename,
    });
    await nextTurn();
    const module = { exports: {} };
    (run as (...scope: unknown[]) => void)(module, createRequire(filename), __dirname);
    await nextTurn();
    return module.exports;
  }) as Promise<Exports>;
}
