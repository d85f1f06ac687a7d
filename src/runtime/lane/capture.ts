import { stripVTControlCharacters } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import { unique } from '../../base/collections';
import { messageOf } from '../../base/errors';
import { childEnvironment } from '../../base/process';
import type { RuntimeEvidence } from './evidence';
import { exercise } from './exercise';
import { findBrowser } from './find-browser';
import { hasLoginForm, isLocal, isLoginAddress } from './login-gate';
import type { RuntimeOptions } from '../../settings/table';
import type { Scrubber } from './scrubber';

interface Shot {
  label: string;
  url: string;
  text: string;
  png: Buffer;
  isLogin: boolean;
}

/** What the browser saw. Its text is not yet redacted. */
export interface Capture extends Pick<RuntimeEvidence, 'console' | 'network'> {
  shots: Shot[];
  /** Why there was no browser to look with. */
  noBrowser?: string;
  /** What cut the visit short. */
  problem?: string;
  shotsLeftOut?: boolean;
}

export const MAX_SHOTS = 8;

const VIEWPORT = { width: 1280, height: 800 };
/** A model scales a taller picture down until its text cannot be read. */
const MAX_SHOT_HEIGHT = 1600;
const STEP_TIMEOUT_MS = 30_000;
/** A page that polls never falls quiet. */
const QUIET_TIMEOUT_MS = 3000;
const CHOOSE_BROWSER = 'Install Chrome, Edge or Chromium, or name the browser to use.';

/** Loads the page in a fresh profile, and runs the user's script on it. */
export async function capture(
  options: RuntimeOptions,
  scrubber: Scrubber,
  signal: AbortSignal,
): Promise<Capture> {
  const seen: Capture = { console: [], network: [], shots: [] };
  const browser = await launch(options.browserPath);
  if (typeof browser === 'string') return { ...seen, noBrowser: `${browser} ${CHOOSE_BROWSER}` };
  let closing: Promise<void> | undefined;
  const close = (): void => void (closing ??= browser.close().catch(() => undefined));
  signal.addEventListener('abort', close);
  try {
    signal.throwIfAborted();
    await visit(browser, options, seen, scrubber, signal);
  } catch (error) {
    seen.problem ??= `The page could not be captured (${firstLine(error)}). Check that the URL opens in a browser.`;
  } finally {
    signal.removeEventListener('abort', close);
    close();
    await closing;
  }
  signal.throwIfAborted();
  return seen;
}

/** The browser, or why there is none. */
async function launch(chosen?: string): Promise<Browser | string> {
  const executablePath = chosen ?? (await findBrowser());
  if (!executablePath) return 'No browser was found.';
  const { chromium } = await import('playwright-core');
  return chromium
    .launch({
      executablePath,
      env: childEnvironment(),
      timeout: STEP_TIMEOUT_MS,
      args: ['--disable-background-networking', '--disable-domain-reliability', '--no-pings'],
      // Containers and several Linux distributions deny the sandbox what it needs.
      chromiumSandbox: process.platform !== 'linux',
      // The shell turns these into a cancel, which also ends the app.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
    .catch((error: unknown) => `The browser ${executablePath} did not start (${firstLine(error)}).`);
}

async function visit(
  browser: Browser,
  { url, exerciseScript }: RuntimeOptions,
  seen: Capture,
  scrubber: Scrubber,
  signal: AbortSignal,
): Promise<void> {
  const context = await browser.newContext({
    viewport: VIEWPORT,
    ignoreHTTPSErrors: isLocal(url),
    acceptDownloads: false,
  });
  context.setDefaultTimeout(STEP_TIMEOUT_MS);
  context.on('page', (opened) => listen(opened, seen));
  const page = await context.newPage();
  let status = 0;
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame())
      status = response.status();
  });
  const shoot = async (label: string): Promise<void> => {
    await page.waitForLoadState('networkidle', { timeout: QUIET_TIMEOUT_MS }).catch(() => undefined);
    scrubber.learnCookies(await context.cookies());
    const shot = await shotOf(page, scrubber);
    seen.shots.push({ ...shot, label, isLogin: shot.isLogin || status === 401 });
  };

  await page.goto(url).catch((error: unknown) => {
    // Chromium refuses to show an error status that has no page of its own.
    if (status < 400) throw error;
  });
  await shoot('after loading');
  if (!exerciseScript) return;
  const screenshot = async (label = 'during the exercise'): Promise<void> => {
    if (seen.shots.length < MAX_SHOTS - 1) await shoot(String(label));
    else seen.shotsLeftOut = true;
  };
  await exercise(exerciseScript, page, screenshot, signal).catch((error: unknown) => {
    seen.problem = `The exercise script failed (${firstLine(error)}). Mend the script or the page, then review again.`;
  });
  // The page has long been idle once, so what the script's last step set off needs a moment of its own.
  await page.waitForTimeout(500);
  await shoot('after the exercise');
}

function listen(page: Page, seen: Capture): void {
  page.on('pageerror', ({ stack, message }) =>
    seen.console.push({ level: 'exception', text: stack || message, location: '' }),
  );
  page.on('console', (message) => {
    const [level, text, { url, lineNumber }] = [message.type(), message.text(), message.location()];
    // The browser's echo of a failed request, which has its own row.
    if (text.startsWith('Failed to load resource:')) return;
    if (level === 'error' || level === 'warning' || level === 'assert')
      seen.console.push({
        level: level === 'warning' ? level : 'error',
        text,
        location: url && `${url}:${lineNumber + 1}`,
      });
  });
  page.on('response', (response) => {
    const [url, status] = [response.url(), response.status()];
    if (status >= 400 && !url.endsWith('/favicon.ico'))
      seen.network.push({ method: response.request().method(), url, status, error: response.statusText() });
  });
  page.on('requestfailed', (request) => {
    const error = request.failure()?.errorText ?? '';
    // Leaving a page aborts what it was loading.
    if (error !== 'net::ERR_ABORTED')
      seen.network.push({ method: request.method(), url: request.url(), status: null, error });
  });
}

async function shotOf(page: Page, scrubber: Scrubber): Promise<Omit<Shot, 'label'>> {
  const text = await page.locator(':root').innerText();
  const secrets = unique(text.split(/[\n\t]/)).filter((line) => scrubber.scrub(line) !== line);
  const png = await page.screenshot({
    fullPage: true,
    clip: { x: 0, y: 0, width: VIEWPORT.width, height: MAX_SHOT_HEIGHT },
    animations: 'disabled',
    mask: secrets.map((line) => page.getByText(line)),
    maskColor: '#000',
  });
  return {
    url: page.url(),
    text,
    png,
    isLogin: isLoginAddress(page.url()) || hasLoginForm(await page.content()),
  };
}

function firstLine(error: unknown): string {
  return stripVTControlCharacters(messageOf(error)).split('\n')[0] ?? '';
}
