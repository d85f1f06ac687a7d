import { groupBy } from '../base/collections';
import { SEVERITIES } from '../base/severity';
import { plural, showControls } from '../base/text';
import type { Evidence, Finding, Proof } from '../findings/finding';
import type { Audit } from './audit';
import { fenced, inline } from './markdown-text';
import { downgradeLine, observationLine, runtimeEvidence } from './runtime-markdown';
import { formatCost, formatDuration, funnel, headline, openFindings } from './summary';

type Block = string | false | undefined;

const INDENT = '  ';

export function renderMarkdown(audit: Audit, jsonPath?: string): string {
  const { rationale, assessment } = audit.aggregated_verdict;
  const inferred = audit.intent_source === 'inferred' ? ' (inferred)' : '';
  return `${join([
    `# review-deep: ${headline(audit)}`,
    `**${assessment}.** ${inline(rationale)}`,
    bullets(audit.gaps.map(({ message }) => inline(message))),
    `Reviewed ${inline(audit.scope.label)} in ${audit.mode} mode.${audit.intent && ` Intent${inferred}: ${inline(audit.intent)}`}`,
    titled('## Lens verdicts', lensVerdicts(audit)),
    downgradeLine(audit),
    titled('## Findings', findings(audit) || 'None.'),
    titled('## Plan conformance', planConformance(audit)),
    titled('## Unverified findings', setAside(audit, 'unverified')),
    titled('## Rejected findings', setAside(audit, 'rejected')),
    titled('## Dismissed findings', setAside(audit, 'dismissed')),
    titled('## Test gaps', bullets(audit.test_gaps.map(inline))),
    titled('## Deferred to operator UAT', deferrals(audit)),
    titled('## Runtime evidence', runtimeEvidence(audit)),
    titled('## Execution', execution(audit)),
    titled('## Coverage', coverage(audit)),
    titled('## Limitations', bullets(audit.limitations.map(inline))),
    `Audit-trail JSON: ${jsonPath ? showControls(jsonPath) : 'not written'}`,
  ])}\n`;
}

export function renderProof({
  result,
  explanation,
  test_path,
  test_content,
  command,
  change,
  base,
}: Proof): string {
  return `${join([
    `# review-deep: ${result.replace('_', ' ')}`,
    inline(explanation),
    titled(`## The test: ${inline(test_path)}`, join([fenced(test_content), fenced(command, 'sh')])),
    titled('## On the change', fenced(change.output)),
    titled('## On the base', fenced(base.output)),
  ])}\n`;
}

function join(blocks: Block[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

function titled(heading: string, body: string): Block {
  return body && `${heading}\n\n${body}`;
}

function bullets(items: Block[], indent = ''): string {
  return items
    .filter(Boolean)
    .map((item) => `${indent}- ${item}`)
    .join('\n');
}

function lensVerdicts({ lens_verdicts }: Audit): string {
  return bullets(
    lens_verdicts.map(
      (lens) =>
        `${inline(lens.lens_id)}: ${lens.overall_verdict} (${lens.findings.length} findings, model: ${inline(lens.model_tier)})`,
    ),
  );
}

function findings(audit: Audit): string {
  const duplicates = audit.lens_verdicts
    .flatMap((lens) => lens.findings)
    .filter(({ status }) => status === 'duplicate');
  const all = [...openFindings(audit), ...duplicates];
  return join(
    SEVERITIES.map((severity) =>
      titled(`### ${severity}`, join(all.filter((one) => one.severity === severity).map(findingItem))),
    ),
  );
}

function findingLine({ file_line, lens_id, anti_pattern, rationale }: Finding): string {
  const tag = anti_pattern ? `, anti-pattern: ${inline(anti_pattern)}` : '';
  return `- **${inline(file_line) || 'no location'}** (${inline(lens_id)}${tag}): ${inline(rationale)}`;
}

function findingItem(finding: Finding): string {
  const { excerpt, scenario, expected, actual, related, verification, fix } = finding;
  const opening = [findingLine(finding), excerpt && fenced(excerpt, '', INDENT)];
  if (finding.status === 'duplicate' || finding.folded) return join(opening);
  const marked = (mark: string, text: string): string => text.replace(/^/gm, mark);
  const details = [
    scenario && `Scenario: ${inline(scenario)}`,
    expected && `Expected: ${inline(expected)}`,
    actual && `Actual: ${inline(actual)}`,
    ...(finding.observed ?? []).map(observationLine),
    ...related.map((evidence) => `Related: ${quoted(evidence)}`),
    verification && `Verifier (grade ${finding.evidence_grade}): ${inline(verification.explanation)}`,
    ...(verification?.evidence ?? []).map((evidence) => `Evidence: ${quoted(evidence)}`),
    finding.also_flagged_by && `Also flagged by: ${inline(finding.also_flagged_by.join(', '))}`,
    finding.proof && `Proof: ${inline(finding.proof.explanation)}`,
    fix.description && `Fix: ${inline(fix.description)}`,
    `Id: ${inline(finding.id)}`,
  ];
  const diff =
    fix.edit &&
    fenced(`${marked('-', fix.edit.original)}\n${marked('+', fix.edit.replacement)}`, 'diff', INDENT);
  return join([...opening, bullets(details, INDENT), diff]);
}

