import * as vscode from 'vscode';
import { isHttpUrl } from '../../base/text';
import type { ProviderName } from '../../model/providers/list';
import { loadProviders } from '../load-engine';
import { chosen, providerOption, saveSetting, setting } from '../settings';
import { askForKey, type ApiKeys } from './api-key';
import { chatModels, idOf } from './chat-models';
import type { Models } from './models';
import { askFor, chooseFrom } from '../prompts';

const CHOOSE = 'Choose a model';
const SET_KEY = 'Set API key';

export interface NextStep {
  title: string;
  run: () => unknown;
}

/** How the user chooses a model and gives its key. */
export class ModelChooser {
  private offered = false;

  constructor(
    private readonly models: Models,
    private readonly keys: ApiKeys,
    private readonly nextStep: () => NextStep,
  ) {}

  async choose(): Promise<void> {
    const [{ PROVIDERS, providersIn }, chats] = await Promise.all([loadProviders(), chatModels()]);
    const now = setting('provider');
    const inUse = (is: boolean): string | undefined => (is ? 'chosen now' : undefined);
    const items = providersIn('editor').flatMap((name) =>
      name === 'vscode'
        ? chats.map((chat) => ({
            label: chat.name,
            description: inUse(now === name && setting('languageModel') === idOf(chat)),
            detail: `From ${chat.vendor}, through VS Code. It needs no key.`,
            setUp: () => save({ languageModel: idOf(chat), provider: name }),
          }))
        : {
            label: PROVIDERS[name].title,
            description: inUse(chosen('provider') === name),
            detail: PROVIDERS[name].about,
            setUp: () => this.setUp(name),
          },
    );
    const none = {
      label: 'No model',
      description: inUse(now === 'none'),
      detail: 'The local checks alone. Nothing leaves the machine.',
      setUp: () => save({ provider: 'none' }),
    };
    const item = await chooseFrom([...items, none], {
      placeHolder: 'Choose the model for reviews',
      matchOnDetail: true,
    });
    if ((await item?.setUp()) && item !== none) await vscode.commands.executeCommand('reviewDeep.testModel');
  }

  /** Asks for what a provider needs. Nothing is saved, and it gives false, if the user backs out. */
  private async setUp(name: ProviderName): Promise<boolean> {
    const { key, options = {}, ids } = (await loadProviders()).PROVIDERS[name];
    const isSame = setting('provider') === name;
    const values: Record<string, string> = {};
    let hasMoved = false;
    for (const [option, { title, about, asked, variable, isEndpoint }] of Object.entries(options)) {
      if (asked === undefined) continue;
      const before = providerOption(option) ?? (process.env[variable] || asked);
      const value = await ask(title, about, before, (text) =>
        isEndpoint && !isHttpUrl(text) ? 'Give an http or https URL.' : undefined,
      );
      if (value === undefined) return false;
      // What the environment says is left to it, so that a later change there still counts.
      values[option] = value === process.env[variable] ? '' : value;
      hasMoved ||= Boolean(isEndpoint) && value !== before;
    }

    // A key is never taken along to another endpoint.
    const kept = hasMoved ? undefined : await this.keys.read(name);
    const isKnown = key && (key.isOptional ? kept : await this.models.hasAnthropicKey(true));
    const ifEmpty = isKnown
      ? 'Leave it empty to keep the key in use'
      : key?.isOptional && 'Leave it empty if the server needs none';
    const given = key ? await askForKey(key.title, ifEmpty) : '';
    if (given === undefined) return false;

    // One provider's model id means nothing to another.
    const before = (isSame && chosen('model')) || '';
    const model = ids
      ? before
      : await ask('Model', 'Its id, as the server knows it.', before, (text) =>
          text ? undefined : 'Give an id.',
        );
    if (model === undefined) return false;
    if (key) await this.keys.save(name, given || (kept ?? ''));
    return save({ ...values, model, provider: name });
  }

  /** The key of the provider in use, or else Anthropic's, which then becomes the provider. */
  async setKey(): Promise<void> {
    const { name, title } = await this.keyInUse();
    const key = await askForKey(title);
    if (!key) return;
    await this.keys.save(name, key);
    if (setting('provider') !== name) await save({ model: '', provider: name });
    void vscode.window
      .showInformationMessage('The API key is saved.', this.nextStep())
      .then((step) => step?.run());
  }

  async clearKey(): Promise<void> {
    const { name, variable } = await this.keyInUse();
    await this.keys.save(name, '');
    const fallback = process.env[variable]?.trim() ? ` The environment still has ${variable}.` : '';
    void vscode.window.showInformationMessage(`The saved API key is cleared.${fallback}`);
  }

  private async keyInUse(): Promise<{ name: ProviderName; title: string; variable: string }> {
    const { PROVIDERS } = await loadProviders();
    const now = setting('provider');
    const name = now !== 'none' && PROVIDERS[now]?.key ? now : 'anthropic';
    return { name, title: '', variable: '', ...PROVIDERS[name].key };
  }

  /** Once per window, and without holding up the review. */
  async offer(): Promise<void> {
    if (this.offered || setting('provider') === 'none') return;
    this.offered = true;
    const answer = await vscode.window.showInformationMessage(
      'No API key is set, so Review Deep runs only its local checks.',
      CHOOSE,
      SET_KEY,
    );
    if (answer) await (answer === SET_KEY ? this.setKey() : this.choose());
  }
}

async function ask(
  title: string,
  prompt: string,
  value: string,
  faultOf: (text: string) => string | undefined,
): Promise<string | undefined> {
  const validateInput = (text: string): string | undefined => faultOf(text.trim());
  return (await askFor({ title, prompt, value, validateInput }))?.trim();
}

async function save(values: Record<string, string>): Promise<true> {
  for (const [name, value] of Object.entries(values)) await saveSetting(name, value);
  return true;
}
