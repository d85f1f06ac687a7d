// npx tsx scripts/eval/detectors.ts COUNT CLONE...
// Prints every hit of the local checks on the last commits of each clone, for reading. No model is asked.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { ReviewError } from '../../src/base/errors';
import { reviewed } from '../../test/support/review';
import { replay } from './cases';

async function survey(clone: string, count: number): Promise<void> {
  const log = execFileSync('git', ['log', '--no-merges', '--min-parents=1', `-n${count}`, '--format=%h %s'], {
    cwd: clone,
    encoding: 'utf8',
  });
  const commits = { proof: new Set<string>(), lead: new Set<string>() };
  for (const [, commit, intent] of log.matchAll(/^(\w+) (.*)$/gm)) {
    const [base, head] = execFileSync('git', ['rev-parse', `${commit}^`, commit], {
      cwd: clone,
      encoding: 'utf8',
    }).split('\n');
    const repository = replay(clone, base, head);
    const { all = [], audit } = await reviewed(repository, null, {
      intent,
      budgets: { contextTokens: 0 },
    }).catch((error) => {
      if (error instanceof ReviewError) return {};
      throw error;
    });
    for (const note of audit?.limitations ?? [])
      if (/local check/i.test(note)) console.log(`${commit} ${note}`);
    for (const { status, severity, file_line, title, related } of all) {
      const strength = status === 'open' ? 'proof' : 'lead';
      commits[strength].add(commit);
      console.log(
        `${commit} ${strength} ${severity} ${file_line}: ${title} ${related
          .slice(0, 3)
          .map((one) => one.file_line)
          .join(' ')}`,
      );
    }
    rmSync(repository.root, { recursive: true });
  }
  console.log(
    `${basename(clone)}: ${commits.proof.size} of ${count} commits with a proof, ${commits.lead.size} with a lead\n`,
  );
}

async function main([count, ...clones]: string[]): Promise<void> {
  if (!(Number(count) > 0) || clones.length === 0)
    throw new Error('Give a number of commits and one or more clones.');
  for (const clone of clones) await survey(clone, Number(count));
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
