import { groupBy, packEvenly } from '../base/collections';
import { formatPlace } from '../base/place';
import { isTest } from '../change/file-kinds';
import type { Partition } from '../context/gather';
import type { LintResult } from '../context/linters/lint-report';
import { joinSections, section } from '../context/material';
import type { Plan } from '../context/plan';
import type { Unit } from '../context/units';
import type { LocalClaim } from '../detectors/detector';
import type { Asked } from '../model/session';
import type { Settings } from '../settings/resolve';
import { patternsFor, type Catalog, type Lens } from './catalog';
import { renderExhibit, type Exhibit } from './exhibit';

/** What a program already knows of the change. */
export interface LocalEvidence {
  claims: LocalClaim[];
  lint: LintResult[];
  plan?: Plan;
  /** By runtime lens. */
  exhibits?: Record<string, Exhibit>;
}

const MAX_ROWS = 40;

const SEES_LINT: Record<Lens['lint'], (result: LintResult) => boolean> = {
  all: () => true,
  tests: ({ file }) => isTest(file),
  style: ({ style }) => style,
  none: () => false,
};

const NO_LOOK_UPS =
  'Answer now, from the material alone, without tools. Where a claim depends on code that is not shown, raise it and say in its rationale what would disprove it: the verifier will look that up.';
const UNVERIFIED_NITS =
  'In this review Nits may reach the author unchecked, so raise only those that you have traced and would insist on.';

export interface Task extends Pick<Asked, 'instruction' | 'images' | 'cacheUpTo'> {
  /** How many plan clauses it must judge. */
  clauses?: number;
}

/** A lens's own instructions, which follow the shared material. They never hold another lens's findings. */
export function tasksOf(
  lens: Lens,
  catalog: Catalog,
  partition: Partition,
  evidence: LocalEvidence,
  { depth }: Settings,
  brief?: string,
): Task[] {
  const shares = lens.sweeps ? packEvenly(partition.units, ({ size }) => size, depth.linesPerSweep) : [];
  const looksUp = lens.looks_up || depth.everyLensLooksUp;
  // Only a second round reads the instruction again, and no other request reads a light lens's material.
  const cacheUpTo = looksUp ? 'instruction' : lens.light ? undefined : 'material';
  return (shares.length > 0 ? shares : [partition.units]).map((units, _, all) => ({
    instruction: instructionOf(
      lens,
      catalog,
      new Set(all.length > 1 ? units.map(({ file }) => file) : partition.files.map(({ path }) => path)),
      evidence,
      joinSections(
        lens.sweeps && unitList(units, all.length > 1),
        brief,
        !depth.verifies.includes('Nit') && UNVERIFIED_NITS,
        !looksUp && NO_LOOK_UPS,
      ),
    ),
    images: evidence.exhibits?.[lens.id]?.images,
    cacheUpTo,
    clauses: clausesFor(lens, evidence).length,
  }));
}

function clausesFor({ id }: Lens, { plan }: LocalEvidence): string[] {
  return id === 'plan-conformance' ? (plan?.step?.doneWhen ?? []) : [];
}

function unitList(units: Unit[], isShared: boolean): string {
  const rows = [...groupBy(units, ({ file }) => file)].map(([file, own]) => {
    const named = own.map(
      ({ name, start, end }) => `${name || 'other lines in'} ${start}${end > start ? `-${end}` : ''}`,
    );
    return `${file}: ${named.join('; ')}`;
  });
  const others = isShared ? ' Other requests sweep the rest of the diff, so read that only as context.' : '';
  return `Go through each of these changed units, in order.${others}\n${section('units', rows.join('\n'))}`;
}

function instructionOf(
  lens: Lens,
  catalog: Catalog,
  files: Set<string>,
  evidence: LocalEvidence,
  closing: string,
): string {
  const patterns = patternsFor(lens, catalog).map(({ id, body }) => `### ${id}\n\n${body}`);
  const claims = evidence.claims.filter((claim) => claim.lens === lens.id && files.has(claim.place.file));
  const rowsOf = (strength: LocalClaim['strength']): string[] =>
    claims.filter((claim) => claim.strength === strength).map(describeLocal);
  const lint = evidence.lint.filter((result) => files.has(result.file) && SEES_LINT[lens.lint](result));
  const exhibit = evidence.exhibits?.[lens.id];

  return joinSections(
    `<task>\nYou are the ${lens.id} lens. ${lens.authority}`,
    lens.body,
    exhibit && joinSections(catalog.prompts.runtime, renderExhibit(exhibit)),
    patterns.length > 0 && joinSections('## The pattern catalog', ...patterns),
    listed(
      'leads',
      'A local check raised these leads. It can be wrong: raise each that holds as a finding, and drop the rest.',
      rowsOf('lead'),
    ),
    listed('reported', 'These are already in the report. Do not repeat them.', [
      ...rowsOf('certain'),
      ...lint.map(({ tool, rule, file, line, message }) => `${file}:${line}: ${tool} ${rule}: ${message}`),
    ]),
    listed(
      'clauses',
      'Give one entry in `plan_clauses` for each of these Done-when clauses, in order.',
      clausesFor(lens, evidence),
    ),
    closing,
    '</task>',
  );
}

function describeLocal({ place, side, title, rationale, antiPattern, related = [] }: LocalClaim): string {
  const details = [
    antiPattern && `Pattern: ${antiPattern}.`,
    related.length > 0 && `See ${related.slice(0, 10).map(formatPlace).join(', ')}.`,
  ];
  return [`${formatPlace(place)}${side ? ' (old side)' : ''}: ${title}.`, rationale, ...details]
    .filter(Boolean)
    .join(' ');
}

function listed(name: string, introduction: string, rows: string[]): string {
  const items = rows.slice(0, MAX_ROWS).map((row) => `- ${row}`);
  return rows.length > 0 ? `${introduction}\n${section(name, items.join('\n'))}` : '';
}
