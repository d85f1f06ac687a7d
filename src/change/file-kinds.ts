// What a path says about a file.

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|ipynb|go|java|kts?|scala|groovy|rs|c|h|cc|cpp|cxx|hh|hpp|hxx|mm?|cs|fs|vb|swift|rb|rake|php|pl|pm|lua|r|jl|dart|exs?|erl|hs|ml|clj[sc]?|zig|nim|sol|sh|bash|zsh|ps1|bat|cmd|sql|html?|s?css|less)$/i;
const PROSE =
  /\.(md|mdx|markdown|rst|adoc|txt)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|README|CHANGELOG|COPYING)$/i;
const BUILD_TEXT = /(^|\/)(CMakeLists|(requirements|constraints)[^/]*)\.txt$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg|pdf|mp[34]|mov|webm|wav|ogg|woff2?|[ot]tf|eot)$/i;
const DATA = /\.(json[lc5]?|ndjson|geojson|[ct]sv|xml|svg|snap|golden|ambr|har|log|dat|txt|pot?|ya?ml)$/i;
/** These hold settings as often as data, so their place must tell. */
const CONFIG = /\.(json[c5]?|xml|ya?ml)$/i;
const OF_DATA =
  /(^|[/._-])(data(sets?)?|dumps?|locales?|i18n|translations|assets|static|cassettes|snapshots?)[/._-]/i;
const TEST =
  /(^|\/)(tests?|__tests__|e2e|testdata|fixtures|__mocks__|[^/]+\.\w*Tests?)\/|(^|\/)(test_[^/]*|conftest|tests)\.py$|[._-](test|spec)\.\w+$|[a-z0-9](Tests?|IT)\.(java|kt|cs|scala|swift|php)$/;
const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(work\.)?sum|Package\.resolved|packages\.lock\.json|\.terraform\.lock\.hcl|[^/]+\.(lockb?|lockfile))$/;
const SECRET_BEARING =
  /(^|\/)((\.env|\.dev\.vars)([._-][^/]+)?|[^/]+\.env(\.(bak|backup|old|orig|local))?|\.envrc|[._]netrc|\.pgpass|pgpass\.conf|\.?vault[_-]pass(word)?(\.txt)?|\.?secrets\/[\w-]*(password|secret|token|key)(\.txt)?|\.pypirc|\.htpasswd|\.git-credentials|\.aws\/credentials|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p8|p12|pfx|jks|keystore|ppk))$/i;
const TEMPLATE =
  /(\.|\.env[_-])(example|sample|template|dist|defaults?)(\.env)?$|(^|\/)(example|sample|template)\.env$/i;

export const isSource = (path: string): boolean => SOURCE.test(path);
export const isProse = (path: string): boolean => PROSE.test(path) && !BUILD_TEXT.test(path);
export const isMedia = (path: string): boolean => MEDIA.test(path);
export const isData = (path: string): boolean => DATA.test(path);
export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);
/** A `spec` folder may also hold the description of an API or a deployment. */
export const isTest = (path: string): boolean =>
  TEST.test(path) || (/(^|\/)specs?\//.test(path) && isSource(path));
export const isProductCode = (path: string): boolean => isSource(path) && !isTest(path);
/** Broken on purpose, or filled in later. */
export const isSampleCode = (path: string): boolean =>
  /(^|\/)(_*fixtures?_*|testdata|templates?)\/|\btests?\/(.*\/)?_*(samples|cases|snapshots?)_*\//.test(path);
export const isLockfile = (path: string): boolean => LOCKFILE.test(path);

/** Data that is not worth reading once there is much of it. */
export function isBulk(path: string): boolean {
  return isData(path) && !BUILD_TEXT.test(path) && (!CONFIG.test(path) || isTest(path) || OF_DATA.test(path));
}

/** A file that exists to hold secrets. It is named to a model and never sent. */
export function isSecretBearing(path: string): boolean {
  return SECRET_BEARING.test(path) && !TEMPLATE.test(path) && !isSource(path);
}

export function isMinified(path: string, lines: string[] = []): boolean {
  if (/\.min\.(js|css)$|\.([cm]?js|css)\.map$/.test(path)) return true;
  if (!/\.([cm]?js|css)$/.test(path)) return false;
  // By the code on most of its lines, so that long strings do not hide a file that a person wrote.
  return 3 * lines.filter((line) => line.length > 1000 && lengthOfCode(line) > 500).length > lines.length;
}

function lengthOfCode(line: string): number {
  let length = 0;
  let quote = '';
  for (let i = 0; i < line.length; i++) {
    const char = line.charAt(i);
    if (quote && char === '\\') i++;
    else if (quote) quote = char === quote ? '' : quote;
    else if (`"'\``.includes(char)) quote = char;
    else length++;
  }
  return length;
}

/** The part of a project that a file belongs to: its first two folders. */
export function componentOf(path: string): string {
  return path.split('/').slice(0, -1).slice(0, 2).join('/') || '.';
}
