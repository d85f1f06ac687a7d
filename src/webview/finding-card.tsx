import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { parsePlace } from '../base/place';
import type { Evidence, Finding } from '../findings/finding';
import { Diff, Quote } from './code';
import { PlaceLink } from './controls';
import { FindingActions } from './finding-actions';
import { Facts, Fold, Meta } from './layout';
import { isV3, noveltyOf } from './looks';
import { ProofBox } from './proof';
import { ReportContext } from './report-context';
import { Observations } from './runtime-evidence';
import { capitalize, Prose, words } from './text';

const GRADES = { A: 'demonstrated', B: 'path and trigger clear', C: 'not established' };

interface Props {
  finding: Finding;
}

export function FindingCards({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <>
      {findings.map((finding) => (
        <FindingCard key={`${finding.lens_id} ${finding.id}`} finding={finding} />
      ))}
    </>
  );
}

function FindingCard({ finding }: Props): JSX.Element {
  const { id, status, severity, file_line: place, related, verification, fix } = finding;
  const isOpen = status === 'open';
  const report = useContext(ReportContext);
  const novelty = report && noveltyOf(finding, report.audit);
  const isRated = isOpen && !(report && isV3(report.audit));
  const others = [...(finding.also_flagged_by ?? []), finding.also_flagged_by_linter].filter(Boolean);
  return (
    <article class="card" data-severity={isOpen ? severity : undefined}>
      <header>
        <h3>
          {isOpen && <span class="spoken">{severity}: </span>}
          <Prose text={finding.title} />{' '}
          {novelty && (
            <span class="tag" data-novelty={novelty}>
              {capitalize(novelty)}
            </span>
          )}
        </h3>
        <Meta
          items={[
            place ? <PlaceLink place={place} message={{ type: 'reveal', findingId: id }} /> : 'No location',
            finding.lens_id,
            !isOpen && `${status} ${severity}`,
            isRated && `${finding.impact} impact`,
            isRated && finding.confidence,
            others.length > 0 && `also flagged by ${others.join(', ')}`,
          ]}
        />
      </header>
      {finding.reason && (
        <p class="reason">
          <strong>{capitalize(status)}:</strong> <Prose text={finding.reason} />
        </p>
      )}
      {finding.rationale !== finding.title && (
        <p>
          <Prose text={finding.rationale} />
        </p>
      )}
      <Excerpt finding={finding} />
      <Facts
        rows={{
          Scenario: finding.scenario,
          Expected: finding.expected,
          Actual: finding.actual,
          'Root cause': finding.root_cause,
          Observed: finding.observed?.length ? <Observations observed={finding.observed} /> : null,
          Related: related.length > 0 && <EvidenceList findingId={id} list="related" evidence={related} />,
          Verifier: verification && (
            <>
              <Prose text={verification.explanation} />
              <EvidenceList findingId={id} list="verification" evidence={verification.evidence} />
            </>
          ),
          Fix: (fix.description || fix.edit) && <Fix finding={finding} />,
        }}
      />
      <ProofBox finding={finding} />
      <footer>
        <FindingActions finding={finding} />
        <Fold summary="Audit trail">
          <Trail finding={finding} />
        </Fold>
      </footer>
    </article>
  );
}

function Excerpt({ finding: { kind, side, code, excerpt, file_line: place } }: Props): JSX.Element | null {
  if (kind === 'code' && side === 'new' && code)
    return <Quote code={code} firstLine={parsePlace(place).start} />;
  if (!excerpt) return null;
  return side === 'old' ? <Diff original={excerpt} replacement="" /> : <Quote code={excerpt} />;
}

function EvidenceList(props: {
  findingId: string;
  list: 'related' | 'verification';
  evidence: Evidence[];
}): JSX.Element {
  const { findingId, list, evidence } = props;
  return (
    <>
      {evidence.map(({ file_line: place, excerpt }, index) => (
        <div>
          <PlaceLink place={place} message={{ type: 'revealEvidence', findingId, list, index }} />
          {excerpt && <Quote code={excerpt} />}
        </div>
      ))}
    </>
  );
}

function Fix({ finding: { fix, file_line: place } }: Props): JSX.Element {
  return (
    <>
      {fix.description && <Prose text={fix.description} />}
      {fix.edit && fix.edit.file_line !== place && <Meta items={[`At ${fix.edit.file_line}`]} />}
      {fix.edit && <Diff {...fix.edit} />}
    </>
  );
}

function Trail({ finding }: Props): JSX.Element {
  const grade = finding.evidence_grade;
  return (
    <Facts
      rows={{
        Category: words(finding.category),
        Pattern: finding.anti_pattern,
        Source: finding.source,
        'Quote check': words(finding.snippet_check),
        'Claim check': words(finding.claim_check),
        Evidence: grade && `grade ${grade}, ${GRADES[grade]}`,
        Action: words(finding.actionability),
        Notes: finding.notes,
        'Merged into': finding.duplicate_of,
        Id: finding.id,
      }}
    />
  );
}
