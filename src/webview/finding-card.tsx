import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { formatPlace } from '../base/place';
import type { Evidence } from '../findings/claim';
import { isWithdrawn } from '../findings/conversation';
import { reasonOf, type Finding } from '../findings/finding';
import { GRADES } from '../report/in-words';
import { noveltyOf } from '../report/review';
import { Diff, Quote } from './code';
import { PlaceLink } from './controls';
import { Conversation, ReplyBox } from './conversation';
import { FindingActions } from './finding-actions';
import { Facts, Fold, Meta } from './layout';
import { isV3 } from './looks';
import { ProofBox } from './proof';
import { ReportContext } from './report-context';
import { Observations } from './runtime-evidence';
import { capitalize, Prose, words } from './text';

const QUOTE_CHECKS: Record<Finding['quote']['check'], string> = {
  matched: 'found at its line',
  moved: 'found at another line than was claimed',
  no_excerpt: 'none was given',
  not_found: 'not found in the file',
  no_location: 'no place was given',
  outside_change: 'found, but outside the change',
  not_run: 'not checked',
};

interface Props {
  finding: Finding;
}

export function FindingCards({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <>
      {findings.map((finding) => (
        <FindingCard key={finding.id} finding={finding} />
      ))}
    </>
  );
}

function FindingCard({ finding }: Props): JSX.Element {
  const { id, severity, place, details, related, ruling, fix } = finding;
  const status = finding.status.is;
  const reason = isWithdrawn(finding) ? undefined : reasonOf(finding);
  const [isReplying, setReplying] = useState(false);
  // A ruling that an answer made is shown in the conversation.
  const isAnswered = finding.conversation?.some(({ answer }) => answer?.now);
  const isOpen = status === 'open';
  const report = useContext(ReportContext);
  const novelty = report && noveltyOf(finding, report.review);
  const isRated = isOpen && !(report && isV3(report.review));
  const others = [...finding.alsoBy, finding.linter].filter(Boolean);
  return (
    <article class="card" tabIndex={-1} data-finding={id} data-severity={isOpen ? severity : undefined}>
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
            place.file ? (
              <PlaceLink place={place} message={{ type: 'showFinding', findingId: id }} />
            ) : (
              'No location'
            ),
            finding.finder.lens,
            !isOpen && `${isWithdrawn(finding) ? 'withdrawn' : status} ${severity}`,
            isRated && `${finding.impact} impact`,
            isRated && novelty !== 'not checked' && finding.confidence,
            others.length > 0 && `also flagged by ${others.join(', ')}`,
          ]}
        />
      </header>
      {reason && (
        <p class="reason">
          <strong>{capitalize(status)}:</strong> <Prose text={reason} />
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
          Scenario: details.scenario,
          Expected: details.expected,
          Actual: details.actual,
          'Root cause': details.rootCause,
          Observed: finding.observed?.length ? <Observations observed={finding.observed} /> : null,
          Related: related.length > 0 && <EvidenceList findingId={id} list="related" evidence={related} />,
          Verifier: ruling && ruling.result !== 'failed' && !isAnswered && (
            <>
              <Prose text={ruling.explanation} />
              <EvidenceList findingId={id} list="verification" evidence={ruling.evidence} />
            </>
          ),
          'Informed by':
            ruling?.informedBy &&
            `The dismissal of “${ruling.informedBy.title}”: ${ruling.informedBy.reason}`,
          Fix: !isWithdrawn(finding) && (fix.description || fix.edit) && <Fix finding={finding} />,
        }}
      />
      <ProofBox finding={finding} />
      <Conversation finding={finding} />
      {isReplying && <ReplyBox finding={finding} onDone={() => setReplying(false)} />}
      <footer>
        <FindingActions finding={finding} onReply={() => setReplying(true)} />
        <Fold summary="Audit trail">
          <Trail finding={finding} />
        </Fold>
      </footer>
    </article>
  );
}

function Excerpt({ finding: { kind, place, quote } }: Props): JSX.Element | null {
  const { side, code, excerpt } = quote;
  if (kind === 'code' && side === 'new' && code) return <Quote code={code} firstLine={place.start} />;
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
      {evidence.map(({ place, excerpt }, index) => (
        <div>
          <PlaceLink place={place} message={{ type: 'revealEvidence', findingId, list, index }} />
          {excerpt && <Quote code={excerpt} />}
        </div>
      ))}
    </>
  );
}

function Fix({ finding: { fix, place } }: Props): JSX.Element {
  return (
    <>
      {fix.description && <Prose text={fix.description} />}
      {fix.edit && formatPlace(fix.edit.place) !== formatPlace(place) && (
        <Meta items={[`At ${formatPlace(fix.edit.place)}`]} />
      )}
      {fix.edit && <Diff {...fix.edit} />}
    </>
  );
}

function Trail({ finding }: Props): JSX.Element {
  const grade = finding.grade;
  return (
    <Facts
      rows={{
        Category: words(finding.category),
        Pattern: finding.pattern,
        'Found by': {
          model: 'a model',
          carried: 'an earlier review',
          detector: 'a local check',
          linter: 'a linter',
        }[finding.finder.source],
        'Its quote': QUOTE_CHECKS[finding.quote.check],
        Verifier: words(finding.ruling?.result ?? 'not_run'),
        Evidence: grade && GRADES[grade],
        'Its fix': {
          'auto-fix': 'can be made automatically',
          'needs-discussion': 'needs a decision',
          architectural: 'needs a change of design',
        }[finding.fix.actionability],
        'Also titled': finding.aliases,
        Notes: finding.notes,
        'Merged into': finding.duplicateOf,
        Id: finding.id,
      }}
    />
  );
}
