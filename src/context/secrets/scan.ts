import { isSecretBearing, isSource } from '../../change/file-kinds';
import {
  assignedSecrets,
  dollarsInSettings,
  dollarsInSingleQuotes,
  dollarsInStrings,
  everyValue,
  settingSecrets,
  shellSecrets,
  terraformDefaults,
  unquotedSecrets,
} from './assignments';
import { connectionSecrets } from './connections';
import { inBase64, inEscapes } from './encoded';
import { librarySecrets } from './library';
import { providerSecrets } from './providers';
import { gradePublicKeys } from './public-keys';
import { anyOf, type Rule, type Secret } from './secret';
import { yamlSecrets } from './yaml';

const OTHER_CODE = /\.(ipynb|tf|hcl|gradle|bicep|proto|graphql)$/i;

const BY_PATH: [RegExp, Rule][] = [
  [/\.(ya?ml|ini|cfg|cnf|conf|properties)$|(^|\/)Dockerfile[^/]*$/i, settingSecrets],
  [/\.ya?ml$/i, yamlSecrets],
  [/\.((ba|z)?sh|bat|cmd|ya?ml)$|(^|\/)(Dockerfile[^/]*|Makefile)$/i, shellSecrets],
  [/\.(tf|hcl)$/i, terraformDefaults],
  [/\.([cm]?[jt]sx?|py|ipynb|go|java|cs|rs|rb|json|toml|xml|config)$/i, dollarsInStrings],
  [/\.((ba|z)?sh|ps1|ya?ml)$/i, dollarsInSingleQuotes],
  [/\.(ini|cfg|cnf|properties)$/i, dollarsInSettings],
];

const inPlainText = anyOf(providerSecrets, assignedSecrets, connectionSecrets);
const inDecodedText = anyOf(inPlainText, unquotedSecrets);

/** Escapes are undone twice, for a string in a notebook's source. */
function throughEncodings(find: Rule): Rule {
  const plain = anyOf(find, inBase64(anyOf(inDecodedText, inEscapes(inPlainText))));
  return anyOf(plain, inEscapes(anyOf(plain, inEscapes(plain))));
}

/** What can be told without a file's name. It is quick enough to run on every text that leaves. */
export const matchSecrets = throughEncodings(inPlainText);

export async function scanFile(path: string, text: string): Promise<Secret[]> {
  const own = BY_PATH.filter(([paths]) => paths.test(path)).map(([, find]) => find);
  const find = anyOf(
    throughEncodings(anyOf(inPlainText, ...own)),
    ...(isSource(path) || OTHER_CODE.test(path) ? [] : [unquotedSecrets]),
    ...(isSecretBearing(path) ? [everyValue] : []),
  );
  return gradePublicKeys(text, [...find(text), ...(await librarySecrets(path, text))]);
}
