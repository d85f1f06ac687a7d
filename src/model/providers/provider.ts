import type { Patience } from '../deadline';
import type { Answerer, Model } from '../model';
import type { Tier } from '../tiers';

/** A source of models. Its SDK is loaded on first use, so declaring one costs nothing. */
export interface Provider {
  title: string;
  /** What it is for and what it needs, in a line. */
  about: string;
  /** The one shell that can use it, if not both. */
  only?: 'editor' | 'terminal';
  /** Without these, the user names the model. */
  ids?: Record<Tier, string>;
  /** The variable that holds its key. The editor keeps the key in its secret storage. */
  key?: { variable: string; title: string; isOptional?: true };
  /** What else it needs to be told, by the name of the editor's setting. */
  options?: Record<string, ProviderOption>;
  connect(connection: Connection): Answerer | Promise<Answerer>;
}

interface ProviderOption {
  /** It is read where the setting is empty, and by the command line. */
  variable: string;
  title: string;
  about: string;
  isEndpoint?: true;
  /** "Choose a model" asks for it, and offers this. */
  asked?: string;
}

export interface Connection extends Patience {
  /** The environment, under the user's settings. No value is empty. */
  env: Record<string, string | undefined>;
  ids: Record<Tier, string>;
  /** Only the editor can reach its own models. */
  editorModel?: (id: string) => Promise<Model>;
}
