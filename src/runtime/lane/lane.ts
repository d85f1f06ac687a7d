import { relative } from 'node:path';
import { isInside } from '../../base/locations';
import { listNames, splitLines, truncate } from '../../base/text';
import type { Snapshot } from '../../change/snapshot';
import type { Context } from '../../context/gather';
import type { Deferral } from '../../findings/deferrals';
import type { Gap } from '../../findings/verdict';
import { RUNTIME_LENSES, type Exhibit } from '../../lenses/exhibit';
import type { ModelTraits } from '../../model/model';
import { withApp, type AppRun } from './app';
import { capture, type Capture, type CaptureJob } from './capture';
import type { RuntimeEvidence } from './evidence';
import { evidenceOf, exhibitsOf } from './exhibits';
import { probe } from './probe';
import type { Reviewers } from '../../settings/choices';
import type { RuntimeOptions } from '../../settings/table';
import { Scrubber } from './scrubber';
import { glossOf, type Wall } from './wall';

export interface LaneJob {
  reviewers: Reviewers;
  options: RuntimeOptions;
  /** Where the review was asked for. */
  folder: string;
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
  /** It stood in the way from first to last. */
  wall?: Wall;
  seen?: Capture;
}

const ONLY_LOGIN =
  'Only a login page was seen. Log in with an exercise script, or give a URL that needs no login.';
const NO_IMAGES =
  'This model cannot be shown screenshots. Choose the Anthropic API, or look at them yourself.';

/** Starts the app, looks at it and stops it. No model is asked here. */
export async function runLane(job: LaneJob): Promise<Lane> {
  const { reviewers, options, folder, snapshot, context, signal } = job;
  const scrubber = new Scrubber(context.redactor);
  const url = scrubber.scrub(options.url);
  const startCommand = scrubber.scrub(options.startCommand);
  const drift = await driftOf(snapshot);

  job.log(`starting the app for ${url}: ${startCommand}`);
  job.onWait(`waiting for your app to start on ${url}`);
  const run = await withApp(options, snapshot.repository.root, signal, () => {
    job.onWait('looking at your app in a browser');
    return visitApp({ options, folder, scrubber, signal });
  });
  job.onWait();
  const { wall, seen } = run.visit ?? {};
  const { evidence, limitations } = await evidenceOf(run.log, seen, scrubber);
  const pictures = seen?.shots.map(({ png }) => png) ?? [];
  const downgrade = wall && !options.force ? scrubber.scrub(wall) : undefined;
  const { fault, lingered, output } = seen?.script ?? {};
  const script = `The exercise script ${nameOf(options.exerciseScript ?? '', folder)}`;
  if (output) job.log(`${script} printed:\n${scrubber.scrub(output.trimEnd())}`);
  if (lingered) limitations.push(`${script} returned with work still running, which was stopped.`);
  const problems = [
    seen?.problem && scrubber.scrub(seen.problem),
    fault &&
      `${script} failed (${truncate(scrubber.scrub(fault), 500)}). Mend the script or the page, then review again.`,
    run.visit && run.trouble && `The app stopped during the review: ${run.trouble}. See its log.`,
  ].filter((problem) => typeof problem === 'string');

  const circumstances = [
    `The app was started with: ${startCommand}`,
    seen?.noBrowser ? 'No browser opened it.' : `A browser opened ${url}.`,
    ...(seen?.script ? ["The author's script then used the page."] : []),
    ...problems,
    ...drift,
  ].join('\n');
  const missing = missingEvidence(run, evidence, job);
  const gated = downgrade && `The runtime lenses did not run, because ${glossOf(downgrade)}.`;
  const remedy = options.exerciseScript
    ? 'The exercise script did not get past it. Check it by hand, or mend the script.'
    : 'Check it by hand, or give an exercise script that logs in.';
  const gaps = problems.map((message): Gap => ({ kind: 'runtime', message }));
  if (gated && reviewers === 'runtime') gaps.push({ kind: 'login_gate', message: `${gated} ${remedy}` });
  return {
    reviewers,
    url,
    startCommand,
    downgrade,
    evidence,
    pictures,
    force: options.force ?? false,
    exhibits: exhibitsOf(evidence, pictures, circumstances),
    idle: gated ? forEveryLens(gated) : missing,
    noBrowser: Boolean(seen?.noBrowser),
    noEvidence: gated ? {} : { ...(wall && forEveryLens(ONLY_LOGIN)), ...missing },
    deferrals: deferralsFor(run.visit ?? {}, url, startCommand),
    gaps,
    limitations: [...drift, ...limitations],
  };
}

async function visitApp(job: CaptureJob): Promise<Visit> {
  const { options, scrubber, signal } = job;
  const { url, force, exerciseScript, probeTimeoutSeconds } = options;
  const probed = force ? undefined : await probe(url, scrubber, signal, probeTimeoutSeconds);
  // Only a browser can tell a login page from a page with a login box.
  const isSure = probed !== undefined && probed !== 'login_form_in_200_body';
  if (isSure && !exerciseScript) return { wall: probed };
  const seen = await capture(job);
  const [first] = seen.shots;
  if (!first) return { seen, wall: probed };
  const known = probed === 'timeout' ? undefined : probed;
  // The probe may know a wall that the browser has yet to reach, as after a slow refresh.
  const isWalled = seen.shots.every(({ wall, text }) => wall ?? (isSure && known && text === first.text));
  return { seen, wall: isWalled ? (known ?? first.wall) : undefined };
}

function nameOf(script: string, folder: string): string {
  return isInside(folder, script) ? relative(folder, script) : script;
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

function deferralsFor({ wall, seen }: Visit, url: string, startCommand: string): Deferral[] {
  // A script may walk from an open page into a wall. One that logged in, and then out, has seen behind it.
  const met = wall ?? (seen?.shots[0]?.wall ? undefined : seen?.shots.at(-1)?.wall);
  if (!met) return [];
  const opening = met === 'timeout' ? `Open ${url}` : `Log in at ${url}`;
  const reason = wall
    ? `The running app was not reviewed, because ${glossOf(met)}`
    : `The exercise script ended at a login, where ${glossOf(met)}`;
  const toVerify = `${opening} and use what changed. Check the page, the browser's console and the server's log.`;
  return [{ id: '', reason, lenses: [...RUNTIME_LENSES], toVerify, commands: [startCommand] }];
}

/** The app runs from the files on disk, which need not be the ones under review. */
async function driftOf({ store, head }: Snapshot): Promise<string[]> {
  const paths = [...(await store.differences(head.id, (await store.workingTree()).tree)).keys()];
  if (paths.length === 0) return [];
  return [
    `The app ran from the working tree, which differs from the reviewed snapshot in ${listNames(paths)}.`,
  ];
}
