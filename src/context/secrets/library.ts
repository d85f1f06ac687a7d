import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Secret } from './secret';

// The profiler keeps every mark for the life of the process.
secretLintProfiler.mark = () => undefined;

/** Rules whose range is a whole URL or file. Our own find just the secret in it. */
const COVERED = /gcp|privatekey|basicauth|database/;

// Without the comment filter, which would let a file switch its own redaction off.
const RULES = presetRules
  .filter(({ meta }) => meta.type === 'scanner' && !COVERED.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule }));

/** The library compares every finding with every other, so it is given a text in pieces. */
const PIECE = 30_000;
const OVERLAP = 1000;

/** The library is slow to start on a text, and all that it finds is a long run that is no name, or an npm login. */
function mayHoldToken(text: string): boolean {
  const runs = text.match(/[\w+/-]{16}[\w+/-]*/g) ?? [];
  return (
    text.includes('_auth') || runs.some((run) => run.length >= 32 || /\d\D+\d|[A-Z\d]{16}|\d{8}/.test(run))
  );
}

/** What secretlint's recommended rules find. */
export async function librarySecrets(path: string, text: string): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (let offset = 0; offset < text.length; offset += PIECE) {
    const content = text.slice(offset, offset + PIECE + OVERLAP);
    if (!mayHoldToken(content)) continue;
    const { messages } = await lintSource({
      source: { content, filePath: path, contentType: 'text' },
      options: { config: { rules: RULES }, noPhysicFilePath: true },
    });
    for (const { ruleId, range } of messages) {
      const start = offset + range[0];
      const end = offset + range[1];
      // A range can stop halfway through its secret.
      const rest = /^[\w+/=.-]*/.exec(text.slice(end, end + 500))?.[0] ?? '';
      const kind = ruleId.replace('@secretlint/secretlint-rule-', '');
      secrets.push({
        kind: `${kind}-secret`,
        start,
        end: end + rest.length,
        grade: kind === 'npm' ? 'likely' : 'certain',
      });
    }
  }
  return secrets;
}
