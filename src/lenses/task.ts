import { formatPlace } from '../base/place';
import { isTest } from '../change/file-kinds';
import type { Partition } from '../context/gather';
import type { LintResult } from '../context/linters/lint-report';
import { joinSections, section } from '../context/material';
import type { Plan } from '../context/plan';
import type { LocalClaim } from '../detectors/detector';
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

const SEES_LINT: Record<string, (result: LintResult) => boolean> = {
  bugs: () => true,
  'test-quality': ({ file }) => isTest(file),
  style: ({ style }) => style,
};

/** A lens's own instruction, which follows the shared material. It never holds another lens's findings. */
export function lensTask(
  lens: Lens,
  catalog: Catalog,
  partition: Partition,
  evidence: LocalEvidence,
  brief?: string,
): string {
  const here = (file: string): boolean => partition.files.some(({ path }) => path === file);
  const patterns = patternsFor(lens, catalog).map(({ id, body }) => `### ${id}\n\n${body}`);
  const claims = evidence.claims.filter((claim) => claim.lens === lens.id && here(claim.place.file));
  const rowsOf = (strength: LocalClaim['strength']): string[] =>
    claims.filter((claim) => claim.strength === strength).map(describeLocal);
  const lint = evidence.lint.filter((result) => here(result.file) && SEES_LINT[lens.id]?.(result));
  const clauses = lens.id === 'plan-conformance' ? (evidence.plan?.step?.doneWhen ?? []) : [];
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
      clauses,
    ),
    brief,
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
