import { groupBy, minBy, unique } from '../base/collections';
import { hashOf } from '../base/hash';
import { parsePlace } from '../base/place';
import { isMoreSevere, SEVERITIES } from '../base/severity';
import { higherTier } from '../model/tiers';
import { isAlive, type Candidate, type Issue } from './candidate';
import type { Finding } from './finding';
import { squash } from './quotes';
import { isSameProblem } from './similarity';

/** Candidates that are one problem, in lens order. Never empty. */
export type Cluster = [Candidate, ...Candidate[]];

export const DUPLICATE_PREFIX = 'Demoted per rule 2: ';
const ABSENCE_PREFIX = 'Demoted per rule 7: ';

/** Folds the candidates that code can tell are one problem. They must come in lens order. */
export function cluster(candidates: Candidate[]): Cluster[] {
  const clusters: Cluster[] = [];
  for (const candidate of candidates) {
    const home = clusters.find(
      (members) =>
        members.every((member) => mayFold(member, candidate)) &&
        members.some((member) => isSameProblem(member.finding, candidate.finding)),
    );
    if (home) home.push(candidate);
    else clusters.push([candidate]);
  }
  return clusters;
}

function mayFold(a: Candidate, b: Candidate): boolean {
  if (![a, b].every((candidate) => isAlive(candidate) && candidate.finding.source !== 'linter')) return false;
  // A proof spares its cluster the verifier, which a more severe claim must still face.
  const outranksProof = (claim: Candidate, proof: Candidate): boolean =>
    Boolean(proof.proven) && !claim.proven && isMoreSevere(claim.finding.severity, proof.finding.severity);
  if (outranksProof(a, b) || outranksProof(b, a)) return false;
  // What one reader reports twice in one reply is two problems, unless it is word for word the same.
  const oneReader =
    a.finding.lens_id === b.finding.lens_id &&
    a.finding.source === b.finding.source &&
    a.partition === b.partition;
  return !oneReader || (a.finding.title === b.finding.title && a.finding.file_line === b.finding.file_line);
}

/** One issue per cluster, with every finding's id set. */
export function merge(clusters: Cluster[], ownerOfTag: (tag: string) => string | undefined): Issue[] {
  const taken = new Map<string, number>();
  const withId = (finding: Finding, id: string): Finding => {
    const count = (taken.get(id) ?? 0) + 1;
    taken.set(id, count);
    return { ...finding, id: count > 1 ? `${id}-${count}` : id };
  };
  const issues = clusters.map((members) => issueOf(members, ownerOfTag));
  const baseId = ({ finding, occurrence }: Issue): string => idOf(finding, occurrence);
  const alive = groupBy(issues.filter(isAlive), baseId);
  // The findings that count get the plain ids, so that those do not shift with what is set aside.
  for (const issue of issues.toSorted(
    (a, b) => Number(isAlive(b)) - Number(isAlive(a)) || rankOf(a) - rankOf(b),
  )) {
    const id = baseId(issue);
    // Two problems with one id are told apart by their titles, so that neither can later inherit the other's.
    const isTwin = isAlive(issue) && (alive.get(id)?.length ?? 0) > 1;
    issue.finding = withId(issue.finding, isTwin ? `${id}-${hashOf(issue.finding.title).slice(0, 4)}` : id);
  }
  return issues.map((issue) => ({
    ...issue,
    duplicates: issue.duplicates.map((duplicate) => withId(duplicate, idOf(duplicate, issue.occurrence))),
  }));
}

/** No wording or line number goes into an id, so it survives a rerun and an edit above it. */
function idOf({ file_line, kind, side, code, excerpt, category }: Finding, occurrence: number): string {
  const quoted = kind === 'code' && side === 'new' && code ? code : excerpt;
  return hashOf(parsePlace(file_line).file, squash(quoted), occurrence, category).slice(0, 12);
}

function rankOf({ finding, proven, lacks }: Candidate): number {
  return 3 * SEVERITIES.indexOf(finding.severity) + (proven ? 0 : lacks ? 2 : 1);
}

function issueOf(members: Cluster, ownerOfTag: (tag: string) => string | undefined): Issue {
  const [first] = members;
  const claims = members.map(({ finding }) => finding);
  if (members.length === 1) return { ...first, claims, duplicates: [] };

  const strongest = minBy(members, rankOf) ?? first;
  const grounded =
    minBy(
      members.filter(({ lacks }) => !lacks),
      rankOf,
    ) ?? strongest;
  const tag = strongest.finding.anti_pattern ?? claims.find((claim) => claim.anti_pattern)?.anti_pattern;
  const memberOf = (lensId: string | undefined): Candidate | undefined =>
    minBy(
      members.filter(({ finding }) => finding.lens_id === lensId),
      rankOf,
    );
  const owner =
    memberOf(tag && ownerOfTag(tag)) ?? memberOf('security') ?? memberOf(first.finding.lens_id) ?? first;
  const others = unique(claims.map((claim) => claim.lens_id)).filter(
    (lensId) => lensId !== owner.finding.lens_id,
  );
  const { file_line, excerpt, code, surroundings, side, status, reason, snippet_check } = grounded.finding;
  const observed = claims.flatMap((claim) => claim.observed ?? []);

  const finding: Finding = {
    ...strongest.finding,
    ...{ file_line, excerpt, code, surroundings, side, status, reason, snippet_check },
    lens_id: owner.finding.lens_id,
    anti_pattern: tag,
    ...(observed.length > 0 && { observed }),
    also_flagged_by: others.length > 0 ? others : undefined,
    confidence:
      strongest.finding.confidence === 'uncertain' && others.length > 0
        ? 'likely'
        : strongest.finding.confidence,
    related: [
      ...new Map(
        claims.flatMap(({ related }) => related).map((evidence) => [evidence.file_line, evidence]),
      ).values(),
    ],
    notes: [
      ...strongest.finding.notes,
      ...(owner === strongest
        ? []
        : [`In the words of ${owner.finding.lens_id}: ${owner.finding.rationale}`]),
    ],
  };
  return {
    ...grounded,
    finding,
    proven: strongest.proven,
    exhibits: members.flatMap(({ exhibits = [] }) => exhibits),
    tier: members.map(({ tier }) => tier).reduce(higherTier),
    ceiling: SEVERITIES.find((severity) => members.some(({ ceiling }) => ceiling === severity)) ?? 'Block',
    claims,
    duplicates: members
      .filter((member) => member !== owner)
      .map(({ finding: duplicate }) => demoted(duplicate)),
  };
}

function demoted(finding: Finding): Finding {
  const prefix = finding.kind === 'absence' ? ABSENCE_PREFIX : DUPLICATE_PREFIX;
  return {
    ...finding,
    severity: 'FYI',
    status: 'duplicate',
    reason: undefined,
    rationale: prefix + finding.rationale,
  };
}
