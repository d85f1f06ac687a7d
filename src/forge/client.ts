import '../base/zod';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { abortsAfter } from '../base/cancellable';
import { messageOf, reviewError, ReviewError } from '../base/errors';
import { firstIssue, jsonIn } from '../base/jsonc';
import { isHttpUrl, truncate } from '../base/text';
import type { Line } from './forge';

const ANSWER_WITHIN_MS = 60_000;
const MOST_WAIT_MS = 10 * 60_000;
const MOST_WAITS = 8;
const MOST_PAGES = 200;

/** A forge said no, or nothing. */
export class Refusal extends ReviewError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('forge', message);
  }
}

/** For `catch`, where one of these statuses is an answer. */
export function ifStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Refusal && statuses.includes(error.status))) throw error;
  };
}

export const anything = z.unknown();

interface Options extends Line {
  name: string;
  token: string;
  headers: Record<string, string>;
  /** What the token must be allowed to do. */
  needs: string;
}

/** JSON over HTTP, with pages, deadlines, and waits for a rate limit. */
export class Client {
  private waitedMs = 0;

  constructor(private readonly options: Options) {}

  async send<T>(method: string, url: string, schema: z.ZodType<T>, body?: object): Promise<T> {
    return (await this.exchange(method, url, schema, body)).data;
  }

  /** Every page of a list. The pages are counted here, so the token goes to no address that an answer names. */
  async all<T>(url: string, item: z.ZodType<T>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const { data, headers } = await this.exchange('GET', `${url}&page=${page}`, z.array(item));
      items.push(...data);
      const hasMore =
        /rel="next"/.test(headers.get('link') ?? '') ||
        headers.get('x-next-page') ||
        items.length < Number(headers.get('x-total-count'));
      if (!hasMore || data.length === 0) return items;
    }
    throw new Refusal(0, `${this.options.name} lists too many comments. Open a new pull request.`);
  }

  private async exchange<T>(
    method: string,
    url: string,
    schema: z.ZodType<T>,
    body?: object,
  ): Promise<{ data: T; headers: Headers }> {
    const { name, signal, onWait } = this.options;
    if (!isHttpUrl(url))
      throw reviewError('bad_option', `The address of ${name}`, url, 'an http or https URL');
    for (let tries = 1; ; tries++) {
      const { status, headers, text } = await this.fetch(method, url, body);
      if (status >= 200 && status < 300) {
        const { data, error } = schema.safeParse(jsonIn(text));
        if (error)
          throw this.refusal(
            method,
            url,
            status,
            `an answer that cannot be read: ${firstIssue(error).cause}`,
          );
        return { data, headers };
      }
      // A POST that failed may still have been carried out, so only a refusal for its rate is sent again.
      const mayPass = (status === 0 || status >= 500) && method !== 'POST' && tries < 3;
      const waitMs = rateLimitWait(status, headers, text) ?? (mayPass ? 500 * tries : undefined);
      if (waitMs === undefined || tries > MOST_WAITS || (this.waitedMs += waitMs) > MOST_WAIT_MS)
        throw this.refusal(method, url, waitMs && !mayPass ? 429 : status, text);
      if (!mayPass) onWait(`waiting ${Math.ceil(waitMs / 1000)} s for ${name}'s rate limit`);
      await sleep(waitMs, undefined, { signal });
    }
  }

  /** The status is 0 when nothing answered. */
  private async fetch(
    method: string,
    url: string,
    body?: object,
  ): Promise<{ status: number; headers: Headers; text: string }> {
    const { signal, headers } = this.options;
    try {
      const response = await fetch(url, {
        method,
        body: body && JSON.stringify(body),
        headers: { 'user-agent': 'review-deep', 'content-type': 'application/json', ...headers },
        redirect: 'manual',
        signal: AbortSignal.any([signal, abortsAfter(ANSWER_WITHIN_MS)]),
      });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      signal.throwIfAborted();
      return { status: 0, headers: new Headers(), text: messageOf((error as Error).cause ?? error) };
    }
  }

  private refusal(method: string, url: string, status: number, text: string): Refusal {
    const { name, token, needs } = this.options;
    const said = truncate(
      text
        .replaceAll(token, '[token]')
        .replace(/\/\/[^/@\s]+@/g, '//')
        .replace(/\s+/g, ' '),
      200,
    );
    const remedy = [401, 403].includes(status)
      ? `The token needs ${needs}.`
      : status === 404
        ? `Check the repository and the number, and that the token has ${needs}.`
        : 'Check the address of its API, or run the job again later.';
    const answer = status ? `answered ${status} to` : 'did not answer';
    return new Refusal(status, `${name} ${answer} ${method} ${new URL(url).pathname} (${said}). ${remedy}`);
  }
}

/** GitHub answers 403 as well as 429, and for its secondary limit may name no time. */
function rateLimitWait(status: number, headers: Headers, text: string): number | undefined {
  const header = (name: string): string | null => headers.get(name) ?? headers.get(`x-${name}`);
  const after = header('retry-after');
  const isUsedUp = header('ratelimit-remaining') === '0';
  if (status !== 429 && !(status === 403 && (after || isUsedUp || /rate limit/i.test(text))))
    return undefined;
  const seconds = after
    ? Number(after)
    : isUsedUp
      ? Number(header('ratelimit-reset')) - Date.now() / 1000
      : NaN;
  return Number.isNaN(seconds) ? 60_000 : Math.max(200, 1000 * seconds);
}
