import { groupBy } from '../base/collections';
import { hashOf } from '../base/hash';
import { isAlive, type Finding } from './finding';
import { rankOf } from './merge';

/** Hands out ids, so that no two problems of a review or of the ledger ever share one. */
export class Ids {
  private readonly used: Set<string>;

  constructor(private readonly inLedger: Set<string>) {
    this.used = new Set(inLedger);
  }

  /** Each finding under an id of its own, but for those that `known` says have an earlier one's. */
  name(findings: Finding[], known: Map<Finding, string>): Finding[] {
    const alive = groupBy(findings.filter(isAlive), ({ id }) => id);
    const ids = new Map(known);
    for (const id of known.values()) this.used.add(id);
    // The findings that count get the plain ids, so that those do not shift with what is set aside.
    const inOrder = findings.toSorted(
      (a, b) => Number(isAlive(b)) - Number(isAlive(a)) || rankOf(a) - rankOf(b),
    );
    for (const finding of inOrder.filter((one) => !known.has(one))) {
      const { id, title } = finding;
      const hasTwin = isAlive(finding) && (this.inLedger.has(id) || (alive.get(id)?.length ?? 0) > 1);
      ids.set(finding, this.free(hasTwin ? `${id}-${hashOf(title).slice(0, 4)}` : id));
    }
    return findings.map((finding) => ({ ...finding, id: ids.get(finding) ?? finding.id }));
  }

  /** The findings, each followed by its other members as duplicates. */
  withDuplicates(findings: Finding[]): Finding[] {
    return findings.flatMap(({ members = [], ...finding }) => [
      finding,
      ...members.slice(1).map((member): Finding => ({
        ...member,
        // An earlier finding that proved to be a repeat keeps its id, which takes it out of the ledger.
        id: member.finder.carried === 'verify' ? member.id : this.free(member.id),
        severity: 'FYI',
        status: { is: 'duplicate' },
        duplicateOf: finding.id,
      })),
    ]);
  }

  private free(wanted: string): string {
    let id = wanted;
    for (let count = 2; this.used.has(id); count++) id = `${wanted}-${count}`;
    this.used.add(id);
    return id;
  }
}
