import { isDeepStrictEqual } from 'node:util';
import { hashOf } from '../base/hash';
import { compareText, truncate } from '../base/text';
import { converse, NO_MORE_TOOLS } from './conversation';
import { Dispatcher, type DispatchOptions } from './dispatcher';
import { ModelFailure, type FailureReason } from './failure';
import { schemaInWords, type Model, type ModelReply, type ModelRequest, type ToolSpec } from './model';
import { ReplyCache } from './reply-cache';
import { answersIn, endsEarly } from './reply-json';
import type { Spend, Spent } from './spend';
import type { Tier } from './tiers';

export interface Toolbox {
  specs: ToolSpec[];
  /** A bad call gets an explanation as its result. */
  run(name: string, input: unknown): Promise<string>;
}

export type Asked = Omit<ModelRequest, 'model' | 'rounds' | 'tools' | 'maxTokens'> & {
  tier: Tier;
  toolbox?: Toolbox;
};

export interface Question<Answer> extends Asked {
  /** Undefined when the JSON is not an answer to this question. */
  read(json: unknown): Answer | undefined;
  /** False for an answer that a rerun should ask for again. */
  isFinal?(answer: Answer): boolean | Promise<boolean>;
  /** Times to ask before an unusable reply is a failure. Default: 2. */
  attempts?: number;
}

export interface SessionOptions extends DispatchOptions {
  replyTokens: number;
  contextSize?: number;
  /** The id of the model that answers what another declines. */
  fallbackModel?: string;
  cacheDir?: string;
  hints?: Partial<Record<FailureReason | 'context_size', string>>;
  /** Applied to all that is sent or cached. */
  redact: <T>(value: T) => T;
  log: (message: string) => void;
}

const UNUSABLE = {
  done: 'it was not in the required format',
  tools: 'it kept calling tools',
  cut_off: 'it was cut off',
};

/** The one place where a review talks to its model. */
export class ModelSession {
  private readonly dispatcher: Dispatcher;
  private readonly cache?: ReplyCache;
  /** By task, how often its reply was cut off. */
  private readonly cuts = new Map<string, number>();
  private readonly notes = new Set<string>();

  constructor(
    readonly model: Model,
    private readonly options: SessionOptions,
  ) {
    this.dispatcher = new Dispatcher(model, options);
    this.cache = options.cacheDir ? new ReplyCache(options.cacheDir) : undefined;
  }

  /** A failure is an outcome that the review must record, so it is returned. Only a cancel, a wait for an agent or a bug throws. */
  async ask<Answer>(question: Question<Answer>): Promise<Answer | ModelFailure> {
    try {
      const { request, key } = this.requestOf(question);
      return (await this.recall(key, question)) ?? (await this.answerOrFallBack(question, request, key));
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      return new ModelFailure(error.reason, { hint: this.options.hints?.[error.reason], ...error.details });
    }
  }

  /** Whether a reply to the question is cached. What it looked up is not checked again. */
  async remembers(question: Asked): Promise<boolean> {
    return (await this.cache?.get(this.requestOf(question).key)) !== undefined;
  }

  get spend(): Spend {
    return this.dispatcher.spend;
  }

  get isCached(): boolean {
    return this.cache !== undefined;
  }

  /** What a reader of the report should know of how it was answered. */
  get limitations(): string[] {
    return [...this.notes].sort(compareText);
  }

  async close(): Promise<Spent> {
    const spent = this.dispatcher.spend.total();
    if (spent.requests > 0) await this.cache?.prune();
    return spent;
  }

  private requestOf(question: Asked): { request: ModelRequest; key: string } {
    const { task, tier, effort, system, material, instruction, replySchema, cacheUpTo } = question;
    const request: ModelRequest = {
      ...this.options.redact({ system, material, instruction }),
      ...(question.images?.length && { images: question.images }),
      task,
      effort,
      replySchema,
      cacheUpTo,
      model: this.model.ids[tier],
      maxTokens: this.options.replyTokens,
      tools: question.toolbox?.specs ?? [],
      rounds: [],
    };
    return { request, key: hashOf(this.model.endpoint, request) };
  }

