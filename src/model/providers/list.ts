import { defined } from '../../base/collections';
import { reviewError } from '../../base/errors';
import type { Answerer } from '../model';
import { everyTier, TIERS, type Tier } from '../tiers';
import { agent } from './agent';
import { anthropic } from './anthropic';
import { bedrock } from './bedrock';
import { openai } from './openai';
import type { Connection, Provider } from './provider';
import { vertex } from './vertex';
import { vscode } from './vscode';

/** The settings, the flags and "Choose a model" all follow from this list. */
export const PROVIDERS = { anthropic, bedrock, vertex, openai, vscode, agent };
export type ProviderName = keyof typeof PROVIDERS;

export function providersIn(shell: Provider['only']): ProviderName[] {
  return (Object.keys(PROVIDERS) as ProviderName[]).filter(
    (name) => (PROVIDERS[name].only ?? shell) === shell,
  );
}

export interface Choice extends Omit<Connection, 'ids'> {
  provider: ProviderName;
  /** For every tier that `ids` does not name. */
  model?: string;
  ids?: Partial<Record<Tier, string>>;
}

export function idsOf({ provider, model, ids }: Omit<Choice, 'env'>): Record<Tier, string> {
  const named = { ...(model ? everyTier(model) : PROVIDERS[provider].ids), ...defined(ids) };
  if (TIERS.some((tier) => !named[tier])) throw reviewError('no_model_id', provider);
  return named as Record<Tier, string>;
}

export async function connectTo(choice: Choice): Promise<Answerer> {
  const env = Object.fromEntries(
    Object.entries(choice.env).map(([name, value]) => [name, value?.trim() || undefined]),
  );
  return PROVIDERS[choice.provider].connect({ ...choice, env, ids: idsOf(choice) });
}
