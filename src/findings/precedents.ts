import { unique } from '../base/collections';
import type { Category } from '../base/severity';
import type { Finding } from './finding';
import { wordsOf } from './same';

/** A finding that someone dismissed in this repository, and why. */
export interface Precedent {
  id: string;
  title: string;
  reason: string;
  file: string;
  category: Category;
  anti_pattern?: string;
}

const MOST_PER_FINDING = 3;
const MOST_PER_REQUEST = 5;
const LIKE_ENOUGH = 2;

/** The few dismissals that are most like these findings. Each finding's best comes before any other's second. */
export function precedentsFor(findings: Finding[], all: Precedent[]): Precedent[] {
  const best = findings.map((finding) =>
    all
      .map((one) => ({ one, likeness: likenessOf(finding, one) }))
      .filter(({ one, likeness }) => likeness >= LIKE_ENOUGH && one.id !== finding.id)
      // Of equals, the later dismissal is the team's present mind.
      .reverse()
      .sort((a, b) => b.likeness - a.likeness),
  );
  const inTurn = Array.from({ length: MOST_PER_FINDING }, (_, rank) =>
    best.flatMap((own) => own[rank]?.one ?? []),
  );
  return unique(inTurn.flat()).slice(0, MOST_PER_REQUEST);
}

function likenessOf({ title, category, pattern, place }: Finding, one: Precedent): number {
  const known = wordsOf(`${one.title} ${one.reason}`);
  const shared = [...wordsOf(title)].filter(
    (word) => known.has(word) && !/^(not?|can|may|has|does)$/.test(word),
  );
  const isSameKind = category !== 'other' && category === one.category;
  const isSamePattern = pattern !== undefined && pattern === one.anti_pattern;
  return shared.length + Number(isSameKind) + Number(place.file === one.file) + 3 * Number(isSamePattern);
}
