import type { ArtifactLocation, Fix, Location, Log, Message, Notification, Region, Result, Run } from 'sarif';
import { unique } from '../base/collections';
import type { Place } from '../base/place';
import { showControls } from '../base/text';
import type { Evidence } from '../findings/claim';
import { evidenceFor, type Finding } from '../findings/finding';
import { findingsThatAre, headline, openFindings, type Review } from './review';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const TOOL = 'Review Deep';
const LEVELS = { Block: 'error', Nit: 'warning', FYI: 'note' } as const;

const EMPTY_RUN: Run = {
  tool: { driver: { name: TOOL, rules: [] } },
  invocations: [{ executionSuccessful: true }],
  results: [],
};

/** A review as SARIF 2.1.0: its open findings, and its dismissed ones as suppressed results. */
export function renderSarif(review: Review): string {
  return logOf(runOf(review, [...openFindings(review), ...findingsThatAre('dismissed', review.findings)]));
}

/**
 * SARIF as GitHub's code scanning takes it. That refuses a run that is not successful or a result with no place, ignores
 * suppressions, and closes every alert of a category that an upload lacks. So an incomplete review has a category of its
 * own, where it closes none of the others, and the next complete one empties that.
 */
export function renderCodeScanning(review?: Review): string {
  const inCategory = (name: string, run: Run): Run => ({
    ...run,
    automationDetails: { id: `${name}/` },
    invocations: run.invocations?.map((one) => ({ ...one, executionSuccessful: true })),
  });
  const somewhere = { file: review?.scope.changed_files[0] ?? '.', start: 1, end: 1 };
  const placed = (one: Finding): Finding =>
    one.place.file ? one : { ...one, place: somewhere, quote: { ...one.quote, code: '' } };
  const run = review ? runOf(review, openFindings(review).map(placed)) : EMPTY_RUN;
  return review?.verdict.complete === false
    ? logOf(inCategory('review-deep-incomplete', run))
    : logOf(inCategory('review-deep', run), inCategory('review-deep-incomplete', EMPTY_RUN));
}

function runOf(review: Review, findings: Finding[]): Run {
  const ruleIds = unique(findings.map(ruleIdOf)).sort();
  const notices = (level: 'error' | 'note', texts: string[]): Notification[] =>
    texts.map((text) => ({ level, message: messageOf(text) }));
  const gaps = review.gaps.map(({ message }) => message);
  return {
    tool: { driver: { name: TOOL, rules: ruleIds.map((id) => ({ id, shortDescription: describe(id) })) } },
    invocations: [
      {
        executionSuccessful: review.verdict.complete,
        toolExecutionNotifications: [...notices('error', gaps), ...notices('note', review.limitations)],
      },
    ],
    results: findings.map((finding) => resultOf(finding, ruleIds)),
    properties: { verdict: headline(review), reviewId: review.review_id, scope: review.scope.label },
  };
}

/** The log of a change with nothing in it, so that a job's upload step still has a file. */
export function renderEmptySarif(): string {
  return logOf(EMPTY_RUN);
}

function logOf(...runs: Run[]): string {
  const log: Log = { $schema: SCHEMA, version: '2.1.0', runs };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** Neither part depends on which lens spoke first, so an alert keeps its rule from one review to the next. */
function ruleIdOf({ pattern, category }: Finding): string {
  return pattern || category;
}

function describe(ruleId: string): { text: string } {
  return { text: asText(`${TOOL}: ${ruleId.replaceAll('-', ' ')}`) };
}

function resultOf(finding: Finding, ruleIds: string[]): Result {
  const {
    id,
    severity,
    title,
    rationale,
    details: { scenario },
    fix,
    place,
    quote,
    status,
  } = finding;
  const paragraphs = [
    title,
    rationale,
    scenario && `Scenario: ${scenario}`,
    fix.description && `Fix: ${fix.description}`,
  ];
  const evidence = evidenceFor(finding).filter((one) => one.place.file);
  return {
    ruleId: ruleIdOf(finding),
    ruleIndex: ruleIds.indexOf(ruleIdOf(finding)),
    level: LEVELS[severity],
    message: messageOf(paragraphs.filter(Boolean).join('\n\n')),
    locations: place.file ? [locationOf({ place, excerpt: quote.side === 'new' ? quote.code : '' })] : [],
    partialFingerprints: { 'reviewDeepFinding/v1': id },
    relatedLocations: evidence.map((one, index) => ({
      id: index + 1,
      ...locationOf({ ...one, excerpt: '' }),
      message: messageOf(one.excerpt || 'Related code'),
    })),
    fixes: fixesOf(finding),
    suppressions:
      status.is === 'dismissed'
        ? [{ kind: 'external', status: 'accepted', justification: showControls(status.reason) }]
        : [],
    properties: {
      severity,
      lens: finding.finder.lens,
      impact: finding.impact,
      confidence: finding.confidence,
    },
  };
}

function locationOf({ place, excerpt }: Evidence): Location {
  const region = { ...regionOf(place), snippet: excerpt ? { text: excerpt } : undefined };
  return { physicalLocation: { artifactLocation: artifactOf(place), region } };
}

function fixesOf({ fix: { description, edit } }: Finding): Fix[] | undefined {
  if (!edit) return undefined;
  const replacement = {
    deletedRegion: regionOf(edit.place),
    insertedContent: { text: edit.replacement },
  };
  return [
    {
      description: messageOf(description || 'Replace these lines.'),
      artifactChanges: [{ artifactLocation: artifactOf(edit.place), replacements: [replacement] }],
    },
  ];
}

function artifactOf({ file }: Place): ArtifactLocation {
  // Through bytes, since encodeURIComponent throws on half of a surrogate pair.
  const parts = Buffer.from(file).toString().split('/');
  return { uri: parts.map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
}

function regionOf({ start, end }: Place): Region {
  return { startLine: Math.max(1, start), endLine: Math.max(1, start, end) };
}

function messageOf(text: string): Message {
  return { text: asText(text) };
}

/** SARIF reads `{0}` as a placeholder and `[text](target)` as a link. Brackets that cannot be a link stay readable. */
function asText(text: string): string {
  const plain = showControls(text).replace(/[{}]/g, '$&$&');
  return /\]\s*\(/.test(plain) ? plain.replace(/[\\[\]]/g, '\\$&') : plain;
}
