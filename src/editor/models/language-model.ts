import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { estimateTokens, truncate } from '../../base/text';
import { replyDeadline } from '../../model/deadline';
import { ModelFailure } from '../../model/failure';
import {
  NO_USAGE,
  schemaInWords,
  type Model,
  type ModelReply,
  type ModelRequest,
  type ToolCall,
} from '../../model/model';

const CHOOSE_ANOTHER = 'Run "Review Deep: Choose a model" to pick another.';

/** One of the editor's own models. That API has no system role, reply schema, usage, stop reason or caching. */
export function languageModel(chat: vscode.LanguageModelChat): Model {
  const id = `${chat.vendor}/${chat.id}`;
  return {
    endpoint: 'vscode',
    modelId: () => id,
    send: (request, signal, onStart) => send(chat, request, signal, onStart),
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
    const usage = {
      ...NO_USAGE,
      input: estimateTokens(JSON.stringify(request)),
      output: estimateTokens(text),
    };
    return { stop: toolCalls.length > 0 ? 'tools' : 'done', text, toolCalls, usage };
  };
  try {
    signal.throwIfAborted();
    return await Promise.race([read(), cancelled]);
  } catch (error) {
    signal.throwIfAborted();
    if (/token limit|too (long|large)|context (length|window)/i.test(messageOf(error)))
      return { stop: 'too_long', text: '', toolCalls: [], usage: NO_USAGE };
    throw failureOf(error);
  } finally {
    deadline.clear();
    signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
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

function failureOf(error: unknown): ModelFailure {
  const detail = truncate(messageOf(error), 200);
  switch ((error as Partial<vscode.LanguageModelError>).code) {
    case 'NoPermissions':
      return new ModelFailure('auth', {
        detail,
        cause: 'Review Deep may not use this language model',
        remedy: 'Review again and allow it when the editor asks.',
      });
    case 'NotFound':
      return new ModelFailure('unknown_model', { detail, remedy: CHOOSE_ANOTHER });
    case 'Blocked':
      return new ModelFailure('rate_limited', {
        detail,
        permanent: true,
        remedy: `Retry when its quota allows. ${CHOOSE_ANOTHER}`,
      });
    default:
      return new ModelFailure('network', { detail, remedy: `Retry. ${CHOOSE_ANOTHER}` });
  }
}
