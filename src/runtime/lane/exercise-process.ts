// The entry of dist/exercise.js. The user's script runs here, where no mistake of its own can harm the review.
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { firstLine, STEP_TIMEOUT_MS } from './steps';

/** The review answers a screenshot and a return, in order, once it has taken the picture. */
export type Report = { is: 'screenshot' | 'fault'; text: string } | { is: 'returned' };

type Exercise = (page: Page, helpers: { screenshot: (label?: string) => Promise<void> }) => unknown;

const [script = ''] = process.argv.slice(2);
const endpoint = process.env.REVIEW_DEEP_BROWSER ?? '';
delete process.env.REVIEW_DEEP_BROWSER;
delete process.env.ELECTRON_RUN_AS_NODE;

const awaitingAnswer: (() => void)[] = [];
const tell = (report: Report): Promise<void> =>
  new Promise((resolve) => {
    awaitingAnswer.push(resolve);
    process.send?.(report);
  });

function fail(error: unknown, context = ''): void {
  const frames =
    error instanceof Error ? (error.stack ?? '').replaceAll(pathToFileURL(script).href, script) : '';
  const line = /^\d+/.exec(frames.split(`${script}:`)[1] ?? '');
  void tell({ is: 'fault', text: `${line ? `line ${line[0]}: ` : ''}${context}${firstLine(error)}` });
}

async function main(): Promise<void> {
  const { default: run } = (await import(pathToFileURL(script).href)) as { default?: unknown };
  if (typeof run !== 'function') throw new Error('its default export is not a function');
  const { chromium } = await import('playwright-core');
  const browser = await chromium.connect(endpoint, { timeout: STEP_TIMEOUT_MS });
  const [page] = browser.contexts().flatMap((context) => context.pages());
  if (!page) throw new Error('the page was closed');
  page.context().setDefaultTimeout(STEP_TIMEOUT_MS);
  await (run as Exercise)(page, {
    screenshot: (label = 'during the exercise') => tell({ is: 'screenshot', text: String(label) }),
  });
  if (page.isClosed() || !browser.isConnected()) throw new Error('it closed the page');
  await tell({ is: 'returned' });
  // Leaving the browser fails each call that the script did not wait for. The process ends when nothing is left to run.
  await browser.close();
  process.channel?.unref();
}

process.on('message', () => awaitingAnswer.shift()?.());
process.on('disconnect', () => process.exit(1));
process.on('uncaughtException', (error) => fail(error));
process.on('unhandledRejection', (error) => fail(error, 'a promise that it did not await failed: '));
main().catch(fail);
