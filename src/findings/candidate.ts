import type { Severity } from '../base/severity';
import type { Exhibit } from '../lenses/exhibit';
import type { Claim } from '../lenses/reply';
import type { Tier } from '../model/tiers';
import type { Finding } from './finding';

/** A claim, and who made it. */
export interface Raised {
  claim: Claim;
  lensId: string;
  source: Finding['source'];
  /** The partition whose material its verifier reads. */
  partition: number;
  tier: Tier;
  /** The highest severity that its lens may reach. */
  ceiling: Severity;
  /** Known by program, so no verifier is asked. */
  proven?: boolean;
  /** Its cause is in code that is uncommitted but outside this scope. */
  uncommitted?: boolean;
  /** Why it is listed as unverified whatever its quote shows. */
  setAside?: string;
  /** What its lens saw of the running app, and so must quote. */
  exhibit?: Exhibit;
}

/** A finding on its way through the gates. */
export interface Candidate extends Pick<Raised, 'partition' | 'tier' | 'ceiling' | 'proven'> {
  finding: Finding;
  /** What a verifier must quote before the finding can be open: the faulty code, or its cause in the change. */
  lacks?: 'quote' | 'cause';
  /** Which occurrence of its code in the file it is about. */
  occurrence: number;
  /** What its verifier must see of the running app. */
  exhibits?: Exhibit[];
}

/** One problem: the finding that stands for it, and what became of the other lenses' findings of it. */
export interface Issue extends Candidate {
  /** Every member's own words, for the verifier. */
  claims: Finding[];
  duplicates: Finding[];
}

export function isAlive({ finding, lacks }: Candidate): boolean {
  return finding.status === 'open' || (finding.status === 'unverified' && lacks !== undefined);
}

/** An issue's findings. Its duplicates share its fate. */
export function findingsOf({ finding, duplicates }: Issue): Finding[] {
  const { id, status, reason, claim_check, evidence_grade } = finding;
  const fate = status === 'open' ? { status: 'duplicate' as const } : { status, reason };
  return [
    finding,
    ...duplicates.map((duplicate) => ({
      ...duplicate,
      ...fate,
      claim_check,
      evidence_grade,
      duplicate_of: id,
    })),
  ];
}
