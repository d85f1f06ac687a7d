import { unique } from '../base/collections';
import type { Severity } from '../base/severity';
import type { Claim, Evidence } from './claim';

/** One problem: the claim that stands for it, and what became of it. */
export interface Finding extends Claim {
  /** A later review that finds the same problem gives it the same id. */
  id: string;
  status: Status;
  confidence: 'uncertain' | 'likely' | 'verified';
  grade?: 'A' | 'B' | 'C';
  ruling?: Ruling;
  proof?: Proof;
  /** What people have asked of it, oldest first. The ledger keeps this, and no audit file. */
  conversation?: Turn[];
  /** The other lenses that raised it, and the other titles that it has had. */
  alsoBy: string[];
  aliases: string[];
  /** `<tool>: <rule>` of a linter that flags the same lines. */
  linter?: string;
  duplicateOf?: string;
  /** Past the budget of findings shown unfolded. */
  folded?: boolean;
  notes: string[];
  /** While its review runs: what was merged into it, each as it left the quote gate. The owner's is first. */
  members?: Finding[];
}

export type Status =
  | { is: 'open' | 'duplicate' }
  /** A verifier can still open one that `awaits` a quote: of the faulty code, or of its cause in the change. */
  | { is: 'unverified'; reason: string; awaits?: 'quote' | 'cause' }
  | { is: 'rejected'; reason: string }
  /** `by` is the dismissal's id, and `was` what an undo restores. */
  | { is: 'dismissed'; reason: string; by: string; was: Status };

/** What its verifier said. */
export interface Ruling {
  result: 'confirmed' | 'rejected' | 'inconclusive' | 'failed';
  explanation: string;
  evidence: Evidence[];
  /** The id of the finding that this one repeats. */
  sameAs?: string;
  /** The dismissal of a like finding that bore on it. */
  informedBy?: { title: string; reason: string };
}

/** Why a test neither passed nor failed by its assertion. The base is `not_tried` when the change's run decides. */
export const RUN_DETAILS = [
  'not_loaded',
  'crashed',
  'other_assertion',
  'new_code',
  'not_run',
  'no_result',
  'not_tried',
] as const;

export interface TestRun {
  outcome: 'passed' | 'failed_assertion' | 'failed_otherwise' | 'timed_out' | 'used_live_tree';
  detail?: (typeof RUN_DETAILS)[number];
  exit_code: number | null;
  output: string;
}

/** A test that was run with and without the change. */
export interface Proof {
  result: 'reproduced' | 'not_reproduced' | 'inconclusive';
  explanation: string;
  test_path: string;
  test_content: string;
  command: string;
  /** What `command` was made from, with its placeholders. */
  test_command?: string;
  change: TestRun;
  base: TestRun;
}

/** A question about a finding, and what came of it. */
export interface Turn {
  question: string;
  /** The id of the review whose finding was asked, and that finding's code. */
  review: string;
  code: string;
  /** Absent when it failed or was cancelled. */
  answer?: {
    text: string;
    /** Its quotes that were found in the code, each with a name for the lines that held it. */
    evidence: (Evidence & { site?: string })[];
    /** The new ruling, if it changed, and the severity before. */
    now?: Severity | 'withdrawn';
    was?: Severity;
    /** Why a change that the model wanted was not made. */
    refusal?: string;
    fix?: { description: string; replacement?: string };
    /** The files that the finding cited, when it was answered. */
    knew: string[];
    /** By path, the ledger's names for the reviewed text of those and of the changed files. */
    texts?: Record<string, string>;
    /** It was rejected or dismissed, and the answer left it so. */
    staysAside?: boolean;
    byAgent?: boolean;
  };
}

export const NO_REASON = 'No reason was given.';

export const OPEN: Status = { is: 'open' };

/** A claim as a finding of its own, before any gate. */
export function findingOf(claim: Claim): Finding {
  const certainty = claim.finder.certain ? ({ confidence: 'verified', grade: 'A' } as const) : {};
  return {
    ...claim,
    id: '',
    status: OPEN,
    confidence: 'uncertain',
    alsoBy: [],
    aliases: [],
    notes: [],
    ...certainty,
  };
}

export const isOpen = ({ status }: Finding): boolean => status.is === 'open';
export const awaited = ({ status }: Finding): 'quote' | 'cause' | undefined =>
  status.is === 'unverified' ? status.awaits : undefined;

/** A test can show only what is wrong in some code. */
export const isTestable = ({ severity, quote }: Finding): boolean =>
  severity !== 'FYI' && quote.code + quote.excerpt !== '';

/** Open, or may yet be opened by its verifier. */
export const isAlive = (finding: Finding): boolean => isOpen(finding) || awaited(finding) !== undefined;

export const reasonOf = ({ status }: Finding): string | undefined =>
  'reason' in status ? status.reason : undefined;
export const membersOf = (finding: Finding): Finding[] => finding.members ?? [finding];
export const titlesOf = ({ title, aliases }: Finding): string[] => unique([title, ...aliases]);
export const evidenceFor = ({ related, ruling }: Finding): Evidence[] => [
  ...related,
  ...(ruling?.evidence ?? []),
];

export function noted(finding: Finding, note: string): Finding {
  return { ...finding, notes: [...finding.notes, note] };
}

/** A proof's test, to be run again. */
export function draftOf({
  test_path,
  test_content,
}: Proof): Record<'path' | 'content' | 'explanation', string> {
  return { path: test_path, content: test_content, explanation: 'This is the same test as last time.' };
}

/** Only a proof that reproduces a finding changes its grade, and no later one takes that back. */
export function withProof(finding: Finding, proof: Proof | undefined): Finding {
  if (proof?.result === 'reproduced') return { ...finding, proof, grade: 'A' };
  return !proof || finding.proof?.result === 'reproduced' ? finding : { ...finding, proof };
}
