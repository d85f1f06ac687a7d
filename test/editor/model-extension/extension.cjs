const vscode = require('vscode');

const MODEL = {
  name: 'Scripted',
  family: 'scripted',
  version: '1',
  maxInputTokens: 200_000,
  maxOutputTokens: 16_000,
  capabilities: { toolCalling: true },
};

/** A test sets `script.answer`, from a request's messages and options to the parts of the reply, and `script.count`. */
exports.activate = () => {
  const script = { answer: () => [] };
  const provideTokenCount = async (text) => script.count?.(text) ?? 1;
  if (vscode.lm.registerLanguageModelChatProvider) {
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideTokenCount: (_model, text) => provideTokenCount(text),
      provideLanguageModelChatInformation: () => [{ ...MODEL, id: 'model', isUserSelectable: true }],
      provideLanguageModelChatResponse: async (_model, messages, options, progress) => {
        for (const part of await script.answer(messages, options)) progress.report(part);
      },
    });
  } else {
    // VS Code 1.99 has only this proposed form.
    const provideLanguageModelResponse = async (messages, options, _extension, progress) => {
      for (const part of await script.answer(messages, options)) progress.report({ index: 0, part });
    };
    vscode.lm.registerChatModelProvider(
      'model',
      { provideTokenCount, provideLanguageModelResponse },
      { ...MODEL, vendor: 'scripted' },
    );
  }
  return script;
};
