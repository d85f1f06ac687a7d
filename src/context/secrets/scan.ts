import { isProse, isSecretBearing, isSource } from '../../change/file-kinds';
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
import { labelledWords, nearbyStrings, nearbyWords } from './nearby';
import { providerSecrets } from './providers';
import { gradePublicKeys } from './public-keys';
import { anyOf, apartFrom, type Rule, type Secret } from './secret';
import { yamlSecrets } from './yaml';

const OTHER_CODE = /\.(ipynb|tf|hcl|gradle|bicep|proto|graphql)$/i;
const SCRIPT = /\.((ba|z)?sh|bat|cmd|ps1)$/i;
/** A template or a copy has the format of the file that it is named after. */
const AFTER_FORMAT = /\.(j2|jinja2?|te?mpl|tpl|erb|in|example|sample|template|dist|bak|orig)$/i;

const BY_PATH: [RegExp, Rule][] = [
  [/\.(ya?ml|ini|cfg|cnf|conf|properties|dockerfile)$|(^|\/)(Docker|Container)file[^/]*$/i, settingSecrets],
  [/\.(ya?ml|json)$/i, yamlSecrets],
  [/\.((ba|z)?sh|bat|cmd|ya?ml|dockerfile)$|(^|\/)((Docker|Container)file[^/]*|Makefile)$/i, shellSecrets],
  [/\.(tf|hcl)$/i, terraformDefaults],
  [/\.([cm]?[jt]sx?|py|ipynb|go|java|cs|rs|rb|json|toml|xml|config)$/i, dollarsInStrings],
  [/\.((ba|z)?sh|ps1|ya?ml)$/i, dollarsInSingleQuotes],
  [/\.(ini|cfg|cnf|properties)$/i, dollarsInSettings],
];

const isCode = (path: string): boolean => isSource(path) || OTHER_CODE.test(path);

const inPlainText = anyOf(providerSecrets, assignedSecrets, connectionSecrets);
const inDecodedText = anyOf(inPlainText, unquotedSecrets);

/** Escapes are undone twice, for a string in a notebook's source. */
function throughEncodings(find: Rule): Rule {
  const plain = anyOf(find, inBase64(anyOf(inDecodedText, inEscapes(inPlainText))));
  return anyOf(plain, inEscapes(anyOf(plain, inEscapes(plain))));
}

/** What can be told without a file's name. It is quick enough to run on every text that leaves. */
export const matchSecrets = anyOf(throughEncodings(inPlainText), labelledWords);

export async function scanFile(path: string, text: string): Promise<Secret[]> {
  const format = path.replace(AFTER_FORMAT, '');
  const own = BY_PATH.filter(([paths]) => paths.test(format)).map(([, find]) => find);
  const find = anyOf(
    throughEncodings(anyOf(inPlainText, ...own)),
    ...(isCode(path) ? [] : [unquotedSecrets]),
    ...(isSecretBearing(path) ? [everyValue] : []),
  );
  const hasBareValues = SCRIPT.test(format) || !(isCode(format) || isProse(format));
  const findNearby = hasBareValues ? anyOf(nearbyStrings, nearbyWords) : nearbyStrings;
  const secrets = gradePublicKeys(text, [...find(text), ...(await librarySecrets(path, text))]);
  return [...secrets, ...apartFrom(secrets, findNearby(text))];
}
