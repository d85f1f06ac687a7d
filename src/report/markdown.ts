import { groupBy } from '../base/collections';
import { formatPlace } from '../base/place';
import { SEVERITIES } from '../base/severity';
import { listNames, plural, showControls } from '../base/text';
import type { Evidence } from '../findings/claim';
import { outcomeOf } from '../findings/conversation';
import { reasonOf, type Finding, type Proof, type Status } from '../findings/finding';
import { editAsDiff, fenced, inline } from './markdown-text';
import { downgradeLine, observationLine, runtimeEvidence } from './runtime-markdown';
import {
  checkedInWords,
  comparisonInWords,
  gateCountsOf,
  GRADES,
  purposeOf,
  rulesInWords,
  shownResult,
  verdictInWords,
} from './in-words';
import {
  findingsThatAre,
  formatCost,
  formatDuration,
  funnel,
  headline,
  isListed,
  isResolved,
  noveltyOf,
  openFindings,
  ranking,
  uncheckedOthers,
  type Mention,
  type Review,
} from './review';

type Block = string | false | undefined;

const INDENT = '  ';

/** `notice` is what a shell knows beyond the review, such as that it is out of date. */
export function renderMarkdown(review: Review, jsonPath?: string, notice?: string): string {
  const [purpose, ...effects] = purposeOf(review).map(inline);
  const { reading_order: order = [] } = review;
  const stated = review.intent_source === 'inferred' && purpose ? '' : review.intent;
  return `${join([
    `# review-deep: ${headline(review)}`,
    `**${verdictInWords(review)}.** ${inline(`${checkedInWords(review)} ${review.verdict.rationale}`.trim())}`,
    notice,
    bullets(review.gaps.map(({ message }) => inline(message))),
    `Reviewed ${inline(review.scope.label)} in ${review.mode} mode.${stated && ` Intent: ${inline(stated.split(/\n{2,}/).join(' · '))}`}`,
    purpose && `What it does: ${purpose}`,
    bullets(effects),
    order.length > 1 && `Read in this order: ${inline(listNames(order, 12))}.`,
    comparisonInWords(review).replace(/.+/, 'Findings: $&.'),
    startWith(review),
    titled('## Lens verdicts', lensVerdicts(review)),
    downgradeLine(review),
    titled('## Findings', findings(review) || 'None.'),
    titled('## Resolved since the last review', mentions(review.comparison?.resolved ?? [], review.findings)),
    titled('## Not checked this time', mentions(uncheckedOthers(review))),
    titled('## Plan conformance', planConformance(review)),
    titled('## Unverified findings', setAside(review, 'unverified')),
    titled('## Rejected findings', setAside(review, 'rejected')),
    titled('## Dismissed findings', setAside(review, 'dismissed')),
    titled('## Test gaps', bullets(review.test_gaps.map(inline))),
    titled('## Deferred to operator UAT', deferrals(review)),
    titled('## Runtime evidence', runtimeEvidence(review)),
    titled('## Execution', execution(review)),
    titled('## Coverage', coverage(review)),
    titled('## Rule files', bullets(rulesInWords(review).map(inline))),
    titled('## Limitations', bullets(review.limitations.map(inline))),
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
    base.detail !== 'not_tried' && titled('## On the base', fenced(base.output)),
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

function startWith(review: Review): Block {
  const { first, rest } = ranking(review);
  const rows = first.map(
    ({ severity, title, place }, i) =>
      `${i + 1}. ${severity}: ${inline(title)} (${inline(formatPlace(place))})`,
  );
  return titled(`Start with these ${first.length} of ${first.length + rest.length}:`, rows.join('\n'));
}

function lensVerdicts(review: Review): string {
  const listed = review.findings.filter((finding) => isListed(finding, review));
  return bullets(
    review.lenses.map((lens) => {
      const { id, tier } = lens;
      const { length } = listed.filter(({ finder }) => finder.lens === id);
      return `${inline(id)}: ${shownResult(lens, review)} (${length} findings, model: ${inline(review.answered_by ?? tier)})`;
    }),
  );
}

function findings(review: Review): string {
  const all = openFindings(review);
  return join(
    SEVERITIES.map((severity) =>
      titled(
        `### ${severity}`,
        join(all.filter((one) => one.severity === severity).map((one) => findingItem(one, review))),
      ),
    ),
  );
}

function findingLine(finding: Finding): string {
  const tag = finding.pattern ? `, anti-pattern: ${inline(finding.pattern)}` : '';
  const place = inline(formatPlace(finding.place)) || 'no location';
  return `- **${place}** (${inline(finding.finder.lens)}${tag}): ${inline(finding.rationale)}`;
}

function findingItem(finding: Finding, review: Review): string {
  const {
    quote,
    details: { scenario, expected, actual },
    related,
    ruling,
    fix,
  } = finding;
  const opening = [findingLine(finding), quote.excerpt && fenced(quote.excerpt, '', INDENT)];
  const alsoBy = finding.alsoBy.length > 0 && `Also flagged by: ${inline(finding.alsoBy.join(', '))}`;
  const closing = [alsoBy, fix.description && `Fix: ${inline(fix.description)}`, `Id: ${inline(finding.id)}`];
  const title = finding.title !== finding.rationale && `Problem: ${inline(finding.title)}`;
  if (finding.folded) return join([...opening, bullets([title, ...closing], INDENT)]);
  const novelty = noveltyOf(finding, review);
  const details = [
    title,
    novelty && `Since the last review: ${novelty}`,
    scenario && `Scenario: ${inline(scenario)}`,
    expected && `Expected: ${inline(expected)}`,
    actual && `Actual: ${inline(actual)}`,
    ...(finding.observed ?? []).map(observationLine),
    ...related.map((evidence) => `Related: ${quoted(evidence)}`),
    ruling?.explanation &&
      `Verifier${finding.grade ? ` (${GRADES[finding.grade]})` : ''}: ${inline(ruling.explanation)}`,
    informedLine(finding),
    ...(ruling?.evidence ?? []).map((evidence) => `Evidence: ${quoted(evidence)}`),
    finding.proof && `Proof: ${inline(finding.proof.explanation)}`,
    ...conversationLines(finding),
    ...closing,
  ];
  const diff = fix.edit && fenced(editAsDiff(fix.edit), 'diff', INDENT);
  return join([...opening, bullets(details, INDENT), diff]);
}

function informedLine({ ruling }: Finding): Block {
  const { title, reason } = ruling?.informedBy ?? {};
  return title && inline(`Informed by the dismissal of "${title}": ${reason}`);
}

function conversationLines({ conversation = [] }: Finding): string[] {
  return conversation.flatMap(({ question, answer }) =>
    answer ? [`Asked: ${inline(question)}`, `Answer: ${inline(`${answer.text} ${outcomeOf(answer)}`)}`] : [],
  );
}

function quoted({ place, excerpt }: Evidence): string {
  return `${inline(formatPlace(place))} ${inline(`\`${excerpt.trim().replaceAll('`', "'")}\``)}`;
}

function mentions(earlier: Mention[], ruled: Finding[] = []): string {
  return bullets(
    earlier.map(({ id, severity, place, title }) => {
      const why = ruled.find((finding) => finding.id === id)?.ruling?.explanation;
      return inline(`${severity} at ${formatPlace(place)}: ${title}${why ? ` (${why})` : ''}`);
    }),
  );
}

function setAside(review: Review, status: Status['is']): string {
  return findingsThatAre(status, review.findings)
    .filter((finding) => !isResolved(finding, review.comparison) && !finding.duplicateOf)
    .map((finding) => {
      const { id, severity, title, related, ruling } = finding;
      const details = [
        `Raised as ${severity}: ${inline(title)}`,
        finding.alsoBy.length > 0 && `Also flagged by: ${inline(finding.alsoBy.join(', '))}`,
        ...related.map((evidence) => `Related: ${quoted(evidence)}`),
        `Why ${status}: ${inline(reasonOf(finding) ?? '')}`,
        informedLine(finding),
        ...conversationLines(finding),
        ...(ruling?.evidence ?? []).map((evidence) => `Evidence: ${quoted(evidence)}`),
        `Id: ${inline(id)}`,
      ];
      return `${findingLine(finding)}\n${bullets(details, INDENT)}`;
    })
    .join('\n');
}

function planConformance({ plan_conformance: plan, plan_step }: Review): string {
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

function deferrals({ deferrals: items }: Review): string {
  const sections = items.map((item) =>
    join([
      `### ${inline(item.id)}: ${inline(item.reason)}`,
      bullets([
        `Covered lenses: ${inline(item.lenses.join(', '))}`,
        `Needs verification: ${inline(item.toVerify)}`,
        item.tick && `Result: ${item.tick}`,
      ]),
      item.commands.length > 0 && fenced(item.commands.join('\n'), 'sh'),
    ]),
  );
  const next = items.find(({ tick }) => !tick);
  const meaning = items.length > 0 && 'UAT is user acceptance testing: only a person can confirm these.';
  return join([meaning, ...sections, next && `Please run ${inline(next.id)} next.`]);
}

function execution(review: Review): string {
  const { usage } = review;
  const { candidates, ...fates } = funnel(review);
  const input = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
  const tokens = `${input} tokens in (${usage.cache_read_tokens} from the prompt cache), ${usage.output_tokens} out`;
  return bullets([
    `${plural(candidates, 'claim')}: ${Object.entries(fates)
      .map(([fate, count]) => `${count} ${fate}`)
      .join(', ')}`,
    ...Object.entries(gateCountsOf(review)).map(([gate, counts]) => counts && `${gate}: ${counts}`),
    [
      plural(usage.requests, 'request'),
      usage.requests > 0 && tokens,
      formatCost(usage.cost_usd),
      formatDuration(usage.duration_ms),
    ]
      .filter(Boolean)
      .join('; '),
  ]);
}

function coverage({ coverage: { files, lenses, escalations } }: Review): string {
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
