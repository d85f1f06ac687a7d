import { reviewError } from '../../base/errors';
import type { Provider } from './provider';

export const vscode: Provider = {
  title: "VS Code's models",
  about: "One of the editor's own models, such as GitHub Copilot's. It needs no key.",
  only: 'editor',
  connect({ editorModel, ids }) {
    if (!editorModel) throw reviewError('bad_option', 'The provider', 'vscode', 'it in the editor only');
    return editorModel(ids.sonnet);
  },
};
