import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hintsFor } from '../../src/cli/hints';
import { connectTo } from '../../src/model/providers/list';
import { auditOf, dismiss, requestFrom, review } from '../../src/review';
import { allFindings, openFindings } from './audit';
import { finding, startFakeApi } from './fake-api';
import { cleanEnv, scratchFolder, stagedChange } from './repository';

export const CART_BEFORE = `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function total(items) {
  return subtotal(items);
}
`;

export const CART = `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function total(items, discount, rate) {
  const net = subtotal(items) + discount;
  const tax = net * rate;
  const shipping = net > 50 ? 0 : 5;
  const fee = items.length * 0.1;
  return net + tax + shipping + fee;
}
`;

/** A repository whose staged change is lines 5 to 10 of `cart.js`. */
export function cartChange(before = {}, after = {}) {
  return stagedChange({ 'cart.js': CART_BEFORE, ...before }, { 'cart.js': CART, ...after });
}

/** A finding that quotes a line of the staged `cart.js`. */
export function atLine(line, fields = {}) {
  return finding({
    file: 'cart.js',
    start_line: line,
    excerpt: CART.split('\n')[line - 1].trim(),
    ...fields,
  });
}

/** A request for the staged change, from settings in one flat object. */
export function requestIn(repository, { retryDelaySeconds: retryDelay = 0, ...settings } = {}) {
  const flat = {
    folder: repository.root,
    scope: { kind: 'staged' },
    outputDir: scratchFolder(),
    retryDelay,
    ...settings,
  };
  return requestFrom(flat, (name) => flat[name]);
}

/**
 * Runs the engine's entry point on a repository, through the real SDK against the fake API (`answers`, or null for
 * no model). A run knows earlier ones only if its request names an output folder.
 */
export async function reviewed(
  repository,
  answers = {},
  request = {},
  { model: modelOptions, api: givenApi, provider, ...host } = {},
) {
  const api = givenApi ?? (answers && (await startFakeApi(answers, provider)));
  const events = [];
  const ledger = join(repository.root, '.git/review-deep/ledger.json');
  if (!('outputDir' in request) && existsSync(ledger)) rmSync(ledger, { force: true });
  try {
    const result = await review(requestIn(repository, { intent: 'Apply the discount', ...request }), {
      model: api
        ? await connectTo({ provider: api.provider, env: api.env, model: api.model, ...modelOptions })
        : undefined,
      signal: new AbortController().signal,
      emit: (event) => events.push(event),
      hints: hintsFor(api?.provider),
      ...host,
    });
    const audit = auditOf(result.review);
    return {
      ...result,
      audit,
      api,
      events,
      verdict: audit.aggregated_verdict,
      open: openFindings(audit),
      all: allFindings(audit),
      lens: (id) => audit.lens_verdicts.find(({ lens_id }) => lens_id === id),
    };
  } finally {
    if (!givenApi) await api?.close();
  }
}

/** The same for a third less: only correctness, bugs and security are asked, and no Nit is verified. */
export function quickly(repository, answers = {}, request = {}, host = {}) {
  return reviewed(repository, answers, { mode: 'quick', ...request }, host);
}

/** Dismisses one finding of what `reviewed` returned. */
export function dismissIn({ root, review, texts }, { id }, options) {
  const finding = review.findings.find((one) => one.id === id);
  return dismiss({ folder: root }, { finding, text: texts[finding.place.file] }, options);
}

const FROM_SOURCE = [
  '--import',
  pathToFileURL(require.resolve('tsx')).href,
  join(__dirname, '../../src/cli/main.ts'),
];

/** The command line: the bundle under `npm test`, else the source. */
export const CLI = [
  // A run this short ends before the compilers have paid for their time.
  ...[process.execPath, '--no-opt', '--no-sparkplug', '--require', join(__dirname, 'loopback-only.cjs')],
  ...(process.env.TEST_BUNDLED_CLI ? [process.env.TEST_BUNDLED_CLI] : FROM_SOURCE),
];

/** Runs the command line. With `api`, it has the dummy key and that endpoint; without, no key. `shell` runs first. */
export function runCli(folder, args = [], { api, env = {}, input = '', shell } = {}) {
  const choice = api &&
    api.provider !== 'anthropic' && { REVIEW_DEEP_PROVIDER: api.provider, REVIEW_DEEP_MODEL: api.model };
  const endpoint = { ...api?.env, ...choice };
  return new Promise((resolve) => {
    const options = { cwd: folder, env: cleanEnv({ ...endpoint, ...env }), maxBuffer: Infinity };
    const [program, ...rest] = [...(shell ? ['sh', '-c', `${shell}; exec "$@"`, 'sh'] : []), ...CLI, ...args];
    const child = execFile(program, rest, options, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}
