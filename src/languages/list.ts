import { extname } from 'node:path';
import { c } from './c';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import type { Language } from './language';
import { php } from './php';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { script } from './script';

const LANGUAGES = [script, python, go, java, rust, csharp, c, ruby, php];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) =>
    Object.keys(language.grammars).map((extension) => [extension, language] as const),
  ),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extname(path));
}
