import type { Page, Request } from 'playwright-core';
import { isLoginAddress, isSameSite } from './addresses';
import { drawingOf, textOf, type Drawn } from './drawing';
import { contentOf, isLoginPage, offersLogin } from './login-page';
import { FAILED, WAITING } from './login-words';
import { wallOfStatus, type Wall } from './wall';

/** Chromium reports these in place of the answer. */
const STATUS_OF_ERROR: Record<string, number> = {
  'net::ERR_INVALID_AUTH_CREDENTIALS': 401,
  'net::ERR_UNEXPECTED_PROXY_AUTH': 407,
};
/** A public page asks who its visitor is, and carries on when it is nobody. */
const ASKS_WHO = /\/(me|whoami|(current[-_]?)?user|userinfo|session|profile|account|auth|refresh)(\/|$)/i;
const GIVES_SESSION = /log[-_]?in|sign[-_]?in|session|token|auth/i;
/** A page with less text than this has not shown what it is for. */
const BARE_CHARS = 200;
const BLANK_CHARS = 10;

/** Watches a page, and says at any moment whether a wall is what it shows. */
export class Lookout {
  private status = 0;
  /** Where the page was last sent, whether or not it got there. */
  private sentTo: string;
  /** By address, the calls to the app's API that were refused since the last look. */
  private readonly refusals = new Map<string, number>();
  private last?: { sight: string; wall?: Wall };

  constructor(
    private readonly page: Page,
    private readonly url: string,
  ) {
    this.sentTo = new URL(url).href;
    page.on('request', (request) => {
      if (!this.isNavigation(request)) return;
      this.sentTo = request.url();
      this.status = 0;
      this.refusals.clear();
    });
    page.on('response', (response) => this.answered(response.request(), response.status()));
    page.on('requestfailed', (request) => {
      const status = STATUS_OF_ERROR[request.failure()?.errorText ?? ''];
      if (status) this.answered(request, status);
    });
  }

  /** Whether a load that failed is still worth a look: Chromium fails an error status that has no page, and a load that was sent elsewhere. */
  get wasAnswered(): boolean {
    return this.status >= 400 || this.sentTo !== new URL(this.url).href;
  }

  /** Whether the page has drawn next to nothing yet, or says that more is coming. */
  async isPending(): Promise<boolean> {
    const root = await drawingOf(this.page);
    if (this.status >= 400 || offersLogin(root)) return false;
    const content = contentOf(root);
    return content.length < BLANK_CHARS || (content.length < BARE_CHARS && WAITING.test(content));
  }

  async wall(): Promise<Wall | undefined> {
    const [root, title] = await Promise.all([drawingOf(this.page), this.page.title()]);
    const address = this.page.url().startsWith('chrome-error:') ? this.sentTo : this.page.url();
    const sight = `${address}\n${textOf(root)}`;
    const wall =
      wallOfStatus(this.status) ??
      this.redirect(address, root) ??
      (isLoginPage(root, title, this.page.viewportSize() ?? { width: 0, height: 0 })
        ? 'login_page'
        : undefined) ??
      this.refusal(contentOf(root)) ??
      (sight === this.last?.sight ? this.last.wall : undefined);
    this.last = { sight, wall };
    this.refusals.clear();
    return wall;
  }

  private redirect(address: string, root: Drawn): Wall | undefined {
    const now = new URL(address);
    const asked = new URL(this.url);
    if (!isLoginAddress(address, this.url)) return undefined;
    const isAway = now.origin !== asked.origin;
    if (!isAway && now.pathname === asked.pathname && now.hash === asked.hash) return undefined;
    // A page that a script has logged in to may keep the login's address.
    return !this.last || isAway || offersLogin(root) ? `redirect_to_login:${address}` : undefined;
  }

  private refusal(content: string): Wall | undefined {
    if (content.length >= BARE_CHARS) return undefined;
    const isBroken = content.length < BLANK_CHARS || WAITING.test(content) || FAILED.test(content);
    const [, status] =
      [...this.refusals].find(
        ([address, status]) => isBroken || (status === 401 && !ASKS_WHO.test(address)),
      ) ?? [];
    return status ? `api_status_${status}` : undefined;
  }

  private answered(request: Request, status: number): void {
    if (this.isNavigation(request)) this.status = status;
    if (!['fetch', 'xhr'].includes(request.resourceType()) || !isSameSite(request.url(), this.url)) return;
    const { pathname } = new URL(request.url());
    if (status === 401 || status === 403) this.refusals.set(pathname, status);
    else if (status < 300 && request.method() === 'POST' && GIVES_SESSION.test(pathname))
      this.refusals.clear();
    else if (status < 300) this.refusals.delete(pathname);
  }

  private isNavigation(request: Request): boolean {
    return request.isNavigationRequest() && request.frame() === this.page.mainFrame();
  }
}
