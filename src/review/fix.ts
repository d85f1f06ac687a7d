import { cancellable } from '../base/cancellable';
import { unique } from '../base/collections';
import { reviewError, ReviewError } from '../base/errors';
import { isForeign } from '../change/scope';
import type { Finding } from '../findings/finding';
import { ModelFailure } from '../model/failure';
import type { Model } from '../model/model';
import { openFindings, type Review } from '../report/review';
import {
  filesCitedBy,
  gateEdits,
  isFixable,
  type Replacement,
  type FileFix,
  type GatedEdits,
} from '../runtime/fix/edits';
import { proposeEdits } from '../runtime/fix/fixer';
import { modelFor, sessionFor } from './connect';
import { repeatable, withPreparedAgain } from './prepare';
import type { ReviewHost, ReviewRequest, ReviewResult } from './request';
import { review } from './review';

const MAX_ROUNDS = 3;

export interface FixResult {
  /** Round one: the review of the change itself. */
  first: ReviewResult;
  /** For the shell to make. The loop itself edits nothing but its snapshot. */
  fixes: FileFix[];
  /** Each with the files that its fix edits. */
  fixed: { finding: Finding; files: string[] }[];
  /** Open Blocks and Nits of every round that were not fixed. */
  left: { finding: Finding; reason: string }[];
  rounds: number;
  stop: 'nothing_left' | 'undid_a_fix' | 'error' | 'round_limit';
  error?: string;
  lastEditsReviewed: boolean;
}

/** Reviews, fixes what is safe to fix, and has the adversarial lens read each round's edits. */
export function reviewAndFix(given: ReviewRequest, givenHost: ReviewHost): Promise<FixResult> {
  return cancellable(givenHost.signal, async (signal) => {
    const host = { ...givenHost, model: modelFor('Review and fix', givenHost), signal };
    if (isForeign(given.target.scope)) throw reviewError('foreign_change', 'edit');
    const request = { ...given, policy: { ...given.policy, specialists: true } };
    const loop = new FixLoop(await review(request, host), request, host);
    try {
      return loop.result(await loop.run());
    } catch (error) {
      if (signal.aborted || !(error instanceof ReviewError || error instanceof ModelFailure)) throw error;
      return { ...loop.result('error'), error: error.message };
    }
  });
}

class FixLoop {
  private round = 1;
  private lastEditsReviewed = true;
  private spentUsd = 0;
  private limitUsd = 0;
  private readonly originals = new Map<string, string>();
  private texts = new Map<string, string>();
  private readonly made: Replacement[] = [];
  private readonly findings: Finding[] = [];
  private readonly fixed = new Set<Finding>();
  private readonly refusals = new Map<string, string>();

  constructor(
    private readonly first: ReviewResult,
    private readonly request: ReviewRequest,
    private readonly host: ReviewHost & { model: Model },
  ) {}

  async run(): Promise<FixResult['stop']> {
    let request = this.request;
    let { review: latest } = this.first;
    for (;;) {
      const open = openFindings(latest).filter(({ severity }) => severity !== 'FYI');
      this.findings.push(...open);
      this.spentUsd += latest.usage.cost_usd ?? 0;
      if (!latest.verdict.complete && (this.round > 1 || !open.some(isFixable)))
        throw reviewError('unfinished_round', latest.gaps[0]?.message ?? '');
      this.lastEditsReviewed = true;
      if (!open.some(isFixable)) return 'nothing_left';

      const { texts, accepted, refused } = await this.fix(request, latest, open.filter(isFixable));
      for (const { finding_id, reason } of refused)
        this.refusals.set(finding_id, `The fix was refused: ${reason}.`);
      if (accepted.length === 0) return 'nothing_left';
      if (accepted.some((edit) => this.undoes(edit, texts))) return 'undid_a_fix';

      const before = { ...Object.fromEntries(this.originals), ...Object.fromEntries(this.texts) };
      this.texts = new Map([...this.texts, ...texts]);
      this.lastEditsReviewed = false;
      this.made.push(...accepted);
      const fixed = open.filter(({ id }) => accepted.some(({ finding_id }) => finding_id === id));
      fixed.forEach((finding) => this.fixed.add(finding));
      if (this.round === MAX_ROUNDS) return 'round_limit';

      const { target, policy, environment } = this.request;
      const scope = {
        kind: 'edits' as const,
        over: repeatable(target.scope),
        round: this.round++,
        before,
        after: Object.fromEntries(this.texts),
      };
      const intent = `Fix these review findings, and break nothing:\n${fixed.map(({ title }) => `- ${title}`).join('\n')}`;
      request = {
        target: { folder: target.folder, scope, intent },
        policy: {
          ...policy,
          mode: 'standard',
          onlyLens: 'adversarial',
          lint: false,
          maxCost: this.usdLeft(),
        },
        environment,
      };
      ({ review: latest } = await review(request, this.host));
    }
  }

