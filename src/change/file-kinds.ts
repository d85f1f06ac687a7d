// What a path says about a file.

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|go|java|kts?|scala|groovy|rs|c|h|cc|cpp|cxx|hpp|mm?|cs|fs|vb|swift|rb|php|pl|pm|lua|r|jl|dart|exs?|erl|hs|ml|clj[sc]?|zig|nim|sol|sh|bash|zsh|ps1|bat|cmd|sql|html?|s?css|less)$/i;
const PROSE =
  /\.(md|mdx|markdown|rst|adoc|txt)$|(^|\/)(LICEN[CS]E|NOTICE|AUTHORS|README|CHANGELOG|COPYING)$/i;
const BUILD_TEXT = /(^|\/)(CMakeLists|(requirements|constraints)[^/]*)\.txt$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg|pdf|mp[34]|mov|webm|wav|ogg|woff2?|[ot]tf|eot)$/i;
const DATA =
  /\.(json[lc5]?|ndjson|geojson|[ct]sv|xml|svg|snap|golden|ambr|ipynb|har|log|dat|txt|pot?|ya?ml)$/i;
const TEST =
  /(^|\/)(tests?|__tests__|specs?|e2e|testdata|fixtures|__mocks__)\/|(^|\/)(test_[^/]*|conftest|tests)\.py$|[._-](test|spec)\.\w+$|[a-z0-9](Tests?|IT)\.(java|kt|cs|scala|swift|php)$/;
const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(work\.)?sum|Package\.resolved|packages\.lock\.json|\.terraform\.lock\.hcl|[^/]+\.(lockb?|lockfile))$/;
const SECRET_BEARING =
  /(^|\/)(\.env(\.[^/]+)?|[^/]+\.env|\.envrc|[._]netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|\.aws\/credentials|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p8|p12|pfx|jks|keystore|ppk))$/i;
const TEMPLATE = /\.(example|sample|template|dist|defaults?)(\.env)?$|(^|\/)(example|sample|template)\.env$/i;

export const isSource = (path: string): boolean => SOURCE.test(path);
export const isProse = (path: string): boolean => PROSE.test(path) && !BUILD_TEXT.test(path);
export const isMedia = (path: string): boolean => MEDIA.test(path);
export const isData = (path: string): boolean => DATA.test(path);
export const isTest = (path: string): boolean => TEST.test(path);
export const isLockfile = (path: string): boolean => LOCKFILE.test(path);

/** A file that exists to hold secrets. It is named to a model and never sent. */
export function isSecretBearing(path: string): boolean {
  return SECRET_BEARING.test(path) && !TEMPLATE.test(path) && !isSource(path);
}

export function isMinified(path: string, lines: string[] = []): boolean {
  if (/\.min\.(js|css)$|\.([cm]?js|css)\.map$/.test(path)) return true;
  // By most of its lines, so that one long string does not hide a hand-written file.
  const long = lines.filter(({ length }) => length > 1000).length;
  return /\.([cm]?js|css)$/.test(path) && 3 * long > lines.length;
}

/** The part of a project that a file belongs to: its first two folders. */
export function componentOf(path: string): string {
  return path.split('/').slice(0, -1).slice(0, 2).join('/') || '.';
}
