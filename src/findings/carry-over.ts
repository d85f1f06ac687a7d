import { parsePlace } from '../base/place';
import type { Context } from '../context/gather';
import { claimOf, type Citation, type Claim } from '../lenses/reply';
import type { Candidate, Raised } from './candidate';
import type { Evidence, Finding } from './finding';
import { Sources, squash } from './quotes';
import { isSameProblem, linesApart } from './similarity';

export interface Carry {
  /** The open Blocks of this branch's last review. */
  blocks: Finding[];
  /** This review continues that one, so all that it covered is still in scope. */
  evenIfCommitted: boolean;
}

/** The earlier open Blocks whose code is unchanged, and still in scope or still uncommitted, as claims to check again. */
export async function carriedClaims(
  { blocks, evenIfCommitted }: Carry,
  { change, committed, partitions }: Context,
): Promise<Raised[]> {
  // A local check speaks for itself each time.
  const claims = blocks
    .filter(({ source }) => source !== 'detector')
    .map((block) => ({ block, claim: claimFrom(block) }));
  const sources = await Sources.of(
    change,
    claims.flatMap(({ claim }) => [claim, ...claim.related]),
  );
  const carried = await Promise.all(
    claims.map(async ({ block, claim }): Promise<Raised[]> => {
      const code = block.side === 'old' ? block.excerpt : block.code || block.excerpt;
      const located = sources.locate({ ...claim, excerpt: code });
      if (!located || located.side !== block.side) return [];
      const inScope = located.inChange || sources.check(claim.related).some(({ inChange }) => inChange);
      const uncommitted =
        !inScope &&
        (evenIfCommitted || !squash((await committed.read(claim.file)) ?? '').includes(squash(code)));
      const causeInScope = sources
        .check((block.verification?.evidence ?? []).map(citationOf))
        .some(({ inChange }) => inChange);
      if (!inScope && !uncommitted && !causeInScope) return [];
      const shift = located.place.start - parsePlace(block.file_line).start;
      const moved = { ...claim, start_line: claim.start_line + shift, end_line: claim.end_line + shift };
      const partition =
        partitions.find(({ files }) => files.some(({ path }) => path === claim.file))?.index ?? 0;
      return [
        {
          claim: moved,
          lensId: block.lens_id,
          source: 'carried',
          partition,
          tier: 'sonnet',
          ceiling: 'Block',
          uncommitted,
        },
      ];
    }),
  );
  return carried.flat();
}

/** Without the carried Blocks that are raised again anyway, so that a rerun asks the verifier the same question. */
export function withoutRepeats(candidates: Candidate[]): Candidate[] {
  return candidates.filter(({ finding: carried }, index) => {
    const repeats = ({ finding, lacks }: Candidate, otherIndex: number): boolean =>
      (finding.source !== 'carried' || otherIndex < index) &&
      finding.severity === 'Block' &&
      (finding.status === 'open' || lacks !== undefined) &&
      (isSameProblem(finding, carried) ||
        (finding.title === carried.title && linesApart(finding, carried) < Infinity && lacks === 'quote'));
    return carried.source !== 'carried' || !candidates.some(repeats);
  });
}

function citationOf({ file_line, excerpt }: Evidence): Citation {
  const { file, start, end } = parsePlace(file_line);
  return { file, start_line: start, end_line: end, excerpt };
}

function claimFrom(block: Finding): Claim {
  const { description, edit } = block.fix;
  return claimOf({
    ...block,
    ...citationOf({ file_line: edit?.file_line ?? block.file_line, excerpt: block.excerpt }),
    related: block.related.map(citationOf),
    fix: description,
    replacement: edit?.replacement,
  });
}
