import { formatPlace } from '../base/place';
import { ModelFailure } from '../model/failure';
import type { Decision, RouteFacts } from './route';
import { budgeted, OVER_BUDGET } from './route';
import type { LensRun } from './run-lens';

const MAX_ESCALATION_ROUNDS = 2;

/** A lens's request for another lens, and what the router made of it. */
export interface Escalation {
  from: string;
  lens: string;
  reason: string;
  file_line: string;
  outcome: 'granted' | 'repeated' | 'refused';
  detail: string;
}

/** Rules on the requests in one round's replies, in lens order, and returns the decisions with the granted ones on. */
export function escalate(
  runs: LensRun[],
  before: Decision[],
  { settings, files, onlyLens, runtimeOnly }: RouteFacts,
  round: number,
): { decisions: Decision[]; escalations: Escalation[] } {
  const decisions = before.map((decision) => ({ ...decision }));
  const escalations: Escalation[] = [];

  const rule = (
    decision: Decision | undefined,
    reason: string,
    file: string,
  ): Pick<Escalation, 'outcome' | 'detail'> => {
    const refuse = (detail: string): Pick<Escalation, 'outcome' | 'detail'> => ({
      outcome: 'refused',
      detail,
    });
    if (!decision) return refuse('there is no such lens');
    if (decision.run) return { outcome: 'repeated', detail: 'the lens was already chosen' };
    if (!settings.depth.modelsAddLenses) return refuse('quick mode takes no escalations');
    const { id, gate, kind } = decision.lens;
    if (runtimeOnly || kind === 'runtime') return refuse(decision.reason);
    if (
      onlyLens ||
      settings.lenses.get(id)?.run === false ||
      id === 'plan-conformance' ||
      gate === 'components'
    )
      return refuse(decision.reason);
    if (!reason || !files.some(({ path }) => path === file))
      return refuse('it gave no reason or no changed file');
    if (round > MAX_ESCALATION_ROUNDS) return refuse(`only ${MAX_ESCALATION_ROUNDS} rounds are allowed`);
    decision.overBudget = budgeted(decisions) >= settings.budgets.lenses;
    if (decision.overBudget) return refuse(OVER_BUDGET);
    return { outcome: 'granted', detail: `round ${round}` };
  };

  for (const { lens: from, outcome } of runs) {
    for (const request of outcome instanceof ModelFailure ? [] : outcome.escalations) {
      const { reason, file, start_line: start, end_line: end } = request;
      const lens = request.lens.trim().toLowerCase();
      const decision = decisions.find((other) => other.lens.id === lens);
      const ruling = rule(decision, reason, file);
      if (decision && ruling.outcome === 'granted')
        Object.assign(decision, { run: true, reason: `${from.id} asked for it` });
      escalations.push({
        from: from.id,
        lens,
        reason,
        file_line: file ? formatPlace({ file, start, end }) : '',
        ...ruling,
      });
    }
  }
  return { decisions, escalations };
}
