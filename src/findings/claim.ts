import type { Place } from '../base/place';
import type { ACTIONABILITIES, Category, IMPACTS, Severity } from '../base/severity';
import type { EXHIBIT_SOURCES, Exhibit } from '../lenses/exhibit';
import type { Citation } from '../lenses/reply';
import type { Tier } from '../model/tiers';

/** What one finder says is wrong. */
export interface Claim {
  finder: FoundBy;
  title: string;
  rationale: string;
  details: { rootCause: string; scenario: string; expected: string; actual: string };
  severity: Severity;
  impact: (typeof IMPACTS)[number];
  category: Category;
  /** `absence` is something that the change lacks, so no line is at fault. */
  kind: 'code' | 'absence';
  pattern?: string;
  /** On the new side. For removed code, where it stood. */
  place: Place;
  quote: Quote;
  /** Elsewhere, such as a caller that breaks. */
  related: Evidence[];
  /** Quotes of the running app. */
  observed?: Observation[];
  fix: { description: string; actionability: (typeof ACTIONABILITIES)[number]; edit?: Edit };
}

/** Who made a claim. Only the lens and the source outlive the review. */
export interface FoundBy {
  lens: string;
  /** `carried` is a model's finding of an earlier review, taken up again. */
  source: 'model' | 'detector' | 'linter' | 'carried';
  /** Known by program, so no verifier is asked. */
  certain?: boolean;
  /** An earlier finding that nobody raised again: it is either kept as it was, or verified anew. */
  carried?: 'keep' | 'verify';
  /** It repeats a Block that an earlier review confirmed. */
  stands?: boolean;
  /** Why it is set aside whatever its quote shows. */
  heldBack?: 'budget' | 'lead';
  /** The highest severity that it may reach. */
  ceiling?: Severity;
  /** What the lens read, and with which model. Its verifier gets no less. */
  partition?: number;
  tier?: Tier;
  exhibit?: Exhibit;
}

export interface Quote {
  excerpt: string;
  side: 'new' | 'old';
  /** The whole lines at the place. Empty until the excerpt is found. */
  code: string;
  surroundings?: string;
  /** Which occurrence in the file it is, from 0. */
  occurrence?: number;
  check: 'matched' | 'moved' | 'no_excerpt' | 'not_found' | 'no_location' | 'outside_change' | 'not_run';
}

export interface Evidence {
  place: Place;
  excerpt: string;
  /** What counts is that the change took this code away. */
  isRemoved?: true;
}

export interface Observation {
  source: (typeof EXHIBIT_SOURCES)[number];
  index: number;
  excerpt: string;
}

/** A ready-made fix: whole lines, and what replaces them. */
export interface Edit {
  place: Place;
  original: string;
  replacement: string;
}

export function cited({ file, start_line: start, end_line: end, excerpt }: Citation): Evidence {
  return { place: { file, start, end: Math.max(start, end) }, excerpt };
}

const NO_PLACE: Place = { file: '', start: 0, end: 0 };

/** A claim that code makes, with what it does not say left empty. */
export function claimOf({
  excerpt = '',
  remedy = '',
  ...fields
}: Partial<Claim> &
  Pick<Claim, 'finder' | 'title' | 'severity'> & { excerpt?: string; remedy?: string }): Claim {
  return {
    rationale: '',
    details: { rootCause: '', scenario: '', expected: '', actual: '' },
    impact: 'medium',
    category: 'other',
    kind: 'code',
    place: NO_PLACE,
    quote: { excerpt, side: 'new', code: '', check: 'not_run' },
    related: [],
    fix: { description: remedy, actionability: 'needs-discussion' },
    ...fields,
  };
}

/** The text that it is about: its whole lines, or its excerpt where that was removed or never found. */
export function quotedCode({ quote: { side, code, excerpt } }: Claim): string {
  return side === 'old' ? excerpt : code || excerpt;
}
