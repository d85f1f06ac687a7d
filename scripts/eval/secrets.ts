// npx tsx scripts/eval/secrets.ts recall [SEED]
// npx tsx scripts/eval/secrets.ts COUNT CLONE...
// Prints how many made-up secrets are hidden and reported, or every hit on the last commits of each clone, for reading.
import { execFileSync } from 'node:child_process';
import { splitLines } from '../../src/base/text';
import { Redactor } from '../../src/context/redaction';
import { addedSecret } from '../../src/detectors/added-secret';
import { leaks, samples } from './secrets-set';

type Edit = { path: string; before: string; after: string };

async function check(edits: Edit[]) {
  const files = edits.map(({ path, before, after }) => ({
    path,
    oldPath: path,
    oldLines: splitLines(before),
    newLines: splitLines(after),
  }));
  const { change, secrets } = await new Redactor().redactChange({
    files,
    withheld: [],
    unread: [],
    leftOut: [],
  });
  return { files, redacted: change.files, hits: await addedSecret({ secrets }) };
}

async function recall(seed?: string): Promise<void> {
  const groups = {};
  const missed = new Map<string, number>();
  for (const sample of samples(seed)) {
    const { redacted, hits } = await check([{ path: sample.path, before: '', after: sample.text }]);
    const isHidden = !leaks(sample, redacted[0].newLines.join('\n'));
    const counts = (groups[sample.group] ??= { samples: 0, redacted: 0, reported: 0, certain: 0 });
    counts.samples++;
    counts.redacted += Number(isHidden);
    counts.reported += Number(hits.length > 0);
    counts.certain += Number(hits.some(({ strength }) => strength === 'certain'));
    if (!isHidden) missed.set(sample.kind, (missed.get(sample.kind) ?? 0) + 1);
  }
  console.table(groups);
  console.log(`Not redacted: ${[...missed].map(([kind, count]) => `${kind} (${count})`).join(', ')}`);
}

async function survey(clone: string, count: number): Promise<void> {
  const git = (args: string[], input?: string): Buffer =>
    execFileSync('git', args, { cwd: clone, input, maxBuffer: Infinity });
  const log = git([
    'log',
    '--no-merges',
    '--min-parents=1',
    `-n${count}`,
    '--raw',
    '--no-renames',
    '--no-abbrev',
    '--format=@%h',
  ]);
  const totals = { commits: 0, lines: 0, redacted: 0, certain: 0, lead: 0 };
  for (const entry of log.toString().split(/^@/m).slice(1)) {
    const commit = entry.split('\n', 1)[0];
    const rows = [...entry.matchAll(/^:\d+ 100\d+ (\w+) (\w+) [AM]\t(.*)$/gm)];
    const texts = textsOf(git(['cat-file', '--batch'], rows.map((row) => `${row[1]}\n${row[2]}\n`).join('')));
    const edits = rows
      .map((row, i) => ({ path: row[3], before: texts[2 * i], after: texts[2 * i + 1] }))
      .filter(({ after }) => !after.includes('\0'));
    const { files, redacted, hits } = await check(edits);
    totals.commits++;
    for (const { strength, title, place } of hits) {
      totals[strength]++;
      console.log(`${commit} ${strength} ${place.file}:${place.start}: ${title}`);
    }
    files.forEach(({ path, oldLines, newLines }, i) => {
      const old = new Set(oldLines);
      newLines.forEach((line, at) => {
        if (old.has(line)) return;
        totals.lines++;
        if (line === redacted[i].newLines[at]) return;
        totals.redacted++;
        console.log(`${commit} redacted ${path}:${at + 1}: ${line.trim().slice(0, 160)}`);
      });
    });
  }
  console.log(`${clone}: ${JSON.stringify(totals)}\n`);
}

/** The answers of `git cat-file --batch`. A missing object is an empty text. */
function textsOf(batch: Buffer): string[] {
  const texts: string[] = [];
  for (let at = 0; at < batch.length;) {
    const start = batch.indexOf('\n', at) + 1;
    const size = batch.toString('utf8', at, start).split(' ')[2];
    texts.push(batch.toString('utf8', start, start + Number(size ?? 0)));
    at = size ? start + Number(size) + 1 : start;
  }
  return texts;
}

async function main([first, ...rest]: string[]): Promise<void> {
  if (first === 'recall') return recall(rest[0]);
  if (!(Number(first) > 0) || rest.length === 0)
    throw new Error('Give "recall", or a number of commits and one or more clones.');
  for (const clone of rest) await survey(clone, Number(first));
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
