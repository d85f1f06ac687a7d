import * as vscode from 'vscode';
import { reviewError } from '../../base/errors';
import { TIERS } from '../../model/tiers';
import type { ReviewHost } from '../../review';
import type { Budgets } from '../../settings/table';
import type { ApiKey } from './api-key';
import { loadProviders } from '../load-engine';
import { chosen, setting } from '../settings';

export interface ChosenModels extends Pick<ReviewHost, 'model' | 'styleModel'> {
  /** Sizes that fit a small context window. */
  budgets?: Partial<Budgets>;
}

/** Below this context window, the default sizes of a request do not fit. */
const ROOMY_TOKENS = 120_000;

const [SET_KEY, USE_EDITOR_MODEL] = ['Set API key', 'Use a VS Code model'];

/** Which model reviews use, and how the user chooses it. */
export class Models {
  private offered = false;

  constructor(private readonly apiKey: ApiKey) {}

  async forReview(root: vscode.Uri): Promise<ChosenModels> {
    const [provider, languageModel] = [setting('provider'), setting('languageModel')];
    const apiKey = provider === 'anthropic' ? await this.apiKey.read() : undefined;
    if (provider !== 'vscode' && !apiKey) return {};
    const providers = await loadProviders();
    const url = setting('localStyle.url');
    const styleModel = url
      ? providers.localStyleModel({ url, modelId: setting('localStyle.model') })
      : undefined;
    if (apiKey) {
      const baseUrl = chosen('baseUrl', root) ?? process.env.ANTHROPIC_BASE_URL;
      const modelIds = Object.fromEntries(TIERS.map((tier) => [tier, chosen(`models.${tier}`, root)]));
      return { styleModel, model: providers.anthropicModel({ apiKey, baseUrl, modelIds }) };
    }

    // Never another model than the chosen one, even when that one is gone.
    const chat = (await vscode.lm.selectChatModels()).find((one) => idOf(one) === languageModel);
    if (!chat)
      throw reviewError(
        'bad_option',
        '`reviewDeep.languageModel`',
        languageModel,
        'a model that the editor offers now: sign in to its provider, or run "Review Deep: Choose a model"',
      );
    const share = (part: number): number => Math.max(1, Math.floor(chat.maxInputTokens * part));
    const budgets =
      chat.maxInputTokens < ROOMY_TOKENS
        ? { partitionTokens: share(0.4), contextTokens: share(0.15) }
        : undefined;
    return { styleModel, budgets, model: providers.languageModel(chat) };
  }

  async choose(): Promise<void> {
    const chats = await vscode.lm.selectChatModels();
    const hasKey = (await this.apiKey.read()) !== undefined;
    const items = [
      {
        label: 'Anthropic API',
        description: hasKey ? 'with your key' : 'asks for a key',
        use: () => (hasKey ? save('anthropic') : this.useKey()),
      },
      ...chats.map((chat) => ({
        label: chat.name,
        description: `${chat.vendor}, through VS Code; needs no key`,
        use: () => save('vscode', idOf(chat)),
      })),
      { label: 'No model', description: 'the local checks alone', use: () => save('none') },
    ];
    const placeHolder =
      chats.length > 0
        ? 'Choose the model for reviews'
        : 'Choose the model for reviews. VS Code offers none of its own here.';
    await (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.use();
  }

  async useKey(): Promise<void> {
    if ((await this.apiKey.ask()) && setting('provider') !== 'anthropic') await save('anthropic');
  }

  /** Once per window, and without holding up the review. */
  async offer(): Promise<void> {
    if (this.offered || setting('provider') === 'none') return;
    this.offered = true;
    const choices = (await vscode.lm.selectChatModels()).length > 0 ? [USE_EDITOR_MODEL, SET_KEY] : [SET_KEY];
    const answer = await vscode.window.showInformationMessage(
      'No API key is set, so Review Deep runs only its local checks.',
      ...choices,
    );
    if (answer) await (answer === SET_KEY ? this.useKey() : this.choose());
  }
}

function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

async function save(provider: string, languageModel?: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration('reviewDeep');
  if (languageModel) await settings.update('languageModel', languageModel, true);
  await settings.update('provider', provider, true);
}
