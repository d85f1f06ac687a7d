import { cancellable } from '../base/cancellable';
import { groupBy, unique } from '../base/collections';
import { ReviewError } from '../base/errors';
import { listNames } from '../base/text';
import { findRepository } from '../change/repository';
import { withSnapshot } from '../change/snapshot';
import { ModelFailure } from '../model/failure';
import type { Model } from '../model/model';
import { TIERS } from '../model/tiers';
import { withHint } from '../report/coverage';
import { FIXED_TOKENS } from '../settings/fit';
import { settingsFor } from '../settings/resolve';
import type { TeamConfig } from '../settings/team';
import { priceWarning } from './connect';
import { note, ok, probe, problem, type Check } from './probe';
import { checkRequest, type ReviewHost, type ReviewRequest } from './request';
import { rulesFor } from './rules';

/** Checks git and the config, and asks each model one tiny question. It sends no code. */
export function diagnose(request: ReviewRequest, host: ReviewHost): Promise<Check[]> {
  return cancellable(host.signal, async (signal) => {
    checkRequest(request);
    const { model } = host;
    const [{ checks, team }, answers, style] = await Promise.all([
      checkRepository(request, signal),
      checkAnswerer(request, { ...host, signal }),
      host.styleModel ? checkStyleServer(host.styleModel, signal) : [],
    ]);
    const limits = model && !model.isAgent ? checkLimits(model, team, request, host) : [];
    return [...checks, ...answers, ...style, ...limits];
  });
}

async function checkAnswerer(request: ReviewRequest, host: ReviewHost): Promise<Check[]> {
  const { model, hints } = host;
  if (!model)
    return [
      problem('provider', withHint('There is no model, so only the local checks run.', hints?.no_model)),
    ];
  return 'send' in model
    ? checkModels(model, request, host)
    : [ok('model', 'The calling agent answers, so there is nothing to reach.')];
}

/** Only a note, since the style lens then runs on the other model. */
async function checkStyleServer(model: Model, signal: AbortSignal): Promise<Check[]> {
  try {
    const fault = (await probe(model, model.ids.haiku, signal)).find(({ state }) => state === 'problem');
    return [fault ? note('style', fault.message) : ok('style', 'The local style server answers.')];
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    return [
      note(
        'style',
        `The local style server does not answer, so style will run on the other model. ${error.message}`,
      ),
    ];
  }
}

async function checkRepository(
  { target, environment }: ReviewRequest,
  signal: AbortSignal,
): Promise<{ checks: Check[]; team?: TeamConfig }> {
  const checks: Check[] = [];
  try {
    const repository = await findRepository(target.folder, environment.gitPath, signal);
    checks.push(ok('git', `${await repository.git.text(['version'])}, in ${repository.root}`));
    const { team, warning } = await withSnapshot(repository, { kind: 'uncommitted' }, rulesFor);
    checks.push(warning ? problem('config', warning) : ok('config', 'The settings and .review/ are valid.'));
    return { checks, team };
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    const judge = error.code === 'not_a_repository' ? note : problem;
    return { checks: [...checks, judge(checks.length > 0 ? 'config' : 'git', error.message)] };
  }
}

function checkLimits(
  model: NonNullable<ReviewHost['model']>,
  team: TeamConfig = {},
  { policy, environment }: ReviewRequest,
  { hints }: ReviewHost,
): Check[] {
  const unpriced = priceWarning(unique(Object.values(model.ids)), {
    settings: settingsFor([], team, policy),
  });
  const size = environment.contextSize || model.contextSize;
  const checks = unpriced ? [note('price', withHint(unpriced, hints?.price))] : [];
  if (size && size < 2 * FIXED_TOKENS)
    checks.push(
      problem('context', `${size} tokens are too few: a review needs 16,000, and does better with 32,000.`),
    );
  else if (size) checks.push(ok('context', `${size} tokens. A change is read in parts that fit.`));
  else if (unpriced) {
    const unknown = "The model's context size is unknown. If it is under 128,000 tokens, state it.";
    checks.push(note('context', withHint(unknown, hints?.context_size)));
  }
  return checks;
}

async function checkModels(model: Model, { environment }: ReviewRequest, host: ReviewHost): Promise<Check[]> {
  const roles = [
    ...TIERS.map((tier) => ({ id: model.ids[tier], role: tier })),
    ...(environment.fallbackModel ? [{ id: environment.fallbackModel, role: 'fallback' }] : []),
  ];
  const probes = await Promise.all(
    [...groupBy(roles, ({ id }) => id)].map(async ([id, own]) => {
      const names = listNames(own.map(({ role }) => role));
      const outcome = await probe(model, id, host.signal).catch((error: unknown) => {
        if (!(error instanceof ModelFailure)) throw error;
        return new ModelFailure(error.reason, { hint: host.hints?.[error.reason], ...error.details });
      });
      return { id, names, outcome };
    }),
  );
  const failures = probes.flatMap(({ outcome }) => (outcome instanceof ModelFailure ? outcome : []));
  const [shared] = failures;
  // What is wrong with the key or the line is wrong for every model, and is said once.
  if (failures.length === probes.length && shared && (shared.stopsReview || shared.reason === 'network'))
    return [problem(shared.reason === 'network' ? 'endpoint' : 'key', shared.message)];
  return [
    ...(failures.length < probes.length ? [ok('key', 'The endpoint let the requests in.')] : []),
    ...probes.flatMap(({ id, names, outcome }) => {
      if (!(outcome instanceof ModelFailure)) return [ok('model', `${id} (${names}) answers.`), ...outcome];
      return names === 'opus'
        ? note('model', `${id} (opus, which no lens uses unless you say so): ${outcome.message}`)
        : problem('model', `${id} (${names}): ${outcome.message}`);
    }),
  ];
}
