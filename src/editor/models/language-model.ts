import * as vscode from 'vscode';
import { sum } from '../../base/collections';
import { messageOf, reviewError } from '../../base/errors';
import { estimateTokens, truncate } from '../../base/text';
import { replyDeadline } from '../../model/deadline';
import { ModelFailure } from '../../model/failure';
import {
  NO_USAGE,
  noReply,
  schemaInWords,
  type Model,
  type ModelReply,
  type ModelRequest,
  type ToolCall,
} from '../../model/model';
import { everyTier } from '../../model/tiers';
import { chatModels, idOf } from './chat-models';

/** What the provider adds around each part, on the high side. */
const FRAMING_TOKENS = 100;

const CHOOSE_ANOTHER = 'Run "Review Deep: Choose a model" to pick another.';

/** One of the editor's own models. That API has no system role, reply schema, usage, stop reason or caching. */
export async function editorModel(id: string): Promise<Model> {
  const chats = await chatModels();
  // Never another model than the chosen one, even when that one is gone.
  const chatOf = (wanted: string): vscode.LanguageModelChat | undefined =>
    chats.find((one) => idOf(one) === wanted);
  const chosen = chatOf(id);
  if (!chosen) {
    const valid =
      'a model that the editor offers now: sign in to its provider, or run "Review Deep: Choose a model"';
    throw reviewError('bad_option', '`reviewDeep.languageModel`', id, valid);
  }
  return {
    endpoint: 'vscode',
    ids: everyTier(id),
    contextSize: chosen.maxInputTokens,
    billsByRequest: chosen.vendor === 'copilot',
    async send(request, signal, onStart) {
      const chat = chatOf(request.model);
      if (!chat) throw failureOf(vscode.LanguageModelError.NotFound(request.model));
      return send(chat, request, signal, onStart);
    },
  };
}

async function send(
  chat: vscode.LanguageModelChat,
  request: ModelRequest,
  signal: AbortSignal,
  onStart: () => void,
): Promise<ModelReply> {
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = (): void => cancellation.cancel();
  // Not every provider ends its stream when it is cancelled.
  const cancelled = new Promise<never>((_, reject) =>
    cancellation.token.onCancellationRequested(() => reject(new Error('no answer in time'))),
  );
  const deadline = replyDeadline({}, cancel);
  signal.addEventListener('abort', cancel);
  const read = async (): Promise<ModelReply> => {
    const justification = 'Review Deep sends your change and the code around it to this model for review.';
    // Copilot makes a long conversation fit by dropping its first message, which holds the change.
    if (!(await fits(chat, request, cancellation.token))) return noReply('too_long');
    const { stream } = await chat.sendRequest(
      messagesOf(request),
      { justification, tools: request.tools },
      cancellation.token,
    );
    let text = '';
    const toolCalls: ToolCall[] = [];
    for await (const part of stream) {
      if (cancellation.token.isCancellationRequested) break;
      deadline.progress();
      if (!text && toolCalls.length === 0) onStart();
      if (part instanceof vscode.LanguageModelTextPart) text += part.value;
      if (part instanceof vscode.LanguageModelToolCallPart)
        toolCalls.push({ id: part.callId, name: part.name, input: part.input });
    }
    return { stop: toolCalls.length > 0 ? 'tools' : 'done', text, toolCalls, usage: NO_USAGE };
  };
  try {
    signal.throwIfAborted();
    return await Promise.race([read(), cancelled]);
  } catch (error) {
    signal.throwIfAborted();
    deadline.throwIfMissed();
    const said = messageOf(error);
    if (/response (was |is )?too long/i.test(said)) return noReply('cut_off');
    if (/response (got |was )?filtered/i.test(said)) return noReply('refused', 'content filter');
    if (!/^Chat/.test(nameOf(error)) && /token limit|too (long|large)|context (length|window)/i.test(said))
      return noReply('too_long');
    throw failureOf(error);
  } finally {
    deadline.clear();
    signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}

async function fits(
  chat: vscode.LanguageModelChat,
  { system, material, instruction, replySchema, tools, rounds }: ModelRequest,
  token: vscode.CancellationToken,
): Promise<boolean> {
  const texts = [
    ...[system, schemaInWords(replySchema), material, instruction, JSON.stringify(tools)],
    ...rounds.flatMap(({ reply, results }) => [reply.text + JSON.stringify(reply.toolCalls), ...results]),
  ];
  // Copilot counts a message's text alone, so the parts are counted as text.
  const count = async (text: string): Promise<number> => chat.countTokens(text, token);
  const counts = await Promise.all(texts.map((text) => count(text).catch(() => estimateTokens(text))));
  return sum(counts) + FRAMING_TOKENS * texts.length <= chat.maxInputTokens;
}

function messagesOf({
  system,
  material,
  instruction,
  replySchema,
  rounds,
}: ModelRequest): vscode.LanguageModelChatMessage[] {
  const { LanguageModelChatMessage: Message, LanguageModelTextPart: Text } = vscode;
  return [
    Message.User([system, schemaInWords(replySchema), material, instruction].join('\n\n')),
    ...rounds.flatMap(({ reply: { text, toolCalls }, results }) => [
      Message.Assistant([
        ...(text ? [new Text(text)] : []),
        ...toolCalls.map(
          ({ id, name, input }) => new vscode.LanguageModelToolCallPart(id, name, input ?? {}),
        ),
      ]),
      Message.User(
        toolCalls.map(
          ({ id }, i) => new vscode.LanguageModelToolResultPart(id, [new Text(results[i] ?? '')]),
        ),
      ),
    ]),
  ];
}

/** Copilot names its own errors, and the editor may wrap them. */
function nameOf(error: unknown): string {
  const { name, code = '', cause } = (error ?? {}) as Partial<vscode.LanguageModelError>;
  return [name, (cause as Error | undefined)?.name].find((one) => one?.startsWith('Chat')) ?? code;
}

function failureOf(error: unknown): ModelFailure {
  // The engine's hints are about keys and endpoints, which these models do not have.
  const said = { detail: truncate(messageOf(error), 200), hint: '' };
  switch (nameOf(error)) {
    case 'NoPermissions':
      return new ModelFailure('auth', {
        ...said,
        cause: 'Review Deep may not use this language model',
        remedy: 'Review again and allow it when the editor asks.',
      });
    case 'NotFound':
      return new ModelFailure('unknown_model', { ...said, permanent: true, remedy: CHOOSE_ANOTHER });
    case 'ChatQuotaExceeded':
      return new ModelFailure('budget', {
        ...said,
        cause: "The model's allowance is used up",
        remedy: `Retry when it is renewed. ${CHOOSE_ANOTHER}`,
      });
    case 'ChatRateLimited':
      return new ModelFailure('rate_limited', said);
    case 'Blocked':
      return new ModelFailure('rate_limited', {
        ...said,
        permanent: true,
        remedy: `Retry when its quota allows. ${CHOOSE_ANOTHER}`,
      });
    default:
      return new ModelFailure('network', { ...said, remedy: `Retry. ${CHOOSE_ANOTHER}` });
  }
}
