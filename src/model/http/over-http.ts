import { reviewError } from '../../base/errors';
import { jsonIn } from '../../base/jsonc';
import { isHttpUrl } from '../../base/text';
import { hasRoomForWebAssembly, MAKE_ROOM, NO_ROOM } from '../../base/web-assembly';
import { replyDeadline, type Patience } from '../deadline';
import { ModelFailure } from '../failure';
import { noReply, schemaInWords, type Model, type ModelReply, type ModelRequest } from '../model';
import { failureOf, isFiltered, isTooLong, isTooMuchRoom, saidIn, type Service } from './errors';

/** One API's way to ask. */
export interface Dialect<Feature extends string> {
  /** What an endpoint or a model may lack, each with the words by which its error names it. The first match counts. */
  features: Record<Feature, RegExp>;
  exchange(request: ModelRequest, call: Call<Feature>): Promise<ModelReply>;
}

export interface Call<Feature extends string> {
  has: (feature: Feature) => boolean;
  /** Later requests to this model go without it. */
  giveUp: (feature: Feature) => void;
  options: { signal: AbortSignal; headers: Record<string, string> };
  /** More of the reply has come. A keep-alive is not that. */
  onContent: () => void;
}

export const NO_TOOLS_SAID =
  /(support|unknown|unrecognized|unexpected).{0,40}\btool(s| use| call)|\btool(s| use| choice| call\w*)\b.{0,60}(not supported|unsupported|requires|not permitted)/i;

/** The statuses with which servers refuse a feature. */
const REFUSALS = [400, 404, 422, 500, 501];
const LEAST_ROOM = 2000;

/** Sends through a dialect, within deadlines, and without what the endpoint turns out to lack. */
export function overHttp<Feature extends string>(
  dialect: Dialect<Feature>,
  service: Service & Patience,
): Model['send'] {
  const lacking = new Set<string>();
  const mostRoom = new Map<string, number>();
  /** A local server answers one request at a time, so one that has not begun is not stalled while another goes on. */
  const queued = new Set<{ progress(): void }>();
  let lastContentAt = 0;
  let canConnect: boolean | undefined;

  return async function send(given, signal, onStart): Promise<ModelReply> {
    // Node's HTTP client is WebAssembly too, and ends the process if it cannot start.
    if (!(canConnect ??= hasRoomForWebAssembly()))
      throw new ModelFailure('network', { detail: NO_ROOM, remedy: MAKE_ROOM, permanent: true });
    signal.throwIfAborted();
    const { model, task } = given;
    const request = { ...given, maxTokens: Math.min(given.maxTokens, mostRoom.get(model) ?? Infinity) };
    const features = (Object.keys(dialect.features) as Feature[]).filter(
      (feature) => !lacking.has(`${model} ${feature}`),
    );
    const has = (feature: string): boolean => features.includes(feature as Feature);
    const giveUp = (feature: Feature): void => void lacking.add(`${model} ${feature}`);

    const stop = new AbortController();
    const abort = (): void => stop.abort();
    // A search for credentials does not heed the signal.
    const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener('abort', reject));
    const deadline = replyDeadline(service, abort);
    signal.addEventListener('abort', abort);
    queued.add(deadline);
    const onContent = (): void => {
      if (queued.delete(deadline)) onStart();
      lastContentAt = performance.now();
      for (const one of [deadline, ...queued]) one.progress();
    };
    const sentAt = performance.now();
    let said, wasQueued;
    try {
      const options = { signal: stop.signal, headers: { 'x-review-deep-task': task } };
      const reply = await Promise.race([
        stopped,
        dialect.exchange(request, { has, giveUp, options, onContent }),
      ]);
      const abilities = ['schema', 'tools', 'caching'] as const;
      return { ...reply, lacks: abilities.filter((one) => one in dialect.features && !has(one)) };
    } catch (error) {
      signal.throwIfAborted();
      deadline.throwIfMissed();
      said = saidIn(error);
    } finally {
      deadline.clear();
      wasQueued = queued.delete(deadline) && lastContentAt > sentAt;
      signal.removeEventListener('abort', abort);
    }

    // Node gives up on a reply that has not begun in five minutes.
    if (wasQueued && !said.status && /timed out|headers timeout/i.test(said.message))
      return send(request, signal, onStart);
    if (isTooMuchRoom(said) && request.maxTokens >= 2 * LEAST_ROOM) {
      const maxTokens = Math.floor(request.maxTokens / 2);
      // Where the prompt's size is the cause, a smaller request may still have all of its room.
      if (!isTooLong(said)) mostRoom.set(model, maxTokens);
      return send({ ...request, maxTokens }, signal, onStart);
    }
    if (isTooLong(said)) return noReply('too_long');
    if (isFiltered(said)) return noReply('refused', 'content filter');
    const { status = 0, message } = said;
    const refused = REFUSALS.includes(status) && features.find((one) => dialect.features[one].test(message));
    if (!refused) throw failureOf(said, model, service);
    giveUp(refused);
    return send(request, signal, onStart);
  };
}

/** The system prompt, with what the request cannot say in fields of its own. */
export function systemOf(
  { system, replySchema, tools }: ModelRequest,
  { showsSchema, hasTools }: { showsSchema: boolean; hasTools: boolean },
): string {
  return [
    system,
    ...(showsSchema ? [] : [schemaInWords(replySchema)]),
    ...(hasTools || tools.length === 0 ? [] : ['You have no tools here. Answer from the material.']),
  ].join('\n\n');
}

/** A base URL, less the end that the SDK adds itself. */
export function baseOf(url: string, added?: RegExp): string {
  if (/^(\w+:\/\/)?[^/]*@/.test(url)) throw reviewError('url_with_login');
  if (!isHttpUrl(url)) throw reviewError('bad_option', 'The endpoint', url, 'an http or https URL');
  const base = url.replace(/\/+$/, '');
  return added ? base.replace(added, '') : base;
}

/** Keeps back the headers that an SDK would take from this variable, which may hold another gateway's secret. */
export function withoutHeadersOf(variable: string): Record<string, null> {
  const names = process.env[variable]?.match(/(?<=^\s*)[\w-]+(?=\s*:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name, null]));
}

/** A tool's input. The tool explains one that is not JSON. */
export function inputOf(json: string): unknown {
  return jsonIn(json) ?? {};
}
