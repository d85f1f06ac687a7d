import { messageOf } from '../../base/errors';
import { truncate } from '../../base/text';
import { ModelFailure } from '../failure';

// What the services say when they fail, in one form. Each SDK has a bundle of its own, so no error is known by its class.

export interface Said {
  /** Absent when no service answered. */
  status?: number;
  message: string;
  /** The service's own names for the error. */
  codes: string;
  headers?: Headers;
}

type Body = { error?: Body; metadata?: { raw?: unknown } } & Record<string, unknown>;

/** An error within a stream comes after the status 200, so its name stands for one. */
const STATUS_OF: [RegExp, number][] = [
  [/rate_limit|throttling|\b429\b/i, 429],
  [/overloaded|unavailable|api_error|server_?e|model(stream|timeout)|\b5\d\d\b/i, 529],
  [/invalid_request|validation|\b400\b/i, 400],
];

export function saidIn(error: unknown): Said {
  const { status, headers, error: whole } = (error ?? {}) as Said & { error?: Body | Body[] };
  const outer = Array.isArray(whole) ? whole[0] : whole;
  const body = outer?.error ?? outer;
  const words = (...values: unknown[]): string =>
    values.filter((value) => typeof value === 'string' || typeof value === 'number').join(' ');
  const codes = words(body?.type, body?.code, body?.status, headers?.get?.('x-amzn-errortype'));
  return {
    status: status ?? STATUS_OF.find(([names]) => names.test(codes))?.[1],
    message: words(body, body?.message, body?.metadata?.raw) || withCause(error),
    codes,
    headers,
  };
}

function withCause(error: unknown): string {
  let cause = error;
  for (let depth = 0; depth < 5 && cause instanceof Error && cause.cause; depth++) ({ cause } = cause);
  // An error in parsing quotes its text, which may be a file of credentials.
  const outer = messageOf(error);
  const inner = messageOf(cause).replace(/Unexpected token[^]*/, 'invalid JSON');
  return outer.includes(inner) ? outer : `${outer} ${inner}`;
}

const TOO_LONG =
  /(prompt|input) is too long|context[ _](length|window|limit|size)|too many (input )?tokens|maximum number of tokens/i;

export function isTooLong({ status, message, codes }: Said): boolean {
  if (status === 429) return /^request too large/i.test(message);
  return status === 413 || (status === 400 && TOO_LONG.test(`${message} ${codes}`));
}

/** The model cannot write a reply as long as was allowed for. */
export function isTooMuchRoom({ status, message }: Said): boolean {
  return (
    status === 400 &&
    /max_?(completion_|output_)?tokens|maximum tokens you requested/i.test(message) &&
    /too (large|high|big)|exceed|at most|less than|maximum|range|>/i.test(message)
  );
}

export function isFiltered({ status, codes }: Said): boolean {
  return status === 400 && /content_filter|policy|invalid_prompt/.test(codes);
}

export interface Service {
  /** Never shown, even where the service repeats one. */
  secrets: (string | undefined)[];
  /** How to get credentials, where they are not a key. */
  signIn?: string;
}

const NO_CREDENTIALS = /^Failed to (resolve AWS|acquire Google)|^No projectId/;
const NOT_SERVED =
  /model identifier is invalid|on-demand throughput|access to (the |this )?model|invalid model|not a valid model|model_not_found|not available for this account/i;

export function failureOf(said: Said, model: string, { secrets, signIn }: Service): ModelFailure {
  const { status, message, codes, headers } = said;
  const hidden = secrets.reduce<string>((text, one) => (one ? text.replaceAll(one, '[key]') : text), message);
  const detail = truncate(`${status ? `HTTP ${status}: ` : ''}${hidden.replace(/\s+/g, ' ')}`, 200);
  const credentials = signIn && { cause: 'The credentials are missing or refused', remedy: signIn, hint: '' };

  if (status === undefined)
    return NO_CREDENTIALS.test(message)
      ? new ModelFailure('auth', { detail, ...credentials })
      : new ModelFailure('network', { detail });
  if (status < 429 && /anthropic-workspace-id|workspace.{0,60}not found/i.test(message))
    return new ModelFailure('auth', {
      detail,
      cause: 'This key needs the id of one of its workspaces',
      remedy:
        "Set ANTHROPIC_WORKSPACE_ID, or the editor's `reviewDeep.anthropic.workspace`, to a workspace's id.",
      hint: '',
    });
  if (status === 404 || (status < 429 && NOT_SERVED.test(`${message} ${codes}`))) {
    const isOfTheModel = /model|deployment/i.test(`${message} ${codes}`) || message.includes(model);
    return new ModelFailure('unknown_model', {
      detail,
      permanent: true,
      ...(isOfTheModel
        ? { cause: `The endpoint does not serve ${model} to you`, remedy: 'Name a model that it does.' }
        : {
            cause: `The endpoint has no such API, or no ${model}`,
            remedy: 'Check its URL, then the model id.',
          }),
    });
  }
  if (status === 401 || status === 403) return new ModelFailure('auth', { detail, ...credentials });
  const isSpent = /credit balance|usage limit|insufficient_quota/i.test(`${message} ${codes}`);
  if (status === 402 || (isSpent && !headers?.get?.('retry-after')))
    return new ModelFailure('budget', {
      detail,
      cause: "The account's credit or quota is used up",
      remedy: 'Add credit, or raise its limit.',
      hint: '',
    });
  if (status === 429) return new ModelFailure('rate_limited', { detail, retryAfterMs: waitAskedIn(headers) });
  if (status >= 500 || status === 408 || status === 424)
    return new ModelFailure('model_overloaded', { detail });
  const remedy = 'Check that the endpoint and the model id are right for this provider.';
  return new ModelFailure('invalid_reply', { detail, remedy, permanent: true });
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** From `retry-after`, or else from when a limit that is used up resets. */
function waitAskedIn(headers?: Headers): number | undefined {
  const get = (name: string): string => headers?.get?.(name) ?? '';
  const resets = ['requests', 'tokens'].flatMap((kind) => [
    get(`anthropic-ratelimit-${kind}-remaining`) === '0' ? get(`anthropic-ratelimit-${kind}-reset`) : '',
    get(`x-ratelimit-remaining-${kind}`) === '0' ? get(`x-ratelimit-reset-${kind}`) : '',
  ]);
  const inMs = get('retry-after-ms') && `${get('retry-after-ms')}ms`;
  const wait = [inMs, get('retry-after'), ...resets].map(msUntil).find((ms) => !Number.isNaN(ms));
  return wait && Math.max(0, wait);
}

/** Seconds, a span such as `1m30s`, or a date. */
function msUntil(text: string): number {
  if (!/^([\d.]+(ms|s|m|h))*[\d.]*$/.test(text) || !text) return Date.parse(text) - Date.now();
  return [...text.matchAll(/([\d.]+)(ms|s|m|h)?/g)].reduce(
    (ms, [, amount, unit = 's']) => ms + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
}
