import assert from 'node:assert/strict';
import { exitCodeOf } from '../../src/cli/exit-code';
import { connectTo } from '../../src/model/providers/list';
import { jobIn, reviewAndPost } from '../../src/review';
import { withEnv } from '../support/environment';
import { verdict } from '../support/fake-api';
import { Repository } from '../support/repository';
import { atLine, CART, CART_BEFORE, requestIn, runCli } from '../support/review';

export const DISCOUNT = atLine(6, { replacement: '  const net = subtotal(items) - discount;' });
export const FEE = atLine(9, {
  title: 'The fee is not rounded',
  rationale: 'A total can hold parts of a cent.',
});
export const FIXED = CART.replace('+ discount', '- discount');

export const isAdded = ({ excerpt }, material) =>
  material.split('\n').some((row) => /^[\d ]*\+/.test(row) && row.includes(excerpt));

/** A model that raises these findings while their code is there, and otherwise finds them mended. */
export function modelThatFinds(...findings) {
  return {
    'lens:bugs': ({ material }) => ({
      findings: findings.filter((one) => isAdded(one, material)),
    }),
    verify(request) {
      const isMended = (id) =>
        request.material.includes('- discount') &&
        request.instruction.split(`<candidate id="${id}"`)[1].split('</claim')[0].includes(DISCOUNT.title);
      const mended = { verdict: 'rejected', evidence: [{ file: 'cart.js', excerpt: '- discount' }] };
      const { verifications } = verdict(request);
      return {
        verifications: verifications.map((one) => ({ ...one, ...(isMended(one.candidate_id) && mended) })),
      };
    },
  };
}

/** Opens pull request 1 on a forge, as its author. */
export async function openPull(forge, api, files = { 'cart.js': CART }, before = { 'cart.js': CART_BEFORE }) {
  const author = new Repository().commit(before);
  const head = () => author.git('rev-parse', 'HEAD');
  async function push() {
    author.git('push', '-q', '--force', forge.remote, 'main', 'feature');
    await forge.pushed(head());
  }
  author.git('switch', '-q', '-c', 'feature');
  author.commit(files);
  await push();

  /** As a job finds it: one commit deep, on no branch. */
  function checkout() {
    const clone = new Repository();
    clone.git('remote', 'add', 'origin', forge.remote);
    clone.git('fetch', '-q', '--depth=1', 'origin', 'feature');
    clone.git('switch', '-q', '--detach', 'FETCH_HEAD');
    return clone.root;
  }

  async function posted() {
    const all = await forge.comments();
    const summaries = all.filter(({ path }) => !path);
    assert.ok(summaries.length <= 1, 'There is more than one summary.');
    assert.deepEqual(forge.faults, []);
    return { summary: summaries[0]?.body, inline: all.filter(({ path }) => path) };
  }

  /** Runs `--post` in a fresh clone. */
  async function job({ env, args = [], ...options } = {}) {
    api.requests.length = 0;
    const run = await runCli(
      checkout(),
      ['--post', '--no-cache', '--mode=quick', '--retry-delay=0', ...args],
      {
        api,
        env: { ...forge.env(head()), ...env },
        ...options,
      },
    );
    return { ...run, ...(await posted()) };
  }

  /** The same through the engine alone, at a third of the cost. */
  async function post(settings = {}) {
    api.requests.length = 0;
    const request = requestIn({ root: checkout() }, { mode: 'quick', outputDir: undefined, ...settings });
    const model = await connectTo({ provider: api.provider, env: api.env });
    const host = { model, signal: new AbortController().signal, emit() {} };
    const { review, outcome, isFailure } = await withEnv({ no_proxy: '*' }, () =>
      reviewAndPost(request, jobIn(forge.env(head())), host),
    );
    assert.ok(!isFailure, outcome);
    return { code: exitCodeOf(review, 'verdict'), outcome, ...(await posted()) };
  }
  return { author, head, push, job, post, checkout, posted };
}
