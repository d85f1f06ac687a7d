import { cancellable } from '../base/cancellable';
import { groupBy } from '../base/collections';
import { compareText } from '../base/text';
import { EmptyChange } from '../change/scope';
import type { RuleUse } from '../context/rules-used';
import { readWithoutModel } from '../lenses/read';
import type { ModelTraits } from '../model/model';
import { DEFAULT_MODEL_IDS, type Tier } from '../model/tiers';
import { estimate } from './estimate';
import { withPrepared } from './prepare';
import type { ReviewRequest } from './request';

/** What a review would do. */
export interface Forecast {
  label: string;
  mode: string;
  files: { path: string; status: 'reviewed' | 'excluded' | 'unreviewed'; reason: string }[];
  /** As far as paths and changed lines decide. The classifier may add specialists. */
  lenses: { lens_id: string; model_tier: Tier; run: boolean; reason: string }[];
  rules: RuleUse[];
  partitions: number;
  /** Null when a model's price is unknown. */
  estimated_cost_usd: number | null;
  /** The files that the spend limit will probably leave unread. */
  likely_unread: string[];
}

/** Asks no model, runs no linter and writes nothing. */
export function dryRun(
  request: ReviewRequest,
  cancel: AbortSignal,
  model: Pick<ModelTraits, 'ids' | 'isAgent'> = { ids: DEFAULT_MODEL_IDS },
): Promise<Forecast> {
  return cancellable(cancel, (signal) =>
    withPrepared(
      { ...request, policy: { ...request.policy, lint: false } },
      { signal, model },
      async (prepared) => {
        const { snapshot, context, catalog, routing, settings } = prepared;
        if (context.change.files.length + context.change.leftOut.length === 0)
          throw new EmptyChange(snapshot);
        const { decisions } = await readWithoutModel(catalog.lenses, context.partitions, routing);
        const { usd, unread } = await estimate(prepared, model.ids);
        const reviewed = context.change.files.map(({ path }) => ({
          path,
          status: 'reviewed' as const,
          reason: '',
        }));
        return context.redactor.redact({
          label: snapshot.label,
          mode: settings.mode,
          files: [...reviewed, ...context.change.leftOut].sort((a, b) => compareText(a.path, b.path)),
          lenses: [...groupBy(decisions, ({ lens }) => lens)].map(([lens, perPartition]) => {
            const { run = false, reason = '' } =
              perPartition.find((decision) => decision.run) ?? perPartition[0] ?? {};
            return { lens_id: lens.id, model_tier: lens.tier, run, reason };
          }),
          rules: prepared.rules,
          partitions: context.partitions.length,
          estimated_cost_usd: usd,
          likely_unread: unread,
        });
      },
    ),
  );
}
