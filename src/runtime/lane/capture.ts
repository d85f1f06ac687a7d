import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { unique } from '../../base/collections';
import type { RuntimeOptions } from '../../settings/table';
import { isLocal } from './addresses';
import { openBrowser, type OpenBrowser } from './browser';
import type { RuntimeEvidence } from './evidence';
import { exercise, type Exercised } from './exercise';
import { Lookout } from './lookout';
import type { Scrubber } from './scrubber';
import { firstLine, STEP_TIMEOUT_MS } from './steps';
import type { Wall } from './wall';

export interface CaptureJob {
  options: RuntimeOptions;
  /** Where the script runs. */
  folder: string;
  scrubber: Scrubber;
  signal: AbortSignal;
}

interface Shot {
  label: string;
  url: string;
  text: string;
  png: Buffer;
  wall?: Wall;
}

/** What the browser saw. Its text is not yet redacted. */
export interface Capture extends Pick<RuntimeEvidence, 'console' | 'network'> {
  shots: Shot[];
  /** Why there was no browser to look with. */
  noBrowser?: string;
  /** What cut the visit short. */
  problem?: string;
  script?: Exercised;
  shotsLeftOut?: boolean;
}

export const MAX_SHOTS = 8;

const VIEWPORT = { width: 1280, height: 800 };
/** A model scales a taller picture down until its text cannot be read. */
const MAX_SHOT_HEIGHT = 1600;
/** A page that polls never falls quiet. */
const QUIET_TIMEOUT_MS = 3000;
/** How long a page that is blank, or says that it is loading, has to draw itself or move on. */
const PENDING_MS = 4000;
const POLL_MS = 200;
const LAST_STEP_MS = 500;
const CHOOSE_BROWSER = 'Install Chrome, Edge or Chromium, or name the browser to use.';

/** Loads the page in a fresh profile, and runs the user's script on it. */
export async function capture(job: CaptureJob): Promise<Capture> {
  const opened = await openBrowser(job.options.browserPath);
  if (typeof opened === 'string')
    return { console: [], network: [], shots: [], noBrowser: `${opened} ${CHOOSE_BROWSER}` };
  const close = (): void => void opened.close();
  job.signal.addEventListener('abort', close);
  try {
    job.signal.throwIfAborted();
    return await captureIn(opened, job);
  } finally {
    job.signal.removeEventListener('abort', close);
    await opened.close();
  }
}

/** Rejects only on a cancel. */
export async function captureIn(opened: OpenBrowser, job: CaptureJob): Promise<Capture> {
  const seen: Capture = { console: [], network: [], shots: [] };
  await visit(opened, job, seen).catch((error: unknown) => {
    // A script that fails may take the page with it, and is then the one to mend.
    if (!seen.script?.fault)
      seen.problem = `The page could not be captured (${firstLine(error)}). Check that the URL opens in a browser.`;
  });
  job.signal.throwIfAborted();
  return seen;
}

async function visit({ browser, endpoint }: OpenBrowser, job: CaptureJob, seen: Capture): Promise<void> {
  const { options, folder, scrubber, signal } = job;
  const { url, exerciseScript: script } = options;
  const context = await browser.newContext({
    viewport: VIEWPORT,
    ignoreHTTPSErrors: isLocal(url),
    acceptDownloads: false,
  });
  context.setDefaultTimeout(STEP_TIMEOUT_MS);
  context.on('page', (opened) => listen(opened, seen));
  const page = await context.newPage();
  const lookout = new Lookout(page, url);
  const look = async (): Promise<Omit<Shot, 'label'>> => {
    await page.waitForLoadState('networkidle', { timeout: QUIET_TIMEOUT_MS }).catch(() => undefined);
    scrubber.learnCookies(await context.cookies());
    return { ...(await shotOf(page, scrubber)), wall: await lookout.wall() };
  };
  const shoot = async (label: string): Promise<void> => {
    const before = page.url();
    // A page that moves on by itself spoils the look that was under way.
    const shot = await look().catch((error: unknown) => {
      if (page.url() === before && !/navigat|destroyed/i.test(firstLine(error))) throw error;
    });
    seen.shots.push({ ...(shot && page.url() === shot.url ? shot : await look()), label });
  };
  const settle = async (): Promise<void> => {
    const deadline = Date.now() + PENDING_MS;
    while (Date.now() < deadline && (await lookout.isPending().catch(() => !page.isClosed())))
      await sleep(POLL_MS, undefined, { signal });
  };

  await page.goto(url).catch((error: unknown) => {
    if (!lookout.wasAnswered) throw error;
  });
  await settle();
  await shoot('after loading');
  if (!script) return;

  const screenshot = async (label: string): Promise<void> => {
    if (seen.shots.length < MAX_SHOTS - 1) await shoot(label);
    else seen.shotsLeftOut = true;
  };
  let lastShot: Promise<void> | undefined;
  // The page has long been idle once, so what the script's last step set off needs a moment of its own.
  const onReturn = (): Promise<void> =>
    (lastShot ??= sleep(LAST_STEP_MS, undefined, { signal })
      .then(settle)
      .then(() => shoot('after the exercise')));
  seen.script = await exercise({ script, cwd: folder, endpoint, signal, screenshot, onReturn });
  await onReturn();
}

function listen(page: Page, seen: Capture): void {
  page.on('pageerror', ({ stack, message }) =>
    seen.console.push({ level: 'exception', text: stack || message, location: '' }),
  );
  page.on('console', (message) => {
    const level = message.type();
    const text = message.text();
    const { url, lineNumber } = message.location();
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
    const url = response.url();
    const status = response.status();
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
  const url = page.url();
  const text = await page.locator(':root').innerText();
  const secrets = unique(text.split(/[\n\t]/)).filter((line) => scrubber.scrub(line) !== line);
  const png = await page.screenshot({
    fullPage: true,
    clip: { x: 0, y: 0, width: VIEWPORT.width, height: MAX_SHOT_HEIGHT },
    animations: 'disabled',
    mask: secrets.map((line) => page.getByText(line)),
    maskColor: '#000',
  });
  return { url, text, png };
}
