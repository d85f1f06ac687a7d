import type { Browser } from 'playwright-core';
import { childEnvironment } from '../../base/process';
import { findBrowser } from './find-browser';
import { firstLine, STEP_TIMEOUT_MS } from './steps';

export interface OpenBrowser {
  browser: Browser;
  /** Where an exercise script's process joins it: a loopback port, behind a path that cannot be guessed. */
  endpoint: string;
  close: () => Promise<void>;
}

/** The browser, or why there is none. */
export async function openBrowser(chosen?: string): Promise<OpenBrowser | string> {
  const executablePath = chosen ?? (await findBrowser());
  if (!executablePath) return 'No browser was found.';
  const { chromium } = await import('playwright-core');
  const options = {
    executablePath,
    host: '127.0.0.1',
    // Lets a second client see the first one's page. The public way, `browser.bind`, writes the whole environment to a file.
    _sharedBrowser: true,
    env: childEnvironment(),
    timeout: STEP_TIMEOUT_MS,
    args: ['--disable-background-networking', '--disable-domain-reliability', '--no-pings'],
    // Containers and several Linux distributions deny the sandbox what it needs.
    chromiumSandbox: process.platform !== 'linux',
    // The shell turns these into a cancel, which also ends the app.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  let close = (): Promise<void> => Promise.resolve();
  try {
    const server = await chromium.launchServer(options);
    let closing: Promise<void> | undefined;
    close = () => (closing ??= server.close().catch(() => undefined));
    const endpoint = server.wsEndpoint();
    return { browser: await chromium.connect(endpoint, { timeout: STEP_TIMEOUT_MS }), endpoint, close };
  } catch (error) {
    await close();
    return `The browser ${executablePath} did not start (${firstLine(error)}).`;
  }
}
