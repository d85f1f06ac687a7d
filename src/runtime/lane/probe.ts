import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { abortsAfter } from '../../base/cancellable';
import { RUNTIME } from '../../settings/table';
import { isLocal, isLoginAddress } from './addresses';
import type { Scrubber } from './scrubber';
import { wallOfStatus, type Wall } from './wall';

const MAX_BODY_CHARS = 2_000_000;
const MAX_HOPS = 20;
/** A later refresh ends an idle session, and keeps nobody out. */
const MAX_REFRESH_SECONDS = 15;
const REDIRECTS = [301, 302, 303, 307, 308];
const SECRET_FIELD = /\s(type\s*=\s*(["']?)password\2|name\s*=\s*(["']?)(password|pin)\3)(?=[\s>]|\/>)/i;
const NOT_SHOWN = /<!--[^]*?(?:-->|$)|<(script|noscript|template)\b[^]*?(?:<\/\1|$)/gi;

/** Looks for a wall without a browser. It follows redirects, with their cookies, but never off the app's origin. */
export async function probe(
  url: string,
  scrubber: Scrubber,
  signal: AbortSignal,
  timeoutSeconds = RUNTIME.probeTimeoutSeconds.default,
): Promise<Wall | undefined> {
  const timeout = abortsAfter(1000 * timeoutSeconds);
  const cookies = new Map<string, string>();
  let response: IncomingMessage | undefined;
  try {
    for (let address = new URL(url), hop = 0; hop < MAX_HOPS; hop++) {
      response = await get(address, cookies, AbortSignal.any([signal, timeout]));
      const { statusCode = 0, headers } = response;
      for (const line of headers['set-cookie'] ?? []) {
        const [, name, value = ''] = /^([^=;]+)=([^;]*)/.exec(line) ?? [];
        if (name) cookies.set(name, value);
        scrubber.learnCookies([{ value }]);
      }
      const html = statusCode === 200 ? await bodyOf(response) : '';
      response.destroy();
      const next = REDIRECTS.includes(statusCode) ? headers.location : refreshOf(response, html);
      if (!next) return hasLoginForm(html) ? 'login_form_in_200_body' : wallOfStatus(statusCode);
      address = new URL(next, address);
      if (isLoginAddress(address.href, url)) return `redirect_to_login:${address.href}`;
      if (address.origin !== new URL(url).origin) break;
    }
    return undefined;
  } catch {
    signal.throwIfAborted();
    // A broken answer is no wall. It is for the lenses to see.
    return timeout.aborted ? 'timeout' : undefined;
  } finally {
    response?.destroy();
  }
}

export function hasLoginForm(html: string): boolean {
  const inputs = html.match(/<input\s[^<>]*>/gi) ?? [];
  return /<form[\s>]/i.test(html) && inputs.some((input) => SECRET_FIELD.test(input));
}

/** Where a `Refresh` header or meta tag leads. */
function refreshOf({ headers }: IncomingMessage, html: string): string | undefined {
  const tags = html.replace(NOT_SHOWN, '').match(/<meta\s[^<>]*>/gi) ?? [];
  const tag = tags.find((one) => /http-equiv\s*=\s*["']?refresh/i.test(one)) ?? '';
  const refresh = String(headers.refresh ?? /content\s*=\s*["']?(.*)>/is.exec(tag)?.[1] ?? '');
  const [, seconds, target] = /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?["']?([^\s"']+)/i.exec(refresh) ?? [];
  return Number(seconds) <= MAX_REFRESH_SECONDS ? target?.replaceAll('&amp;', '&') : undefined;
}

/** Not `fetch`, which may have been pointed at a proxy for the model's sake. */
function get(url: URL, cookies: Map<string, string>, signal: AbortSignal): Promise<IncomingMessage> {
  const client = url.protocol === 'https:' ? https : http;
  const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
  const options = {
    signal,
    agent: false,
    rejectUnauthorized: !isLocal(url.href),
    headers: { accept: 'text/html,*/*', ...(cookie && { cookie }) },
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
