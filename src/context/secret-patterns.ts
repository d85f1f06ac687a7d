import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';
import { isSecretBearing, isSource } from '../change/file-kinds';

/** A secret, by its offsets in a text. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
  /** `certain`: nothing else looks like it. `likely`: worth asking about. `possible`: hidden, but not reported. */
  grade: 'certain' | 'likely' | 'possible';
}

interface Pattern {
  kind: string;
  /** The secret is the group `value`, or else the whole match. */
  regex: RegExp;
  grade: Secret['grade'];
  accepts?: (value: string) => boolean;
}

const PLACEHOLDER =
  /^[$%<{(*[]|\$\{|\{\{|^(.)\1+$|^\D*pass(word|wd)\D*$|change_?me|example|placeholder|your[-_]|REDACTED|^(pass|null|none|true|false|required|optional|string|boolean|hidden|undefined)[,;]?$/i;
const LOCATION = /^(https?:\/\/|[.~]{0,2}\/[a-z_./-]*$|\.{1,2}\/|\/[a-z]+\/[a-z\d_./-]*$)/;
const isLiteral = (value: string): boolean => !PLACEHOLDER.test(value) && !LOCATION.test(value);
const looksRandom = (value: string): boolean => isLiteral(value) && /\d/.test(value) && /[a-z]/i.test(value);

const holdsKey = (value: string): boolean => /[A-Za-z0-9+/]{40}/.test(value);

const PASSWORD = 'pass(?:word|wd|phrase)|pwd|(?:db|smtp|mail|mysql|redis|admin|user)_?pass';
const TOKEN = 'secret|token|(?:api|access|private|secret|signing|auth)[_-]?key|credentials?';
const ASSIGNED = String.raw`["']?\]?(?:: ?str(?:ing)?)?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}`;

const PATTERNS: Pattern[] = [
  {
    kind: 'private-key',
    // The body is matched by its own shape, so that a key with no end marker is hidden too.
    regex:
      /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?<value>(?:(?!-----)(?:[\w+/=\s\\"'`,:#*-])){40,12000})/dg,
    grade: 'certain',
    accepts: holdsKey,
  },
  {
    kind: 'private-key',
    // Between two markers, whatever code joins the key's lines.
    regex:
      /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?<value>(?:(?!-----).){40,12000})-----END/dgs,
    grade: 'certain',
    accepts: holdsKey,
  },
  { kind: 'aws-key-id', regex: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/dg, grade: 'certain' },
  { kind: 'google-key', regex: /\bAIza[\w-]{35}/dg, grade: 'certain' },
  { kind: 'anthropic-key', regex: /\bsk-ant-[\w-]{24,}/dg, grade: 'certain' },
  { kind: 'openai-key', regex: /\bsk-(?:proj-[\w-]{32,}|[A-Za-z0-9]{32,})/dg, grade: 'certain' },
  { kind: 'stripe-key', regex: /\b[sr]k_live_[A-Za-z0-9]{16,}/dg, grade: 'certain' },
  { kind: 'github-token', regex: /\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,})/dg, grade: 'certain' },
  { kind: 'gitlab-token', regex: /\bglpat-[\w-]{20,}/dg, grade: 'certain' },
  { kind: 'jwt', regex: /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/dg, grade: 'likely' },
  {
    kind: 'url-password',
    regex: /:\/\/[^\s:/@"'`]{0,100}:(?<value>[^\s/@"'`]{3,200})@[\w[]/dg,
    grade: 'likely',
    accepts: isLiteral,
  },
  {
    kind: 'authorization',
    regex: /\b(?:Bearer|Basic) (?<value>[\w+/.~=-]{20,})/dg,
    grade: 'likely',
    accepts: looksRandom,
  },
  {
    kind: 'password',
    regex: assignment(PASSWORD, String.raw`(["'\x60])(?<value>(?:(?!\1)\S){6,200})\1`),
    grade: 'likely',
    accepts: isLiteral,
  },
  {
    kind: 'token',
    regex: assignment(TOKEN, String.raw`(["'\x60])(?<value>(?:(?!\1)\S){12,500})\1`),
    grade: 'likely',
    accepts: looksRandom,
  },
  {
    kind: 'token',
    regex:
      /(?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=(?<value>[\w+/@!#%^&*~-][\w+/@!#%^&*~=-]{7,500})(?![\w.([])/dg,
    grade: 'likely',
    accepts: looksRandom,
  },
];

/** In source code an unquoted value is a variable. Anywhere else it is the secret itself. */
const UNQUOTED: Pattern[] = [
  {
    kind: 'password',
    regex: assignment(PASSWORD, String.raw`(?<value>[^\s"'\x60]{6,200})(?=[ \t]*(?:\r?\n|$|#))`),
    grade: 'likely',
    accepts: isLiteral,
  },
  {
    kind: 'token',
    regex: assignment(TOKEN, String.raw`(?<value>[^\s"'\x60]{12,500})(?=[ \t]*(?:\r?\n|$|#))`),
    grade: 'likely',
    accepts: looksRandom,
  },
];

/** In a secret-bearing file only the names of variables may show. */
const EVERY_VALUE: Pattern = {
  kind: 'value',
  regex: /^(?:(?:export )?[A-Za-z_][\w.]{0,39}[ \t]?=[ \t]?(?![=\r\n]|$))?(?<value>[^\r\n]+)/dgm,
  grade: 'possible',
};

function assignment(names: string, value: string): RegExp {
  return new RegExp(`(?:${names})${ASSIGNED}${value}`, 'dgi');
}

/** What our own patterns find. It is quick enough to run on every text that leaves. */
export function matchSecrets(text: string, patterns = PATTERNS): Secret[] {
  return patterns.flatMap(({ kind, regex, grade, accepts }) =>
    [...text.matchAll(regex)].flatMap((match) => {
      const [start, end] = match.indices?.groups?.value ?? [match.index, match.index + match[0].length];
      return (accepts?.(text.slice(start, end)) ?? true) ? [{ kind, start, end, grade }] : [];
    }),
  );
}

// The profiler keeps every mark for the life of the process.
secretLintProfiler.mark = () => undefined;

// Without the comment filter, which would let a file switch its own redaction off.
const LIBRARY_RULES = presetRules
  .filter(({ meta }) => meta.type === 'scanner')
  .map((rule) => ({ id: rule.meta.id, rule }));

/** Rules whose range is a whole URL or file. Our own patterns find just the secret in it. */
const COVERED_BY_PATTERNS = /gcp|privatekey|basicauth|database/;

export async function scanFile(path: string, text: string): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { content: text, filePath: path, contentType: 'text' },
    options: {
      config: { rules: LIBRARY_RULES.filter(({ id }) => !COVERED_BY_PATTERNS.test(id)) },
      noPhysicFilePath: true,
    },
  });
  const fromLibrary = messages.map(({ ruleId, range: [start, end] }): Secret => {
    // A range can stop halfway through its secret.
    const rest = /^[\w+/=.-]*/.exec(text.slice(end, end + 500))?.[0] ?? '';
    const kind = ruleId.replace('@secretlint/secretlint-rule-', '');
    return {
      kind: `${kind}-secret`,
      start,
      end: end + rest.length,
      grade: kind === 'npm' ? 'likely' : 'certain',
    };
  });
  const patterns = [
    ...PATTERNS,
    ...(isSource(path) ? [] : UNQUOTED),
    ...(isSecretBearing(path) ? [EVERY_VALUE] : []),
  ];
  return [...matchSecrets(text, patterns), ...fromLibrary];
}
