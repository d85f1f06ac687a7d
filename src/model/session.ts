import { isDeepStrictEqual } from 'node:util';
import { hashOf } from '../base/hash';
import { Dispatcher, type DispatchOptions } from './dispatcher';
import { ModelFailure, type FailureReason } from './failure';
import { jsonObjectsIn } from './json';
import { schemaInWords, type Model, type ModelReply, type ModelRequest, type ToolSpec } from './model';
import { ReplyCache, type CacheEntry } from './reply-cache';
import type { Spend, Spent } from './spend';

export interface Toolbox {
  specs: ToolSpec[];
  /** A bad call gets an explanation as its result. */
  run(name: string, input: unknown): Promise<string>;
}

export type Asked = Omit<ModelRequest, 'rounds' | 'tools' | 'maxTokens'> & { toolbox?: Toolbox };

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
  cacheDir?: string;
  hints?: Partial<Record<FailureReason, string>>;
  /** Applied to all that is sent or cached. */
  redact: <T>(value: T) => T;
}

const MAX_TOOL_ROUNDS = 4;
const LAST_ROUND = '\n\nThat was the last round of tools. Give your reply now.';
const NO_MORE_TOOLS = 'Not run: no rounds of tools are left. Give your reply now.';

const UNUSABLE: Record<ModelReply['stop'], string> = {
  done: 'it was not in the required format',
  tools: 'it kept calling tools',
  cut_off: 'it was cut off',
  too_long: "the change does not fit the model's context",
  refused: 'a refusal',
};

/** The one place where a review talks to its model. */
export class ModelSession {
  private readonly dispatcher: Dispatcher;
  private readonly cache?: ReplyCache;

  constructor(
    readonly model: Model,
    private readonly options: SessionOptions,
  ) {
    this.dispatcher = new Dispatcher(model, options);
    this.cache = options.cacheDir ? new ReplyCache(options.cacheDir) : undefined;
  }

  /** A failure is an outcome that the review must record, so it is returned. Only a cancel or a bug throws. */
  async ask<Answer>(question: Question<Answer>): Promise<Answer | ModelFailure> {
    try {
      return await this.answer(question);
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      return new ModelFailure(error.reason, { ...error.details, hint: this.options.hints?.[error.reason] });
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

  private requestOf(question: Asked): { request: ModelRequest; key: string } {
    const { task, tier, effort, system, material, instruction, replySchema, cacheUpTo } = question;
    const request: ModelRequest = {
      ...this.options.redact({ system, material, instruction }),
      ...(question.images?.length && { images: question.images }),
      ...{ task, tier, effort, replySchema, cacheUpTo },
      maxTokens: this.options.replyTokens,
      tools: question.toolbox?.specs ?? [],
      rounds: [],
    };
    return { request, key: hashOf(this.model.endpoint, this.model.modelId(tier), request) };
  }

  private async answer<Answer>(question: Question<Answer>): Promise<Answer> {
    const { task, replySchema, toolbox, attempts = 2 } = question;
    const { request, key } = this.requestOf(question);
    const remembered = await this.recall(key, question);
    if (remembered !== undefined) return remembered;

    const keys = Object.keys(replySchema.properties ?? {});
    let reminder = '';
    for (let attempt = 1; ; attempt++) {
      const { reply, lookups } = await this.converse(
        { ...request, instruction: request.instruction + reminder },
        toolbox,
      );
      const objects = reply.stop === 'done' ? jsonObjectsIn(reply.text, keys).map(this.options.redact) : [];
      const [output, ...others] = objects.filter((json) => question.read(json) !== undefined);
      // Of two different answers in one reply, either could be the real one.
      if (output && others.every((other) => isDeepStrictEqual(other, output))) {
        const answer = question.read(output) as Answer;
        if ((await question.isFinal?.(answer)) ?? true) await this.cache?.set(key, { lookups, output });
        return answer;
      }
      this.options.log(`${task}: unusable reply (${UNUSABLE[reply.stop]})`);
      // Some endpoints accept a reply schema and ignore it.
      if (reply.stop === 'done') reminder = `\n\n${schemaInWords(replySchema)}`;
      if (attempt < attempts) continue;
      throw reply.stop === 'refused'
        ? new ModelFailure('refused')
        : new ModelFailure('invalid_reply', { detail: UNUSABLE[reply.stop] });
    }
  }

  async close(): Promise<Spent> {
    const spent = this.dispatcher.spend.total();
    if (spent.requests > 0) await this.cache?.prune();
    return spent;
  }

  private async recall<Answer>(key: string, question: Question<Answer>): Promise<Answer | undefined> {
    const entry = await this.cache?.get(key);
    if (!entry) return undefined;
    for (const { name, input, resultHash } of entry.lookups) {
      if (hashOf(await this.lookUp(question.toolbox, name, input)) !== resultHash) return undefined;
    }
    return question.read(entry.output);
  }

  private async converse(
    request: ModelRequest,
    toolbox?: Toolbox,
  ): Promise<{ reply: ModelReply; lookups: CacheEntry['lookups'] }> {
    const rounds: ModelRequest['rounds'] = [];
    const lookups: CacheEntry['lookups'] = [];
    for (;;) {
      const reply = await this.dispatcher.send({ ...request, rounds: [...rounds] });
      const roundsLeft = MAX_TOOL_ROUNDS - rounds.length;
      if (reply.stop !== 'tools' || reply.toolCalls.length === 0 || roundsLeft < 0) return { reply, lookups };
      const results = await Promise.all(
        reply.toolCalls.map(async ({ name, input }) => {
          // Taking the tools away would invalidate the prompt cache, so the limit is said in words.
          if (roundsLeft === 0) return NO_MORE_TOOLS;
          const result = await this.lookUp(toolbox, name, input);
          lookups.push({ name, input: this.options.redact(input), resultHash: hashOf(result) });
          return roundsLeft === 1 ? result + LAST_ROUND : result;
        }),
      );
      rounds.push({ reply, results });
    }
  }

  private async lookUp(toolbox: Toolbox | undefined, name: string, input: unknown): Promise<string> {
    return toolbox ? this.options.redact(await toolbox.run(name, input)) : NO_MORE_TOOLS;
  }
}
