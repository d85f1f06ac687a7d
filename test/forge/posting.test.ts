import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { finding, startFakeApi, verdict } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { CART, CART_BEFORE, runCli } from '../support/review';
import { DISCOUNT, FEE, FIXED, isAdded, modelThatFinds, openPull } from './pull';
import { TOKEN } from './services/fake';
import { startGitHub } from './services/github';
import { needsGitHubDescription } from './services/github-description';
import { startGitLab } from './services/gitlab';

describe('posting', () => {
  needsGitHubDescription();

  let forge, api;
  async function opened(
    answers = modelThatFinds(DISCOUNT, FEE),
    { start = startGitHub, files, before } = {},
  ) {
    [forge, api] = await Promise.all([start(), startFakeApi(answers)]);
    return openPull(forge, api, files, before);
  }
  afterEach(() => Promise.all([forge?.close(), api?.close()]));
  const isReview = ({ route }) => route.endsWith('/reviews');

  it('waits out a rate limit, and sends the findings in one review', async () => {
    const pull = await opened();
    const limits = [
      [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '0' }],
      [429, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '0' }],
    ];
    forge.before = (request) => (isReview(request) ? limits.shift() : undefined);
    const { code, inline } = await pull.post();
    assert.deepEqual([code, inline.length], [1, 2]);
    assert.deepEqual(
      forge.requests.filter(isReview).map(({ body }) => body.comments.length),
      [2, 2, 2],
    );
  });

  it('puts a finding whose place is refused in the summary, in full', async () => {
    const pull = await opened();
    forge.before = (request) =>
      isReview(request) && request.body.comments.some(({ line }) => line === 9) ? [422, {}] : undefined;
    const { code, inline, summary } = await pull.post();
    assert.deepEqual([code, inline.map(({ line }) => line)], [1, [6]]);
    assert.deepEqual(
      [FEE, DISCOUNT].map(({ rationale }) => summary.includes(rationale)),
      [true, false],
    );
  });

  it('puts a finding outside the diff in the summary, where its id dismisses it until that comment is deleted', async () => {
    const caller = "import { total } from './cart.js';\nexport const due = (items) => total(items);\n";
    const pull = await opened(
      {},
      { before: { 'cart.js': CART_BEFORE, 'pay.js': caller }, files: { 'cart.js': null } },
    );
    const { code, inline, summary } = await pull.post();
    assert.deepEqual([code, inline], [1, []]);
    const comment = forge.say('writer', `/dismiss ${/Id: `(\w+)`/.exec(summary)[1]} It goes next`);
    assert.equal((await pull.post()).code, 0);
    forge.remove(comment);
    assert.equal((await pull.post()).code, 1);
  });

  it('does not comment on a head that has moved on', async () => {
    const pull = await opened();
    const { verify } = api.answers;
    api.answers.verify = async (request) => {
      api.answers.verify = verify;
      pull.author.commit({ 'cart.js': FIXED });
      await pull.push();
      return verify(request);
    };
    const { code, inline, summary, stderr } = await pull.job();
    assert.deepEqual([code, inline, summary], [1, [], undefined]);
    assert.match(stderr, /the head has moved on/);
  });

  it("trusts no state in another account's comment", async () => {
    const pull = await opened({});
    const { summary: ofPass } = await pull.post();
    forge.remove(forge.comments()[0]);
    forge.say('reader', ofPass);
    api.answers = modelThatFinds(DISCOUNT);
    const { code, summary } = await pull.post();
    assert.equal(code, 1);
    assert.match(summary, /Needs work/);
  });

  it('keeps a Block through a push that no model could read, and reads that push later', async () => {
    const pull = await opened(modelThatFinds(DISCOUNT));
    await pull.post();
    pull.author.commit({ 'cart.js': FIXED });
    await pull.push();
    const outage = await pull.job({ args: ['--provider=none'] });
    assert.equal(outage.code, 1);
    assert.doesNotMatch(outage.inline[0].body, /Resolved/);
    const later = await pull.post();
    assert.deepEqual([later.code, later.inline[0].isResolved], [0, true]);
  });

  for (const [name, isRefused] of Object.entries({
    write: (route) => route.startsWith('POST /repos'),
    read: () => true,
  }))
    it(`is an error when the token may not ${name}, and the report is still saved`, async () => {
      const pull = await opened();
      forge.before = ({ route }) =>
        isRefused(route) ? [403, { message: `No rights for ${TOKEN}` }] : undefined;
      const clone = pull.checkout();
      pull.author.git('-C', clone, 'fetch', '-q', '--unshallow', 'origin');
      const { code, stdout, stderr } = await runCli(clone, ['--post', '--format=findings'], {
        api,
        env: forge.env(pull.head()),
      });
      assert.equal(code, 2);
      assert.match(stderr, /GitHub answered 403 .*\[token\].*`pull-requests: write`/);
      assert.match(readFileSync(JSON.parse(stdout).audit_file, 'utf8'), /Discount is added/);
    });

  it("skips a fork's run that has no key, and says so; its own run with no key is incomplete", async () => {
    const pull = await opened();
    const GITHUB_STEP_SUMMARY = join(scratchFolder(), 'summary');
    const env = { ...forge.env(pull.head(), 'other/shop'), GITHUB_STEP_SUMMARY };
    const fork = await pull.job({ api: undefined, env });
    assert.deepEqual([fork.code, forge.requests], [0, []]);
    for (const text of [fork.stderr, readFileSync(GITHUB_STEP_SUMMARY, 'utf8')])
      assert.match(text, /Skipped, so nothing was reviewed/);
    const own = await pull.job({ api: undefined });
    assert.equal(own.code, 3);
    assert.match(own.summary, /Review Deep: Incomplete/);
  });

  it("keeps within GitHub's size limits, and loses no Block", async () => {
    const lines = Array.from({ length: 70 }, (_, i) => `export const rate${i} = ${i} / items${i}.length;`);
    const noise = () => randomBytes(600).toString('hex').replace(/.{6}/g, '$& ');
    const findings = lines.map((excerpt, i) =>
      finding({
        file: 'rates.js',
        start_line: i + 1,
        excerpt,
        title: `Rate ${i} divides by zero`,
        rationale: noise(),
      }),
    );
    const pull = await opened(
      { 'lens:bugs': { findings } },
      { files: { 'rates.js': `${lines.join('\n')}\n` } },
    );
    const { code, inline, summary } = await pull.post();
    assert.deepEqual([code, inline.length], [1, 50]);
    assert.match(summary, /And \d+ more/);
    const again = await pull.job({ args: ['--format=findings'] });
    assert.deepEqual([JSON.parse(again.stdout).findings.length, again.inline.length], [70, 70]);
  });

  it("keeps a model's text inert, and marks an unchanged line of a renamed file, on GitLab", async () => {
    const hostile =
      '/merge\n/close\n@writer Fixes #12 !3 <!-- review-deep:summary x --> ![x](http://127.0.0.1/x)';
    const padding = Array.from({ length: 20 }, (_, i) => `export const unit${i} = ${i};\n`).join('');
    const at = (line, fields) =>
      finding({ file: 'basket.js', start_line: line, excerpt: CART.split('\n')[line - 1].trim(), ...fields });
    const findings = [at(6, { title: hostile, rationale: hostile, scenario: hostile, end_line: 11 })];
    const pull = await opened(
      {
        'lens:bugs': {
          findings: findings.map((one) => ({ ...one, excerpt: CART.split('\n').slice(5, 11).join('\n') })),
        },
      },
      {
        start: startGitLab,
        before: { 'cart.js': CART_BEFORE + padding },
        files: { 'cart.js': null, 'basket.js': CART + padding },
      },
    );
    const { inline, summary } = await pull.post();
    assert.deepEqual(
      inline.map(({ path, line }) => [path, line]),
      [['basket.js', 11]],
    );
    for (const body of [inline[0].body, summary]) {
      assert.doesNotMatch(body, /@writer|#12|!3|(?<!\\)!\[/);
      assert.equal(body.split('<!-- review-deep').length, 2);
    }
  });

  it('names what is missing outside a job', async () => {
    const pull = await opened();
    const errors = await Promise.all(
      [
        {},
        { GITHUB_REPOSITORY: 'team/shop' },
        { GITHUB_REPOSITORY: 'team/shop', GITHUB_REF: 'refs/pull/1/merge' },
      ].map((env) => runCli(pull.author.root, ['--post'], { env: { ...env, GITHUB_API_URL: forge.url } })),
    );
    assert.deepEqual(
      errors.map(({ code }) => code),
      [2, 2, 2],
    );
    [/variables of a CI job/, /--post NUMBER/, /needs GITHUB_TOKEN/].forEach((text, i) =>
      assert.match(errors[i].stderr, text),
    );
  });

  describe('over several pushes', () => {
    const push = (pull, files) => (pull.author.commit(files), pull.push());
    const OTHER = { 'rate.js': 'export const rate = 1;\n' };

    it('brings a Block back when the guard in another file that resolved it is taken out', async () => {
      const guard = 'export const sign = -1;';
      const answers = {
        ...modelThatFinds(DISCOUNT),
        verify: (request) =>
          verdict(
            request,
            isAdded({ excerpt: guard }, request.material)
              ? { verdict: 'rejected', evidence: [{ file: 'guard.js', excerpt: guard }] }
              : {},
          ),
      };
      const files = { 'cart.js': CART, 'guard.js': 'export const limit = 1;\n' };
      const pull = await opened(answers, { before: { ...files, 'cart.js': CART_BEFORE } });
      const codes = [(await pull.post()).code];
      for (const text of [`${files['guard.js']}${guard}\n`, files['guard.js']]) {
        await push(pull, { 'guard.js': text });
        codes.push((await pull.post()).code);
      }
      assert.deepEqual(codes, [1, 0, 1]);
    });

    it('keeps a dismissal through a rename', async () => {
      const pull = await opened(modelThatFinds(FEE));
      forge.say('writer', '/dismiss Cents are rounded later.', (await pull.post()).inline[0]);
      await pull.post();
      await push(pull, { 'cart.js': null, 'basket.js': CART });
      await pull.post();
      await push(pull, OTHER);
      const { code, summary } = await pull.post();
      assert.equal(code, 0);
      assert.match(summary, /### Dismissed/);
    });

    it('reads everything again for a deeper mode', async () => {
      const pull = await opened({ 'lens:security': { findings: [FEE] } });
      await pull.post({ exclude: ['cart.js'] });
      assert.equal((await pull.post({ mode: 'deep' })).code, 1);
    });

    it("does not blame a push for the base's own lines", async () => {
      const old = finding({ file: 'cart.js', start_line: 6, excerpt: 'return subtotal(items);' });
      const pull = await opened(modelThatFinds(old), { files: { 'cart.js': CART, ...OTHER } });
      await pull.post();
      await push(pull, { 'cart.js': CART_BEFORE });
      const { code, inline } = await pull.post();
      assert.deepEqual([code, inline], [0, []]);
    });

    it('keeps a Block as it was after a push of only a lockfile', async () => {
      const pull = await opened(modelThatFinds(FEE));
      await pull.post();
      await push(pull, { 'package-lock.json': '{}\n' });
      const { code, summary } = await pull.post();
      assert.equal(code, 1);
      assert.doesNotMatch(summary, /not checked|incomplete/i);
    });

    it('starts afresh without its summary, and says what became of the old comments', async () => {
      const pull = await opened();
      forge.say('writer', '/dismiss Cents are rounded later.', (await pull.post()).inline[1]);
      forge.remove(forge.comments().find(({ path }) => !path));
      await push(pull, { 'cart.js': FIXED });
      const { summary, inline } = await pull.post();
      assert.match(summary, /Run the job again/);
      assert.match(inline[0].body, /No longer found/);
      assert.equal((await pull.post()).code, 0);
    });
  });
});
