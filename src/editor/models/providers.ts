// The entry of dist/providers.js, which loads on first use.
export { localStyleModel } from '../../model/local-style';
export { connectTo, PROVIDERS, providersIn } from '../../model/providers/list';
export { editorModel } from './language-model';
