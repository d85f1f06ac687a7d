import type { Place } from '../base/place';
import type { Category, Severity } from '../base/severity';
import type { Context } from '../context/gather';

/** What a local check found. The quoted code is taken from the places. */
export interface LocalClaim {
  /** What is certain cannot reasonably be wrong, and is an open finding. A lead goes to its lens as evidence. */
  strength: 'certain' | 'lead';
  lens: string;
  severity: Severity;
  category: Category;
  antiPattern?: string;
  title: string;
  rationale: string;
  fix: string;
  place: Place;
  /** `old` when the place is on the old side, in removed code. */
  side?: 'old';
  related?: Place[];
}

export type Detector = (context: Context) => LocalClaim[] | Promise<LocalClaim[]>;