function quoted({ file_line, excerpt }: Evidence): string {
  return `${inline(file_line)} ${inline(`\`${excerpt.trim().replaceAll('`', "'")}\``)}`;
}

function setAside(audit: Audit, status: Finding['status']): string {
  const listed = audit.set_aside.filter((finding) => finding.status === status && !finding.duplicate_of);
  return listed
    .map((finding) => {
      const { severity, title, reason = '', related, verification } = finding;
      const details = [
        `Raised as ${severity}: ${inline(title)}`,
        ...related.map((evidence) => `Related: ${quoted(evidence)}`),
        `Why ${status}: ${inline(reason)}`,
        ...(verification?.evidence ?? []).map((evidence) => `Evidence: ${quoted(evidence)}`),
      ];
      return `${findingLine(finding)}\n${bullets(details, INDENT)}`;
    })
    .join('\n');
}

function planConformance({ plan_conformance: plan, plan_step }: Audit): string {
  if (!plan) return '';
  const clauses = plan.done_when.map(({ clause, met, file_line }) => {
    const state = met === null ? 'Not judged' : met ? 'Met' : 'Not met';
    return `${state}: ${inline(clause)}${file_line ? ` (${inline(file_line)})` : ''}`;
  });
  return join([
    `Step ${inline(plan_step ?? '')}, found as a ${plan.format === 'table' ? 'table row' : 'heading'}.`,
    bullets([
      ...clauses,
      plan.files.honoured
        ? 'Files: honoured'
        : `Files: not honoured, by ${inline(plan.files.outside.join(', '))}`,
      `Beyond Produces: ${inline(plan.out_of_scope.join('; ')) || 'nothing'}`,
    ]),
  ]);
}

function deferrals({ deferred_uat_items: items }: Audit): string {
  const sections = items.map((item) =>
    join([
      `### ${inline(item.uat_id)}: ${inline(item.reason)}`,
      bullets([
        `Covered lenses: ${inline(item.covered_lenses.join(', '))}`,
        `Needs verification: ${inline(item.needs_verification)}`,
      ]),
      item.recommended_commands.length > 0 && fenced(item.recommended_commands.join('\n'), 'sh'),
    ]),
  );
  return join([...sections, items[0] && `Please run ${inline(items[0].uat_id)} next.`]);
}

function execution(audit: Audit): string {
  const { usage, gates } = audit;
  const { candidates, ...fates } = funnel(audit);
  const input = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
  const tokens = `${input} tokens in (${usage.cache_read_tokens} from the prompt cache), ${usage.output_tokens} out`;
  return bullets([
    `${plural(candidates, 'candidate')}: ${Object.entries(fates)
      .map(([fate, count]) => `${count} ${fate}`)
      .join(', ')}`,
    gates.snippet && `Quote gate: ${gates.snippet.examined} examined, ${gates.snippet.demoted} demoted`,
    gates.claim &&
      `Verifier: ${gates.claim.sent} sent, ${gates.claim.verdicts} answered, ${gates.claim.refuted} refuted`,
    [
      plural(usage.requests, 'request'),
      usage.requests > 0 && tokens,
      formatCost(usage),
      formatDuration(usage.duration_ms),
    ]
      .filter(Boolean)
      .join('; '),
  ]);
}

function coverage({ coverage: { files, lenses, escalations } }: Audit): string {
  const reviewed = files.filter(({ status }) => status === 'reviewed');
  const byReason = <T extends { reason: string }>(items: T[], nameOf: (item: T) => string): string[] =>
    [...groupBy(items, ({ reason }) => reason)].map(
      ([reason, group]) => `${inline(group.map(nameOf).join(', '))} (${inline(reason)})`,
    );
  return bullets([
    `Reviewed ${reviewed.length} of ${plural(files.length, 'file')}`,
    ...byReason(
      files.filter(({ status }) => status === 'excluded'),
      ({ path }) => path,
    ).map((row) => `Excluded: ${row}`),
    ...byReason(
      files.filter(({ status }) => status === 'unreviewed'),
      ({ path }) => path,
    ).map((row) => `Unreviewed: ${row}`),
    ...byReason(
      lenses.filter(({ ran }) => ran),
      ({ lens_id }) => lens_id,
    ).map((row) => `Ran: ${row}`),
    ...byReason(
      lenses.filter(({ ran }) => !ran),
      ({ lens_id }) => lens_id,
    ).map((row) => `Did not run: ${row}`),
    ...escalations.map(
      ({ from, lens, outcome, detail }) =>
        `Escalation from ${inline(from)} to ${inline(lens)}: ${outcome} (${inline(detail)})`,
    ),
  ]);
}
