import { flatMapInSteps, heedCancel } from '../base/cancellable';
import { addedLines, removedLines } from '../change/change';
import { isSecretBearing, isTest } from '../change/file-kinds';
import { isCommentLine } from '../context/code/names';
import { languageOf } from '../languages/list';
import type { Detector, LocalClaim } from './detector';

interface Dump {
  name: string;
  isFile: boolean;
}

const CI =
  /(^|\/)(\.github\/(workflows|actions)\/.+|\.(circleci|buildkite)\/.+|action|\.gitlab-ci|\.travis|\.drone|(azure|bitbucket)-pipelines|cloudbuild|buildspec)\.ya?ml$|(^|\/)Jenkinsfile$/;
const SHELL = /\.(sh|bash|zsh|ps1|mk)$|(^|\/)(Makefile|[jJ]ustfile|Dockerfile[^/]*|package\.json)$/;
/** What stands before the command in YAML, a Dockerfile, a Makefile, a Jenkinsfile or package.json. */
const WRAPPER =
  /^\s*(?:(?:- )?(?:run|script|command|bash):\s+|- |RUN |@|sh\s+(?=["'])|"[\w:-]+":\s*)?(["']?)(.*?)\1,?\s*$/;
const SECRET_NAME =
  /(^|_)(secret|password|passwd|passphrase|token|(api|secret|private|access|signing)_?key)$/i;
const HARMLESS_NAME = /(^|_)(has|is|use|no|public|page|next|csrf|example|dummy)_/i;
/** Certificates and public keys share these endings with private ones. */
const MAY_BE_PUBLIC = /\.(pem|key)$/i;
const PRINT_CALL = /^\s*(print|console\.\w+|fmt\.Print\w*|System\.(out|err)\.print\w*|log(ger|ging)?\.\w+)\(/;
const PRINTED_VARIABLE =
  /(?<!(?:Boolean|bool|len|mask|redact)\w*\(|!)(?:process\.env\.(\w+)|(?:os\.environ(?:\.get)?|(?:os|System)\.[gG]etenv)[[(]["'](\w+)["'][\])])(?=[,)}])/;
const PRINTED_FILE = /\b(?:readFileSync|open|Path|Path\.of)\(["']([^"']+)["']/;

/** How far from a command its here-document may open, or its group close. */
const REACH = 300;

export const secretDump: Detector = async ({ change }) => {
  const moved = new Set(
    await flatMapInSteps(change.files, (file) => removedLines(file).map(({ text }) => text.trim())),
  );
  const claims: LocalClaim[] = [];
  for (const file of change.files.filter(({ path }) => !isTest(path))) {
    const { path, newLines, oldLines } = file;
    const isShell = CI.test(path) || SHELL.test(path) || /^#!.*\b(ba|z)?sh\b/.test(newLines[0] ?? '');
    if (!isShell && !languageOf(path)) continue;
    const dumpAt = isShell ? shellDump : codeDump;
    await heedCancel();
    let dumpedBefore: Set<string | undefined> | undefined;
    for (const { line, text } of addedLines(file)) {
      const dump = isCommentLine(text) || moved.has(text.trim()) ? undefined : dumpAt(newLines, line);
      if (!dump) continue;
      await heedCancel();
      dumpedBefore ??= new Set(oldLines.map((_, i) => dumpAt(oldLines, i + 1)?.name));
      if (dumpedBefore.has(dump.name)) continue;
      const { name, isFile } = dump;
      // CI masks its own variables, a script's output may be captured, and a committed file is no secret from readers.
      const isCertain =
        CI.test(path) &&
        isFile &&
        isPrivate(name, newLines) &&
        !(await change.head.paths()).includes(name.replace(/^\.\//, ''));
      claims.push({
        strength: isCertain ? 'certain' : 'lead',
        lens: 'security',
        severity: isCertain ? 'Block' : 'Nit',
        category: 'security',
        antiPattern: 'secret-dump',
        title: `The secret ${isFile ? 'file' : 'variable'} \`${name}\` is printed${CI.test(path) ? ' to the CI log' : ''}`,
        rationale: `Logs outlive the run, and more people can read them than should know what \`${name}\` holds.`,
        fix: `Remove the line, or print only whether \`${name}\` ${isFile ? 'exists' : 'is set'}. If this has run, replace the secret.`,
        place: { file: path, start: line, end: line },
      });
    }
  }
  return claims;
};

/** Not so a file that the job itself fills from a template or with plain settings. */
function isPrivate(name: string, lines: string[]): boolean {
  if (MAY_BE_PUBLIC.test(name) || /test|\bci\b|dev|.\.env$/.test(name.split('/').at(-1) ?? '')) return false;
  const writes = lines.filter((text) => text.includes(name) && /\b(cp|mv|tee)\s|>/.test(text));
  return writes.length === 0 || writes.some((text) => /secret|token|password|key/i.test(text));
}

function shellDump(lines: string[], line: number): Dump | undefined {
  const text = lines[line - 1] ?? '';
  if (
    text.length > 1000 ||
    !/\b(cat|head|tail|less|more|Get-Content|echo|printf|printenv|Write-Host)\s/.test(text)
  )
    return undefined;
  // Asked last, as it costs the most.
  const unlessCaptured = (dump: Dump): Dump | undefined => (isCaptured(lines, line) ? undefined : dump);
  const script = (WRAPPER.exec(text)?.[2] ?? '').replace(/\s#.*|\s[12]?>&[12]|\s2>\s*\S+/g, '');
  const unquoted = script.replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/&&|\|\||;/g, ' '));
  for (const command of unquoted.split(/&&|\|\||;/)) {
    if (
      /[|>`]|\$\((?!\w+\))|::add-mask::|::set-output|##vso/.test(
        command.replace(/\|\s*(sort|head|tail)\b/g, ''),
      )
    )
      continue;
    const [program = '', ...words] = command
      .replace(/^\s*((then|do|else|sudo)\s+)*/, '')
      .trim()
      .split(/\s+/);
    if (/^(cat|head|tail|less|more|Get-Content)$/.test(program)) {
      const name = words.map((word) => word.replace(/["']/g, '')).find(isSecretFile);
      if (name) return unlessCaptured({ name, isFile: true });
    } else if (/^(echo|printf|printenv|Write-Host)$/.test(program)) {
      // Single quotes and a backslash keep a shell variable from being expanded; `${X:+set}` and `${#X}` hide its value.
      const expanded = words.join(' ').replace(/(^|\s)'(?![^']*\{\{)[^']*'|\\\$/g, '');
      const variables = [
        ...expanded.matchAll(/\$(?:env:)?(\w+)|\$[{(](\w+)[})]|\{\{\s*secrets\.(\w+)\s*\}\}/g),
      ];
      const names = program === 'printenv' ? words : variables.map((groups) => groups.slice(1).join(''));
      const name = names.find(isSecretName);
      if (name) return unlessCaptured({ name, isFile: false });
    }
  }
  return undefined;
}

/** The output goes elsewhere: the command spans lines, is in a redirected group or here-document, or is a function's result. */
function isCaptured(lines: string[], line: number): boolean {
  const above = lines.slice(Math.max(0, line - 1 - REACH), line - 1);
  const text = lines[line - 1] ?? '';
  const below = lines.slice(line, line + REACH);
  if (/\\$|[})]\s*[>|]/.test(text.replace(/\$\{\{.*?\}\}/g, '')) || /^\s*[|>]/.test(below[0] ?? ''))
    return true;
  if (/^\s*(echo|printf)\s+(\S+\s+)?"?\$\{?[a-z_]+\}?"?\s*$/.test(text)) return true;
  const closer = below.find(
    (later) => /^\s*([})]|done\b|fi\b)/.test(later) && later.search(/\S/) < text.search(/\S/),
  );
  if (closer && /^\s*\)|[>|]/.test(closer)) return true;
  const opened = above.findLastIndex((earlier) => /<<-?\s*["']?[A-Z]+\b/.test(earlier));
  const delimiter = /<<-?\s*["']?([A-Z]+)/.exec(above[opened] ?? '')?.[1];
  return delimiter !== undefined && !above.slice(opened).some((earlier) => earlier.trim() === delimiter);
}

function codeDump(lines: string[], line: number): Dump | undefined {
  const text = lines[line - 1] ?? '';
  if (!PRINT_CALL.test(text)) return undefined;
  const file = PRINTED_FILE.exec(text)?.[1];
  if (file && isSecretFile(file) && /read/.test(text)) return { name: file, isFile: true };
  const name = PRINTED_VARIABLE.exec(text)?.slice(1).join('');
  return name && isSecretName(name) ? { name, isFile: false } : undefined;
}

function isSecretFile(path: string): boolean {
  return isSecretBearing(path) && !(MAY_BE_PUBLIC.test(path) && /cert|pub|chain|\bca\b/i.test(path));
}

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !HARMLESS_NAME.test(name);
}