  private async recall<Answer>(key: string, question: Question<Answer>): Promise<Answer | undefined> {
    const entry = await this.cache?.get(key);
    if (!entry) return undefined;
    for (const { name, input, resultHash } of entry.lookups) {
      if (hashOf(await this.lookUp(question.toolbox, name, input)) !== resultHash) return undefined;
    }
    for (const note of entry.notes) this.notes.add(note);
    return question.read(entry.output);
  }

  private async answerOrFallBack<Answer>(
    question: Question<Answer>,
    request: ModelRequest,
    key: string,
  ): Promise<Answer> {
    try {
      return await this.answer(question, request, key);
    } catch (error) {
      const { fallbackModel: model } = this.options;
      if (!(error instanceof ModelFailure) || error.reason !== 'refused' || !model || model === request.model)
        throw error;
      const why = error.details.detail ? ` (${error.details.detail})` : '';
      const note = `${request.model} declined ${truncate(request.task, 40)}${why}, so the fallback model ${model} answered it.`;
      return this.answer(question, { ...request, model }, key, [note]);
    }
  }

  private async answer<Answer>(
    question: Question<Answer>,
    request: ModelRequest,
    key: string,
    notes: string[] = [],
  ): Promise<Answer> {
    const { task, replySchema, toolbox, attempts = 2 } = question;
    const { redact, contextSize, log } = this.options;
    let { instruction } = request;
    for (let attempt = 1; ; attempt++) {
      const { reply, lookups } = await converse(this.withRoom({ ...request, instruction }), {
        contextSize,
        send: (round) => this.dispatcher.send(round),
        lookUp: ({ name, input }) => this.lookUp(toolbox, name, input),
      });
      const objects = answersIn(reply, replySchema).map(redact);
      const [output, ...others] = objects.filter((json) => question.read(json) !== undefined);
      // Of two different answers in one reply, either could be the real one.
      if (output && others.every((other) => isDeepStrictEqual(other, output))) {
        const answer = question.read(output) as Answer;
        if (toolbox && reply.lacks?.includes('tools'))
          notes.push(`${request.model} cannot use tools, so it looked nothing up.`);
        for (const note of notes) this.notes.add(note);
        if ((await question.isFinal?.(answer)) ?? true)
          await this.cache?.set(key, { output, notes, lookups: redact(lookups) });
        return answer;
      }

      const stop = reply.stop === 'done' && endsEarly(reply.text) ? 'cut_off' : reply.stop;
      // The same request would end in the same way.
      if (stop === 'refused' || stop === 'too_long') throw this.failureOf(reply);
      await this.model.sendBack?.(request);
      log(`${task}: unusable reply (${UNUSABLE[stop]})`);
      if (stop === 'cut_off') this.cuts.set(task, (this.cuts.get(task) ?? 0) + 1);
      // Some endpoints accept a reply schema and ignore it.
      if (reply.stop === 'done') instruction = `${request.instruction}\n\n${schemaInWords(replySchema)}`;
      if (attempt >= attempts) throw new ModelFailure('invalid_reply', { detail: UNUSABLE[stop] });
    }
  }

  /** A reply that was cut off gets twice the room, and after that less effort too, since thinking takes from the same room. */
  private withRoom(request: ModelRequest): ModelRequest {
    const cuts = Math.min(2, this.cuts.get(request.task) ?? 0);
    const most = Math.max(request.maxTokens, Math.floor((this.options.contextSize ?? Infinity) / 2));
    const maxTokens = Math.min(request.maxTokens * 2 ** cuts, most);
    return { ...request, maxTokens, effort: cuts === 2 ? 'low' : request.effort };
  }

  private failureOf({ stop, detail }: ModelReply): ModelFailure {
    if (stop === 'refused') return new ModelFailure('refused', { detail });
    return new ModelFailure('invalid_reply', {
      detail,
      cause: "The request does not fit the model's context",
      remedy:
        'Give the model more context, state its size so that the parts are smaller, or review fewer files.',
      hint: this.options.hints?.context_size,
    });
  }

  private async lookUp(toolbox: Toolbox | undefined, name: string, input: unknown): Promise<string> {
    return toolbox ? this.options.redact(await toolbox.run(name, input)) : NO_MORE_TOOLS;
  }
}
