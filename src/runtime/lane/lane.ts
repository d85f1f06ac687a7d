import { listNames, splitLines, truncate } from '../../base/text';
import type { Snapshot } from '../../change/snapshot';
import type { Context } from '../../context/gather';
import type { Deferral } from '../../findings/deferrals';
import type { Gap } from '../../findings/verdict';
import { RUNTIME_LENSES, type Exhibit } from '../../lenses/exhibit';
import type { ModelTraits } from '../../model/model';
import { withApp, type AppRun } from './app';
import { capture, type Capture } from './capture';
import type { RuntimeEvidence } from './evidence';
import { evidenceOf, exhibitsOf } from './exhibits';
import { glossOf, probe } from './login-gate';
import type { Reviewers } from '../../settings/choices';
import type { RuntimeOptions } from '../../settings/table';
import { Scrubber } from './scrubber';

export interface LaneJob {
  reviewers: Reviewers;
  options: RuntimeOptions;
  snapshot: Snapshot;
  context: Context;
  model?: ModelTraits;
  signal: AbortSignal;
  log: (message: string) => void;
  onWait: (message?: string) => void;
}

/** What came of running the app. Its text is redacted. */
export interface Lane {
  reviewers: Reviewers;
  url: string;
  startCommand: string;
  force: boolean;
  downgrade?: string;
  evidence: RuntimeEvidence;
  /** One for each of the evidence's screenshots. */
  pictures: Buffer[];
  exhibits: Record<string, Exhibit>;
  /** By lens: why it does not run. */
  idle: Record<string, string>;
  /** By lens: why it is NO-EVIDENCE, whether or not it runs. */
  noEvidence: Record<string, string>;
  noBrowser: boolean;
  deferrals: Deferral[];
  gaps: Gap[];
  limitations: string[];
}

interface Visit {
  gate?: string;
  seen?: Capture;
}

const ONLY_LOGIN =
  'Only a login page was seen. Log in with an exercise script, or give a URL that needs no login.';
const NO_IMAGES =
  'This model cannot be shown screenshots. Choose the Anthropic API, or look at them yourself.';

/** Starts the app, looks at it and stops it. No model is asked here. */
export async function runLane(job: LaneJob): Promise<Lane> {
  const { reviewers, options, snapshot, context, signal } = job;
  const scrubber = new Scrubber(context.redactor);
  const [url, startCommand] = [scrubber.scrub(options.url), scrubber.scrub(options.startCommand)];
  const drift = await driftOf(snapshot);

  job.log(`starting the app for ${url}: ${startCommand}`);
  job.onWait(`waiting for your app to start on ${url}`);
  const run = await withApp(options, snapshot.repository.root, signal, async (): Promise<Visit> => {
    job.onWait('looking at your app in a browser');
    const gate = options.force ? undefined : await probe(options.url, signal, options.probeTimeoutSeconds);
    return gate ? { gate } : { seen: await capture(options, scrubber, signal) };
  });
  job.onWait();
  const { gate, seen } = run.visit ?? {};
  const { evidence, limitations } = await evidenceOf(run.log, seen, scrubber);
  const pictures = seen?.shots.map(({ png }) => png) ?? [];
  const downgrade = gate && scrubber.scrub(gate);
  const problems = [
    seen?.problem && scrubber.scrub(seen.problem),
    run.visit && run.trouble && `The app stopped during the review: ${run.trouble}. See its log.`,
  ].filter((problem) => typeof problem === 'string');

  const circumstances = [
    `The app was started with: ${startCommand}`,
    seen?.noBrowser ? 'No browser opened it.' : `A browser opened ${url}.`,
    ...(options.exerciseScript && !seen?.noBrowser ? ["The author's script then used the page."] : []),
    ...problems,
    ...drift,
  ].join('\n');
  const missing = missingEvidence(run, evidence, job);
  const gated = downgrade && `The runtime lenses did not run, because ${glossOf(downgrade)}.`;
  const onlyLogin = pictures.length > 0 && seen?.shots.every(({ isLogin }) => isLogin);
  const remedy = 'Check it by hand, or skip the login probe and give an exercise script that logs in.';
  const gaps = problems.map((message): Gap => ({ kind: 'runtime', message }));
  if (gated && reviewers === 'runtime') gaps.push({ kind: 'login_gate', message: `${gated} ${remedy}` });
  return {
    ...{ reviewers, url, startCommand, downgrade, evidence, pictures },
    force: options.force ?? false,
    exhibits: exhibitsOf(evidence, pictures, circumstances),
    idle: gated ? forEveryLens(gated) : missing,
    noBrowser: Boolean(seen?.noBrowser),
    noEvidence: { ...(onlyLogin && forEveryLens(ONLY_LOGIN)), ...missing },
    deferrals: downgrade ? [deferralFor(downgrade, url, startCommand)] : [],
    gaps,
    limitations: [...drift, ...limitations],
  };
}

/** By lens: why there is nothing to show it. */
function missingEvidence(
  { visit, trouble }: AppRun<Visit>,
  { server_log }: RuntimeEvidence,
  { model, context }: LaneJob,
): Record<string, string> {
  if (!visit) {
    const last = splitLines(server_log.trim()).at(-1);
    const log = last ? `Its log ends: ${truncate(last, 200)}` : 'Its log is empty.';
    return forEveryLens(`The app did not start: ${trouble}. Check the start command and the URL. ${log}`);
  }
  const { seen } = visit;
  if (!seen) return {};
  if (context.partitions.length === 0)
    return forEveryLens('The change has no text to judge the evidence by.');
  if (seen.noBrowser) return { ui: seen.noBrowser, frontend: seen.noBrowser };
  if (seen.shots.length === 0) return { ui: 'No screenshot could be taken.' };
  return model && !model.takesImages ? { ui: NO_IMAGES } : {};
}

function forEveryLens(reason: string): Record<string, string> {
  return Object.fromEntries(RUNTIME_LENSES.map((id) => [id, reason]));
}

function deferralFor(downgrade: string, url: string, startCommand: string): Deferral {
  const opening = downgrade === 'timeout' ? `Open ${url}` : `Log in at ${url}`;
  return {
    id: '',
    reason: `The running app was not reviewed, because ${glossOf(downgrade)}`,
    lenses: [...RUNTIME_LENSES],
    toVerify: `${opening} and use what changed. Check the page, the browser's console and the server's log.`,
    commands: [startCommand],
  };
}

/** The app runs from the files on disk, which need not be the ones under review. */
async function driftOf({ store, head }: Snapshot): Promise<string[]> {
  const paths = [...(await store.differences(head.id, (await store.workingTree()).tree)).keys()];
  if (paths.length === 0) return [];
  return [
    `The app ran from the working tree, which differs from the reviewed snapshot in ${listNames(paths)}.`,
  ];
}