  private fix(request: ReviewRequest, { scope }: Review, findings: Finding[]): Promise<GatedEdits> {
    return withPreparedAgain(request, this.host, async (prepared) => {
      if (![prepared.snapshot.fingerprint, prepared.snapshot.head.id].includes(scope.fingerprint))
        throw reviewError('stale_review');
      if (this.round === 1) this.limitUsd = prepared.settings.budgets.costUsd;
      const settings = {
        ...prepared.settings,
        budgets: { ...prepared.settings.budgets, costUsd: this.usdLeft() },
      };
      const session = sessionFor(this.host.model, { ...prepared, settings }, request, this.host);
      const edits = await proposeEdits(findings, prepared.context, session);
      this.spentUsd += (await session.close()).costUsd ?? 0;
      if (edits instanceof ModelFailure) throw edits;

      // The unredacted text, since this is what the user's files will hold.
      const texts = new Map<string, string>();
      for (const path of unique(findings.flatMap(filesCitedBy))) {
        const text = (await prepared.snapshot.head.read(path))?.replaceAll('\r\n', '\n');
        if (text !== undefined) texts.set(path, text);
        if (text !== undefined && !this.originals.has(path)) this.originals.set(path, text);
      }
      return gateEdits(edits, findings, texts);
    });
  }

  /** One spend limit covers every round. */
  private usdLeft(): number {
    return Math.max(Number.MIN_VALUE, this.limitUsd - this.spentUsd);
  }

  private undoes({ file }: Replacement, texts: Map<string, string>): boolean {
    const before = this.texts.get(file) ?? '';
    const after = texts.get(file) ?? '';
    const isReverted = ({ old_text, new_text }: Replacement): boolean => {
      const count = (text: string, part: string): number => (part ? text.split(part).length : 0);
      return (
        count(after, old_text) > count(before, old_text) &&
        (!new_text || count(after, new_text) < count(before, new_text))
      );
    };
    return this.made.some(
      (edit) => edit.file === file && (after === this.originals.get(file) || isReverted(edit)),
    );
  }

  result(stop: FixResult['stop']): FixResult {
    const reasonFor = (finding: Finding): string => {
      if (isFixable(finding)) return this.refusals.get(finding.id) ?? 'No fix was made.';
      return finding.confidence === 'verified' ? 'It needs a decision.' : 'It was not verified.';
    };
    return {
      first: this.first,
      fixes: [...this.texts]
        .map(([path, after]) => ({ path, before: this.originals.get(path) ?? '', after }))
        .filter(({ before, after }) => before !== after),
      fixed: [...this.fixed].map((finding) => ({
        finding,
        files: unique(this.made.filter((edit) => edit.finding_id === finding.id).map(({ file }) => file)),
      })),
      left: this.findings
        .filter((finding) => !this.fixed.has(finding))
        .map((finding) => ({ finding, reason: reasonFor(finding) })),
      rounds: this.round,
      stop,
      lastEditsReviewed: this.lastEditsReviewed,
    };
  }
}
