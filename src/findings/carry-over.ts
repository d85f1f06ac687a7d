import { parsePlace } from '../base/place';
import { partitionFor, type Context } from '../context/gather';
import { claimOf, type Citation, type Claim } from '../lenses/reply';
import { isAlive, type Candidate, type Raised } from './candidate';
import type { Evidence, Finding } from './finding';
import { quotedCode } from './quoted-code';
import { evidenceOf, Sources, squash } from './quotes';
import { isSameProblem, linesApart } from './similarity';

export interface Carry {
  /** The open Blocks of this branch's last review. */
  blocks: Finding[];
  /** This review continues that one, so all that it covered is still in scope. */
  evenIfCommitted: boolean;
}

/** The earlier open Blocks whose code is unchanged, and still in scope or still uncommitted, as claims to check again. */
export async function carriedClaims({ blocks, evenIfCommitted }: Carry, context: Context): Promise<Raised[]> {
  const sources = await Sources.of(
    context.change,
    blocks.flatMap((block) => [block, ...block.related].map(citationOf)),
  );
  const carried = await Promise.all(blocks.map((block) => carry(block, evenIfCommitted, sources, context)));
  return carried.filter((raised) => raised !== undefined);
}

async function carry(
  block: Finding,
  evenIfCommitted: boolean,
  sources: Sources,
  { committed, partitions }: Context,
): Promise<Raised | undefined> {
  let claim = claimFrom(block);
  const code = quotedCode(block);
  let located = sources.locate({ ...claim, excerpt: code });
  if (!located && block.side === 'old' && evenIfCommitted) {
    // The removal was before this diff, so the Block moves to the code that it broke, or to where it stood.
    located = sources.check([...claim.related, { ...claim, excerpt: block.code }])[0];
    if (located) claim = { ...claim, ...citationOf(evidenceOf(located)), replacement: '' };
  } else if (located?.side === block.side) {
    const shift = located.place.start - parsePlace(block.file_line).start;
    claim = { ...claim, start_line: claim.start_line + shift, end_line: claim.end_line + shift };
  } else return undefined;
  // A local check speaks for itself wherever it can see. In since-last it cannot: an old secret is not an added one.
  if (!located || (block.source === 'detector' && located.inChange && !evenIfCommitted)) return undefined;

  const evidence = [...block.related, ...(block.verification?.evidence ?? [])].map(citationOf);
  const inScope = located.inChange || sources.check(evidence).some(({ inChange }) => inChange);
  const uncommitted =
    evenIfCommitted || !squash((await committed.read(claim.file)) ?? '').includes(squash(code));
  if (!inScope && !uncommitted) return undefined;
  // A secret or a conflict marker is wrong for as long as its line is there. Anything else may be mended elsewhere.
  const proven = block.source === 'detector' && block.kind === 'code' && !block.anti_pattern;
  const partition = partitionFor(partitions, claim.file)?.index ?? 0;
  return {
    claim,
    lensId: block.lens_id,
    source: proven ? 'detector' : 'carried',
    proven,
    partition,
    tier: 'sonnet',
    ceiling: 'Block',
    uncommitted,
  };
}

/** Without the carried Blocks that are raised again anyway, so that a rerun asks the verifier the same question. */
export function withoutRepeats(candidates: Candidate[], nitsAreVerified: boolean): Candidate[] {
  return candidates.filter(({ finding: carried }, index) => {
    const repeats = (other: Candidate, otherIndex: number): boolean => {
      const { finding } = other;
      if (!isAlive(other) || (finding.source === 'carried' && otherIndex >= index)) return false;
      const isWordForWord =
        finding.title === carried.title &&
        finding.rationale === carried.rationale &&
        linesApart(finding, carried) < Infinity;
      if (finding.severity === 'Block') return isWordForWord || isSameProblem(finding, carried);
      // A Nit that its verifier raised to a Block.
      return finding.severity === 'Nit' && nitsAreVerified && isWordForWord;
    };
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
