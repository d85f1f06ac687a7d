import { unique } from '../base/collections';
import { formatPlace, type Place } from '../base/place';
import { plural } from '../base/text';
import { reasonOf, type Finding } from '../findings/finding';
import { comparisonInWords, verdictInWords } from '../report/in-words';
import { findingsThatAre, formatCost, openFindings, type Review } from '../report/review';
import type { Dismissed } from './dismiss-replies';
import { markerOf, type Memory } from './memory';
import { explanationOf } from './remarks';
import { nameOf, words } from './words';

const MOST_CHARS = 24_000;

interface Facts {
  memory: Memory;
  ignored: Dismissed['ignored'];
  /** The ids of the findings that have a comment of their own. */
  inline: Set<string>;
  head: string;
  since?: string;
  filesUrl: string;
}

export function dismissalInWords(finding: Finding, { dismissals }: Memory): string {
  const { status } = finding;
  const by = dismissals.find(({ id }) => status.is === 'dismissed' && status.by.startsWith(id))?.by;
  return `${by ? `by ${nameOf(by)}` : "in the team's rules"}: ${words(reasonOf(finding) ?? '', 300)}`;
}

/** The one comment that is kept up to date. */
export function summaryOf(review: Review, facts: Facts): string {
  const { memory, ignored, inline, head, since, filesUrl } = facts;
  const link = (place: Place): string => {
    const path = Buffer.from(place.file).toString().split('/').map(encodeURIComponent).join('/');
    const url = `${filesUrl}/${head}/${path}#L${place.start}`.replace(/[()]/g, (mark) =>
      mark === '(' ? '%28' : '%29',
    );
    const name = words(`\`${formatPlace(place).replace(/[`\]]/g, '')}\``, 300);
    return place.file ? (filesUrl ? ` in [${name}](${url})` : ` in ${name}`) : '';
  };
  const row = (finding: Finding): string =>
    `**${finding.severity}:** ${words(finding.title, 200)}${link(finding.place)}`;
  const inFull = (finding: Finding): string =>
    [row(finding), ...explanationOf(finding), `Id: \`${finding.id}\``].join('\n  - ');
  const open = openFindings(review);
  const counted = open.filter(({ severity }) => severity !== 'FYI');
  const reach =
    since === head ? 'nothing new' : since ? `what is new since ${since.slice(0, 8)}` : 'all of it';

  let room = MOST_CHARS;
  const list = (title: string, items: string[], isFolded = false): string => {
    const shown = items.filter((item) => (room -= item.length + 3) > 0);
    const rest =
      shown.length < items.length ? [`And ${items.length - shown.length} more, in the job's report.`] : [];
    const rows = [...shown, ...rest].map((item) => `- ${item}`).join('\n');
    if (!rows) return '';
    return isFolded
      ? `<details><summary>${title} (${items.length})</summary>\n\n${rows}\n\n</details>`
      : `### ${title}\n\n${rows}`;
  };
  const paragraphs = [
    `${markerOf(memory)}\n## Review Deep: ${verdictInWords(review)}`,
    `${words(review.verdict.rationale)} ${comparisonInWords(review).replace(/.$/, '$&.')}`,
    list(
      'Why it is incomplete',
      review.gaps.map(({ message }) => words(message)),
    ),
    list(
      'Findings',
      counted.map((finding) => (inline.has(finding.id) ? row(finding) : inFull(finding))),
    ),
    list(
      'Dismissed',
      findingsThatAre('dismissed', review.findings)
        .filter(({ duplicateOf }) => !duplicateOf)
        .map((finding) => `${words(finding.title, 200)}, ${dismissalInWords(finding, memory)}`),
    ),
    list(
      'Not dismissed',
      unique(ignored.map(({ by, why }) => `A \`/dismiss\` by ${nameOf(by)} was ignored: ${why}.`)),
    ),
    list(
      'For a person to confirm',
      memory.toConfirm.map((item) => words(item)),
    ),
    list(
      'Resolved',
      memory.resolved.map((item) => words(item)),
      true,
    ),
    list('Notes that need no action', open.filter((one) => !counted.includes(one)).map(row), true),
    `<sub>At ${head.slice(0, 8)}, this review read ${reach}: ${plural(review.usage.requests, 'request')}, ${formatCost(review.usage.cost_usd)}.${counted.length > 0 ? ' With write access, reply `/dismiss REASON` to a finding, or comment `/dismiss ID REASON`. It counts from the next run.' : ''}</sub>`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}
