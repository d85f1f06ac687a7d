import pLimit from 'p-limit';
import { unique } from '../../src/base/collections';
import { messageOf } from '../../src/base/errors';
import { openFindings, type Review } from '../../src/report/review';
import {
  namesIn,
  promptHash,
  readFixture,
  readLabels,
  readRecording,
  type Label,
  type Recording,
} from './files';
import { replay } from './run';

const MAX_AGE_DAYS = 180;
const DAY_MS = 24 * 60 * 60 * 1000;
const NITS_PER_BLOCK = 5;
const REPLAYS_AT_ONCE = 4;

export interface Row {
  name: string;
  label?: Label;
  /** Absent unless the replay was whole, so that a broken one never counts as agreement. */
  outcome?: { verdict: string; score: number; tags: string[] };
  failures: string[];
  warnings: string[];
}

export interface GateOptions {
  /** A stale recording fails, where otherwise it warns. */
  release?: boolean;
  now?: Date;
}

/** Replays each fixture against its label. The gate passes when no row has a failure. */
export async function runGate(folder: string, options: GateOptions = {}): Promise<Row[]> {
  const labels = readLabels(folder);
  const twins = Object.values(labels).flatMap(({ twin }) => twin ?? []);
  const files = [...namesIn(folder, 'fixtures'), ...namesIn(folder, 'recordings')];
  const names = unique([...Object.keys(labels), ...twins, ...files]).sort();
  if (names.length === 0) throw new Error(`There are no fixtures in ${folder}. Restore them.`);

  const rows = await pLimit(REPLAYS_AT_ONCE).map(names, (name) => judge(folder, name, labels[name], options));
  for (const { label, outcome, failures } of rows) {
    const twin = rows.find(({ name }) => name === label?.twin)?.outcome;
    if (label?.verdict === 'PASS' && outcome && twin && outcome.score <= twin.score)
      failures.push(`It scores ${outcome.score}, no better than its twin ${label.twin} at ${twin.score}.`);
  }
  return rows;
}

async function judge(
  folder: string,
  name: string,
  label: Label | undefined,
  options: GateOptions,
): Promise<Row> {
  const row: Row = { name, label, failures: [], warnings: [] };
  try {
    if (!label) throw new Error('It has no label. Add one to labels.json.');
    const fixture = readFixture(folder, name);
    const recording = readRecording(folder, name);
    (options.release ? row.failures : row.warnings).push(...staleness(recording, options.now));
    const { reviewed, faults } = await replay(fixture, recording.replies);
    if (faults.length > 0) throw new Error(faults.join('\n'));

    const verdict = reviewed.verdict.result;
    const blocks = openFindings(reviewed, 'Block');
    const score = 0 - NITS_PER_BLOCK * blocks.length - openFindings(reviewed, 'Nit').length;
    row.outcome = { verdict, score, tags: unique(blocks.flatMap(({ pattern }) => pattern ?? [])) };
    if (verdict !== label.verdict)
      row.failures.push(`The verdict is ${verdict}, and the label ${label.verdict}.`);
    if (label.file && !blockedFiles(reviewed).includes(label.file))
      row.failures.push(`There is no open Block in ${label.file}.`);
    else if (label.anti_pattern && !row.outcome.tags.includes(label.anti_pattern))
      row.warnings.push(`No Block is tagged ${label.anti_pattern}.`);
  } catch (error) {
    row.failures.push(messageOf(error));
  }
  return row;
}

/** A defect seen in two files is merged into one Block, which then stands for both places. */
function blockedFiles(reviewed: Review): string[] {
  const blocks = openFindings(reviewed, 'Block');
  const merged = reviewed.findings.filter(({ duplicateOf }) => blocks.some(({ id }) => id === duplicateOf));
  return [...blocks, ...merged].map(({ place }) => place.file);
}

function staleness({ date, prompt_hash }: Recording, now = new Date()): string[] {
  const days = Math.floor((now.getTime() - Date.parse(date)) / DAY_MS);
  const causes = [
    days < 0 && `is dated in the future (${date})`,
    days > MAX_AGE_DAYS && `is over ${MAX_AGE_DAYS} days old (${date})`,
    prompt_hash !== promptHash() && 'was made with other prompts',
  ];
  return causes.filter(Boolean).map((cause) => `The recording ${cause}. Record it again before a release.`);
}
