// The entry of dist/providers.js: the model clients, which load on first use.
export { anthropicModel } from '../../model/anthropic';
export { localStyleModel } from '../../model/local-style';
export { languageModel } from './language-model';
