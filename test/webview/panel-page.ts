import { build } from 'esbuild';
import { chromium, type Browser, type Page } from 'playwright-core';
import { packagePath } from '../../src/base/locations';
import { findBrowser } from '../../src/runtime/lane/find-browser';
import type { Audit } from '../../src/report/audit';
import { reviewOf } from '../../src/report/audit-codec';
import type { PanelState } from '../../src/webview/messages';

const ORIGIN = 'http://127.0.0.1';
const FILES: Record<string, string> = {
  '/panel.css': packagePath('media', 'panel.css'),
  '/codicon.css': require.resolve('@vscode/codicons/dist/codicon.css'),
  '/codicon.ttf': require.resolve('@vscode/codicons/dist/codicon.ttf'),
};
const HTML = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src data:">
<link rel="stylesheet" href="/codicon.css"><link rel="stylesheet" href="/panel.css">
<div id="root"></div><script src="/webview.js"></script></html>`;
const HOST = `window.posted = [];
window.acquireVsCodeApi = () => ({ postMessage: (m) => posted.push(m), setState: (s) => (window.kept = s) });`;

export function report(audit: Audit, changes = {}): PanelState {
  return {
    view: 'report',
    repository: 'shop',
    review: reviewOf(audit),
    stale: false,
    saved: true,
    repeatable: true,
    fixes: {},
    screenshots: [],
    ...changes,
  };
}

/** The real bundle in a real browser, under a strict policy. Every request is answered from memory or disk. */
export class PanelPage {
  private readonly errors: string[] = [];

  private constructor(
    private readonly browser: Browser,
    readonly page: Page,
  ) {
    page.on('pageerror', (error) => this.errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
  }

  static async launch(): Promise<PanelPage> {
    const executablePath = await findBrowser();
    const { outputFiles } = await build({
      entryPoints: [packagePath('src', 'webview', 'main.tsx')],
      bundle: true,
      write: false,
    });
    const browser = await chromium.launch({ executablePath });
    const page = await browser.newPage();
    await page.addInitScript(HOST);
    await page.route('**', (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname in FILES) return route.fulfill({ path: FILES[pathname] });
      return pathname === '/webview.js'
        ? route.fulfill({ contentType: 'text/javascript', body: outputFiles[0].text })
        : route.fulfill({ contentType: 'text/html', body: HTML });
    });
    return new PanelPage(browser, page);
  }

  async open(state: PanelState): Promise<void> {
    await this.page.goto(ORIGIN);
    await this.send(state);
  }

  async send(state: PanelState): Promise<void> {
    await this.page.evaluate((data) => window.dispatchEvent(new MessageEvent('message', { data })), state);
  }

  async unfoldAll(): Promise<void> {
    while (await this.page.locator('details:not(:has(> .fold-body))').count())
      await this.page
        .locator('details')
        .evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute('open', '')));
  }

  posted(): Promise<unknown[]> {
    return this.page.evaluate('posted');
  }

  /** Script errors and breaches of the policy since the last call. */
  takeErrors(): string[] {
    return this.errors.splice(0);
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}
