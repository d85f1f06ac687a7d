import { isProse, isTest } from '../change/file-kinds';
import type { Detector } from './detector';

/** Where `password` is followed by the word for it in another language. */
const TRANSLATIONS = /(^|\/)(_?locales?|i18n|l10n|lang|translations)\//i;

export const addedSecret: Detector = ({ secrets }) =>
  secrets
    // Tests and docs are full of made-up passwords; only a provider's own token format means anything there.
    .filter(({ file, certain }) => certain || !(isTest(file) || isProse(file) || TRANSLATIONS.test(file)))
    .map(({ file, line, kind, certain, digest }) => ({
      strength: certain && !isTest(file) ? 'certain' : 'lead',
      lens: 'security',
      severity: certain && !isTest(file) ? 'Block' : 'Nit',
      category: 'security',
      title: `${certain ? 'A secret' : 'What may be a secret'} is added (${kind}${digest ? ` #${digest}` : ''})`,
      rationale:
        'Anyone who can read the repository can use a committed credential, and deleting it later leaves it in the history.',
      fix: 'Read it from the environment or a secret store. If it was ever pushed, revoke it.',
      place: { file, start: line, end: line },
    }));
