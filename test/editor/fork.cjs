// Put before the extension's own code, this makes the editor a fork: it has Copilot's models, and takes no tools.
{
  const { lm, LanguageModelTextPart } = require('vscode');
  lm.registerTool = () => {
    throw new Error('Not implemented');
  };
  const chat = { vendor: 'copilot', id: 'stand-in', name: 'Stand-in', maxInputTokens: 128_000 };
  const sendRequest = async () => ({ stream: [new LanguageModelTextPart('{"findings": []}')] });
  lm.selectChatModels = async () => [{ ...chat, sendRequest, countTokens: async () => 1 }];
}
