import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { abortsAfter } from '../../base/cancellable';
import { RUNTIME } from '../../settings/table';

const MAX_BODY_CHARS = 2_000_000;
const REDIRECTS = [301, 302, 303, 307, 308];
const LOGIN_SEGMENT = /\/(log[-_]?in|sign[-_]?in|auth|sso)(?=$|[/.;])/i;
const SECRET_FIELD = /\s(type\s*=\s*(["']?)password\2|name\s*=\s*(["']?)(password|pin)\3)(?=[\s>]|\/>)/i;

/** One GET, with no redirect followed. Gives the reason for a downgrade, if there is one. */
export async function probe(
  url: string,
  signal: AbortSignal,
  timeoutSeconds = RUNTIME.probeTimeoutSeconds.default,
): Promise<string | undefined> {
  const timeout = abortsAfter(1000 * timeoutSeconds);
  let response: IncomingMessage | undefined;
  try {
    response = await get(url, AbortSignal.any([signal, timeout]));
    const { statusCode = 0, headers } = response;
    if (statusCode === 401) return 'status_401';
    if (REDIRECTS.includes(statusCode) && headers.location) {
      const { href } = new URL(headers.location, url);
      return isLoginAddress(href) ? `redirect_to_login:${href}` : undefined;
    }
    return statusCode === 200 && hasLoginForm(await bodyOf(response)) ? 'login_form_in_200_body' : undefined;
  } catch {
    signal.throwIfAborted();
    // A broken answer is no gate. It is for the lenses to see.
    return timeout.aborted ? 'timeout' : undefined;
  } finally {
    response?.destroy();
  }
}

export function isLoginAddress(url: string): boolean {
  return LOGIN_SEGMENT.test(new URL(url).pathname);
}

export function hasLoginForm(html: string): boolean {
  const inputs = html.match(/<input\s[^<>]*>/gi) ?? [];
  return /<form[\s>]/i.test(html) && inputs.some((input) => SECRET_FIELD.test(input));
}

/** A development server on this machine signs its own certificate. */
export function isLocal(url: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** A downgrade's reason in words. */
export function glossOf(reason: string): string {
  if (reason === 'status_401') return 'the app answered 401 Unauthorized';
  if (reason === 'login_form_in_200_body') return 'the page is a login form';
  if (reason === 'timeout') return 'the app did not answer in time';
  return reason.startsWith('redirect_to_login') ? 'the app redirected to a login page' : 'the app is gated';
}

/** Not `fetch`, which may have been pointed at a proxy for the model's sake. */
function get(url: string, signal: AbortSignal): Promise<IncomingMessage> {
  const client = new URL(url).protocol === 'https:' ? https : http;
  const options = {
    signal,
    agent: false,
    rejectUnauthorized: !isLocal(url),
    headers: { accept: 'text/html,*/*' },
  };
  return new Promise((resolve, reject) => client.get(url, options, resolve).on('error', reject));
}

async function bodyOf(response: IncomingMessage): Promise<string> {
  let body = '';
  for await (const part of response.setEncoding('utf8')) {
    body += part as string;
    if (body.length > MAX_BODY_CHARS) break;
  }
  return body;
}
