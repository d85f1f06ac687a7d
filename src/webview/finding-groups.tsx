import type { JSX } from 'preact';
import { SEVERITIES, type Severity } from '../base/severity';
import type { Finding } from '../findings/finding';
import { FindingCards } from './finding-card';
import { Fold, Section } from './layout';
import { SEVERITY_LOOKS } from './looks';

const HINTS: Record<Severity, string> = {
  Block: 'Fix before merging',
  Nit: 'Worth considering',
  FYI: 'No action needed',
};

/** With `unfold`, findings past the budget show at once: a search must not hide its matches. */
export function FindingGroups({ findings, unfold }: { findings: Finding[]; unfold?: boolean }): JSX.Element {
  return (
    <>
      {SEVERITIES.map((severity) => {
        const group = findings.filter((finding) => finding.severity === severity);
        if (group.length === 0) return null;
        const folded = unfold ? [] : group.filter((finding) => finding.folded);
        return (
          <Section
            key={severity}
            title={severity}
            count={group.length}
            hint={HINTS[severity]}
            look={SEVERITY_LOOKS[severity]}
          >
            <FindingCards findings={group.filter((finding) => !folded.includes(finding))} />
            {folded.length > 0 && (
              <Fold summary={`${folded.length} more`}>
                <FindingCards findings={folded} />
              </Fold>
            )}
          </Section>
        );
      })}
    </>
  );
}
