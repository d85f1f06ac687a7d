import assert from 'node:assert/strict';
import { startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { DISCOUNT, FEE, FIXED, isAdded, modelThatFinds, openPull } from './pull';
import { startGitea } from './services/gitea';
import { startGitHub } from './services/github';
import { needsGitHubDescription } from './services/github-description';
import { startGitLab } from './services/gitlab';

const FORGES = {
  'a real Gitea': [startGitea, () => needs('gitea')],
  "a fake of GitHub, held to GitHub's descriptions": [startGitHub, needsGitHubDescription],
  'a fake of GitLab': [startGitLab],
};

for (const [name, [start, requirement]] of Object.entries(FORGES))
  describe(`one pull request on ${name}`, function () {
    this.timeout(180_000);
    requirement?.();

    let forge, api, pull, first;
    before(async () => {
      [forge, api] = await Promise.all([start(), startFakeApi(modelThatFinds(DISCOUNT, FEE))]);
      pull = await openPull(forge, api);
    });
    after(() => Promise.all([forge?.close(), api?.close()]));

    /** Every run leaves the same two comments. Gives each one's state. Only the first starts the command line. */
    async function job(code) {
      const run = await (first ? pull.post() : pull.job());
      assert.equal(run.code, code, run.stderr ?? run.outcome);
      const inline = [DISCOUNT, FEE].map(({ title }) => run.inline.find(({ body }) => body.includes(title)));
      first ??= inline;
      assert.deepEqual([run.inline.length, ...inline.map(({ id }) => id)], [2, ...first.map(({ id }) => id)]);
      const states = inline.map(({ body, isResolved }) => {
        const state = /\*\*(Resolved|Dismissed)\*\*/.exec(body)?.[1] ?? 'Open';
        if (isResolved !== undefined) assert.equal(isResolved, state !== 'Open');
        return state;
      });
      return { ...run, states };
    }

    it('gets a comment on each Block, with its fix, and a summary', async () => {
      const { states, summary } = await job(1);
      assert.deepEqual(
        [states, first.map(({ line }) => line)],
        [
          ['Open', 'Open'],
          [6, 9],
        ],
      );
      assert.ok(
        first[0].body.includes(`${forge.suggestion ?? '\n+'}${DISCOUNT.replacement}\n`),
        first[0].body,
      );
      assert.match(summary, /## Review Deep: Needs work/);
      assert.match(api.asked('lens:bugs')[0].material, /Apply the discount/);
    });

    it('after a push that fixes one, is read only for that, and the other stands', async () => {
      pull.author.commit({ 'cart.js': FIXED });
      await pull.push();
      const { states, summary } = await job(1);
      assert.deepEqual(states, ['Resolved', 'Open']);
      assert.match(summary, /what is new since/);
      assert.ok(!isAdded(FEE, api.asked('lens:bugs')[0].material));
    });

    it('ignores a /dismiss from someone without write access, and says so', async () => {
      await forge.say('reader', '/dismiss I like it', first[1]);
      const { states, summary } = await job(1);
      assert.deepEqual([states, api.asked('lens').length], [['Resolved', 'Open'], 0]);
      assert.match(summary, /by `reader` was ignored: it takes write access/);
    });

    it("honours a writer's /dismiss, and names them", async () => {
      await forge.say('writer', '/dismiss Rounded at checkout', first[1]);
      const { states, summary } = await job(0);
      assert.deepEqual(states, ['Resolved', 'Dismissed']);
      assert.match(summary, /## Review Deep: Pass[^]*by `writer`: Rounded at checkout/);
    });

    it('is read whole after a rebase and a force push, and the dismissal holds', async () => {
      const { author } = pull;
      author.git('switch', '-q', 'main');
      author.commit({ 'later.js': 'export const later = 1;\n' }).git('switch', '-q', '-C', 'feature');
      author.commit({ 'cart.js': `// Totals.\n${FIXED}` });
      await pull.push();
      const { states, summary } = await job(0);
      assert.deepEqual(states, ['Resolved', 'Dismissed']);
      assert.match(summary, /read all of it/);
      const [{ material }] = api.asked('lens:bugs');
      assert.deepEqual([isAdded(FEE, material), material.includes('later = 1')], [true, false]);
    });

    it('passes a last review, which costs nothing', async () => {
      const { states, summary } = await job(0);
      assert.deepEqual([states, api.requests.length], [['Resolved', 'Dismissed'], 0]);
      assert.match(summary, /## Review Deep: Pass/);
    });
  });
