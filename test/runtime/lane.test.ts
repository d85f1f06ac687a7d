import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { anthropicModel } from '../../src/model/providers/anthropic';
import { readReview } from '../../src/report/store';
import { review } from '../../src/review';
import { eventually } from '../support/eventually';
import { FAKE_KEY, finding, startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { scratchFolder } from '../support/repository';
import { reviewed, requestIn } from '../support/review';
import { CREDENTIALS, FAULTY_LINE, isRunning, script, webApp } from '../support/web-app';

const STANDING = ['correctness', 'bugs', 'security', 'test-quality', 'style', 'plan-conformance'];
const RUNTIME = ['ui', 'backend', 'frontend'];

const requestFor = ({ url, startCommand }, { path = '/', reviewers = 'runtime', ...runtime } = {}) => ({
  reviewers,
  runtime: { url: url + path, startCommand, ...runtime },
});
const run = (app, options, answers = {}, host = {}) =>
  reviewed(app.repository, answers, requestFor(app, options), host);
const verdicts = (result) => RUNTIME.map((id) => result.lens(id).overall_verdict);
const seeing = (excerpt, fields) =>
  finding({
    file: 'total.js',
    start_line: 2,
    excerpt: FAULTY_LINE,
    related: [{ file: 'evidence', excerpt }],
    ...fields,
  });

function assertEnded(app) {
  assert.equal(app.pids().length, 2);
  assert.deepEqual(app.pids().filter(isRunning), []);
}

describe('the runtime lane', () => {
  needs('browser');

  const outer = { ...process.env };
  let temp;
  beforeEach(() => {
    temp = scratchFolder();
    Object.assign(process.env, { TMPDIR: temp, TEMP: temp });
  });
  afterEach(() => {
    for (const name of ['TMPDIR', 'TEMP']) {
      if (name in outer) process.env[name] = outer[name];
      else delete process.env[name];
    }
    assert.deepEqual(
      readdirSync(temp).filter((name) => !name.startsWith('tsx-')),
      [],
    );
  });

  it('shows each lens its own evidence, checks its quotes, and keeps the evidence redacted', async () => {
    const app = await webApp();
    app.repository.write({ 'notes.txt': 'Not staged.\n' });
    const exerciseScript = script(`await page.click('button');`);
    const result = await run(
      app,
      { reviewers: 'full', exerciseScript },
      {
        'lens:ui': { findings: [seeing('Total: NaN', { title: 'Sum shown wrongly' })] },
        'lens:backend': {
          findings: [
            finding({
              title: 'Endpoint crashes',
              file: 'total.js',
              start_line: 30,
              excerpt: 'TypeError: Cannot read properties of undefined',
            }),
          ],
        },
        'lens:frontend': {
          findings: [
            seeing('/api/total 500', { title: 'Request fails', severity: 'Nit' }),
            seeing('Total: NaN', { title: 'Quotes what another lens saw', severity: 'Nit' }),
          ],
        },
      },
    );
    const { audit, api, jsonPath } = result;
    assertEnded(app);
    assert.match(result.events.find(({ type }) => type === 'waiting').message, /your app to start/);
    assert.deepEqual(
      audit.lens_verdicts.slice(6, 9).map(({ lens_id }) => lens_id),
      RUNTIME,
    );
    assert.deepEqual(audit.gaps, []);
    assert.deepEqual(
      result.open
        .map(({ lens_id, file_line, confidence, observed }) => [
          lens_id,
          file_line,
          confidence,
          observed[0].source,
        ])
        .sort(),
      [
        ['backend', 'total.js:2', 'verified', 'server_log'],
        ['frontend', 'total.js:2', 'verified', 'network'],
        ['ui', 'total.js:2', 'verified', 'screenshots'],
      ],
    );
    assert.match(
      audit.runtime.server_log.split('\n')[result.lens('backend').findings[0].observed[0].index],
      /^TypeError/,
    );
    assert.deepEqual(
      audit.set_aside.map(({ reason }) => reason),
      ['It quotes nothing that the running app showed.'],
    );

    const shown = (request) => [
      request.images.length,
      ...['Your cart', 'TypeError: Cannot', 'missingWidget is not'].map((text) =>
        request.instruction.includes(text),
      ),
    ];
    assert.deepEqual(
      [...RUNTIME, 'bugs'].map((id) => shown(api.asked(`lens:${id}`)[0])),
      [
        [2, true, false, false],
        [0, false, true, false],
        [0, false, false, true],
        [0, false, false, false],
      ],
    );
    // One verifier rules on the findings of all three.
    assert.deepEqual(api.asked('verify').map(shown), [[2, true, true, true]]);

    const folder = dirname(jsonPath);
    const [, paid] = (await readReview(jsonPath)).runtime.screenshots;
    assert.match(paid.text, /Paid with \[REDACTED:cookie\]/);
    assert.equal(readFileSync(join(folder, paid.file), 'base64'), api.asked('lens:ui')[0].images[1]);
    const markdown = readFileSync(jsonPath.replace(/json$/, 'md'), 'utf8');
    const log = readFileSync(join(folder, dirname(paid.file), 'server.log'), 'utf8');
    assert.match(log, /cookie: \[REDACTED:cookie\],\s+authorization: \[REDACTED:authorization\]/);
    assert.doesNotMatch(JSON.stringify([audit, api.requests, markdown]), CREDENTIALS);
    assert.match(
      markdown,
      /Seen in screenshot 1: `Total: NaN`[^]*## Runtime evidence[^]*error: cart is empty/,
    );
    assert.match(
      audit.limitations.join(),
      /working tree, which differs from the reviewed snapshot in notes\.txt/,
    );
  });

  it('runs alone, looks past a login box, asks again when the evidence changes, and is no start for since-last', async () => {
    const app = await webApp();
    const shared = { cacheDir: scratchFolder(), outputDir: scratchFolder() };
    const again = () =>
      reviewed(app.repository, {}, { ...requestFor(app, { path: '/tinted' }), ...shared }, { api });
    const api = await startFakeApi();
    try {
      const first = await again();
      assert.deepEqual([first.verdict.result, first.audit.limitations], ['PASS', []]);
      assert.deepEqual(
        STANDING.map((id) => first.lens(id).overall_verdict),
        Array(6).fill('SKIPPED'),
      );
      assert.deepEqual(api.requests.map(({ task }) => task).sort(), [
        'lens:backend',
        'lens:frontend',
        'lens:ui',
      ]);

      // Only the picture differs.
      await again();
      assert.equal(api.asked('lens:ui').length, 2);
    } finally {
      await api.close();
    }
    await assert.rejects(reviewed(app.repository, null, { ...shared, scope: { kind: 'since-last' } }), {
      code: 'no_last_review',
    });
  });

  for (const [path, reason] of [
    ['/403', 'status_403'],
    [
      `/redirect?status=302&to=${encodeURIComponent('/redirect?status=307&to=/Auth/start')}`,
      'redirect_to_login:URL/Auth/start',
    ],
  ])
    it(`defers ${reason} to a person`, async () => {
      const app = await webApp();
      const reviewers = path === '/403' ? 'full' : 'runtime';
      const result = await run(app, { path, reviewers });
      const { invocation, deferred_uat_items, gaps } = result.audit;
      const token = reason.replace('URL', app.url);
      assert.deepEqual(
        [invocation.reviewers_flag, invocation.runtime_downgraded, invocation.runtime_downgrade_reason],
        [reviewers, true, token],
      );
      assert.deepEqual(verdicts(result), Array(3).fill('SKIPPED'));
      assert.deepEqual(
        deferred_uat_items.map(({ covered_lenses }) => covered_lenses),
        [RUNTIME],
      );
      assert.deepEqual(
        [result.verdict.result, gaps.map(({ kind }) => kind), result.api.asked('lens:bugs').length],
        reviewers === 'full' ? ['DEFERRED-TO-UAT', [], 1] : ['NEEDS-WORK', ['login_gate'], 0],
      );
      assert(
        readFileSync(result.jsonPath.replace(/json$/, 'md'), 'utf8').includes(
          `\nRuntime downgrade: ${token} (`,
        ),
      );
      assertEnded(app);
    });

  for (const [mode, cause, startTimeoutSeconds] of [
    ['crash', /did not start: it exited with code 1/],
    ['deaf', /did not start: nothing listened/, 6],
  ])
    it(`reports an app that never starts (${mode}), with its log`, async () => {
      const app = await webApp(mode);
      const { audit, api, verdict } = await run(app, { startTimeoutSeconds });
      assert.deepEqual([verdict.complete, audit.gaps.length, api.requests.length], [false, 1, 0]);
      assert.match(audit.gaps[0].message, cause);
      assert.match(audit.runtime.server_log, mode === 'crash' ? /no database/ : /model variables/);
      assertEnded(app);
    });

  it('records a gap where the browser does not start, and still reads the log', async () => {
    const result = await run(await webApp(), { browserPath: process.execPath });
    assert.deepEqual(verdicts(result), ['NO-EVIDENCE', 'PASS', 'NO-EVIDENCE']);
    assert.match(result.audit.gaps[0].message, /did not start.*Install Chrome, Edge or Chromium/);
  });

  it('records gaps for a forced look at a login page, and for a model that takes no images', async () => {
    const [app, api] = [await webApp(), await startFakeApi()];
    const model = { ...anthropicModel({ apiKey: FAKE_KEY, baseUrl: api.url }), takesImages: false };
    const { review: audit } = await review(
      requestIn(app.repository, requestFor(app, { path: '/form', force: true })),
      {
        model,
        signal: new AbortController().signal,
        emit: () => {},
      },
    ).finally(api.close);
    assert.deepEqual(api.requests.map(({ task }) => task).sort(), ['lens:backend', 'lens:frontend']);
    assert.match(audit.gaps[0].message, /^ui did not finish: This model cannot be shown screenshots/);
    assert.match(audit.gaps[1].message, /^backend.*frontend did not finish: Only a login page/);
    assert.deepEqual([audit.invocation.runtime_downgraded, audit.deferrals.length], [false, 1]);
  });

  it('leaves nothing behind when it is cancelled with the browser open', async () => {
    const [app, cancel] = [await webApp(), new AbortController()];
    const note = join(scratchFolder(), 'pid');
    const exerciseScript = script(
      '',
      `(await import('node:fs')).writeFileSync(${JSON.stringify(note)}, String(process.pid)); for (;;);`,
    );
    const running = run(app, { exerciseScript }, {}, { signal: cancel.signal });
    const pid = await eventually(() => Number(/\d+/.exec(readFileSync(note, 'utf8'))[0])).finally(() =>
      cancel.abort(),
    );
    await assert.rejects(running, { code: 'cancelled' });
    assert.equal(isRunning(pid), false);
    assertEnded(app);
  });

  it('refuses bad input before it starts anything', async () => {
    const app = await webApp();
    const refused = (request, code) => assert.rejects(reviewed(app.repository, null, request), { code });
    await refused({ reviewers: 'full' }, 'no_app');
    await refused(requestFor(app, { url: 'localhost:3000' }), 'bad_option');
    await refused(requestFor(app, { browserPath: './no-browser' }), 'bad_option');
    await refused(requestFor(app, { exerciseScript: 'none.mjs' }), 'bad_file');
    await refused(
      { ...requestFor(app), scope: { kind: 'patch', text: app.repository.git('diff', '--cached') } },
      'foreign_change',
    );
    const other = createServer((socket) => socket.destroy());
    await new Promise((resolve) => other.listen(app.port, '127.0.0.1', resolve));
    await refused(requestFor(app), 'port_in_use').finally(() => other.close());
    assert.deepEqual(app.pids(), []);
  });
});
