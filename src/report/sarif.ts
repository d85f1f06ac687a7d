import type { ArtifactLocation, Fix, Location, Log, Message, Notification, Region, Result, Run } from 'sarif';
import { unique } from '../base/collections';
import { parsePlace } from '../base/place';
import { showControls } from '../base/text';
import type { Evidence, Finding } from '../findings/finding';
import type { Audit } from './audit';
import { headline, openFindings } from './summary';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const TOOL = 'Review Deep';
const LEVELS = { Block: 'error', Nit: 'warning', FYI: 'note' } as const;

/** An audit record as SARIF 2.1.0: its open findings, and its dismissed ones as suppressed results. */
export function renderSarif(audit: Audit): string {
  const findings = [
    ...openFindings(audit),
    ...audit.set_aside.filter(({ status }) => status === 'dismissed'),
  ];
  const ruleIds = unique(findings.map(ruleIdOf)).sort();
  const notices = (level: 'error' | 'note', texts: string[]): Notification[] =>
    texts.map((text) => ({ level, message: messageOf(text) }));
  const gaps = audit.gaps.map(({ message }) => message);
  return logOf({
    tool: { driver: { name: TOOL, rules: ruleIds.map((id) => ({ id, shortDescription: describe(id) })) } },
    invocations: [
      {
        executionSuccessful: audit.aggregated_verdict.complete,
        toolExecutionNotifications: [...notices('error', gaps), ...notices('note', audit.limitations)],
      },
    ],
    results: findings.map((finding) => resultOf(finding, ruleIds)),
    properties: { verdict: headline(audit), reviewId: audit.review_id, scope: audit.scope.label },
  });
}

/** The log of a change with nothing in it, so that a job's upload step still has a file. */
export function renderEmptySarif(): string {
  return logOf({
    tool: { driver: { name: TOOL, rules: [] } },
    invocations: [{ executionSuccessful: true }],
    results: [],
  });
}

function logOf(run: Run): string {
  const log: Log = { $schema: SCHEMA, version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** Neither part depends on which lens spoke first, so an alert keeps its rule from one review to the next. */
function ruleIdOf({ anti_pattern, category }: Finding): string {
  return anti_pattern || category;
}

function describe(ruleId: string): { text: string } {
  return { text: asText(`${TOOL}: ${ruleId.replaceAll('-', ' ')}`) };
}

function resultOf(finding: Finding, ruleIds: string[]): Result {
  const { id, severity, title, rationale, scenario, fix, file_line, code, related, verification } = finding;
  const paragraphs = [
    title,
    rationale,
    scenario && `Scenario: ${scenario}`,
    fix.description && `Fix: ${fix.description}`,
  ];
  const evidence = [...related, ...(verification?.evidence ?? [])].filter((one) => one.file_line);
  return {
    ruleId: ruleIdOf(finding),
    ruleIndex: ruleIds.indexOf(ruleIdOf(finding)),
    level: LEVELS[severity],
    message: messageOf(paragraphs.filter(Boolean).join('\n\n')),
    locations: file_line ? [locationOf({ file_line, excerpt: finding.side === 'new' ? code : '' })] : [],
    partialFingerprints: { 'reviewDeepFinding/v1': id },
    relatedLocations: evidence.map((one, index) => ({
      id: index + 1,
      ...locationOf({ ...one, excerpt: '' }),
      message: messageOf(one.excerpt || 'Related code'),
    })),
    fixes: fixesOf(finding),
    suppressions:
      finding.status === 'dismissed'
        ? [{ kind: 'external', status: 'accepted', justification: showControls(finding.reason ?? '') }]
        : [],
    properties: { severity, lens: finding.lens_id, impact: finding.impact, confidence: finding.confidence },
  };
}

function locationOf({ file_line, excerpt }: Evidence): Location {
  const region = { ...regionOf(file_line), snippet: excerpt ? { text: excerpt } : undefined };
  return { physicalLocation: { artifactLocation: artifactOf(file_line), region } };
}

function fixesOf({ fix: { description, edit } }: Finding): Fix[] | undefined {
  if (!edit) return undefined;
  const replacement = {
    deletedRegion: regionOf(edit.file_line),
    insertedContent: { text: edit.replacement },
  };
  return [
    {
      description: messageOf(description || 'Replace these lines.'),
      artifactChanges: [{ artifactLocation: artifactOf(edit.file_line), replacements: [replacement] }],
    },
  ];
}

function artifactOf(fileLine: string): ArtifactLocation {
  // Through bytes, since encodeURIComponent throws on half of a surrogate pair.
  const parts = Buffer.from(parsePlace(fileLine).file).toString().split('/');
  return { uri: parts.map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
}

function regionOf(fileLine: string): Region {
  const { start, end } = parsePlace(fileLine);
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
