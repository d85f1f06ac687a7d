import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redactor } from '../../src/context/redaction';
import { openBrowser } from '../../src/runtime/lane/browser';
import { captureIn } from '../../src/runtime/lane/capture';
import { exercise } from '../../src/runtime/lane/exercise';
import { Lookout } from '../../src/runtime/lane/lookout';
import { probe } from '../../src/runtime/lane/probe';
import { Scrubber } from '../../src/runtime/lane/scrubber';
import { needs } from '../support/needs';
import { scratchFolder } from '../support/repository';
import { ANSWERED, DRAWN, servePages } from './lane-pages';

const [scrubber, { signal }] = [new Scrubber(new Redactor()), new AbortController()];
const exporting = (body) => `export default async (page, { screenshot }) => {\n${body}\n};`;

function scriptOf(source) {
  const path = join(scratchFolder(), 'exercise.mjs');
  writeFileSync(path, source);
  return path;
}

describe('walls and scripts, in one browser', () => {
  needs('browser');

  let pages, opened;
  before(async () => ([pages, opened] = await Promise.all([servePages(), openBrowser()])));
  after(() => Promise.all([pages?.close(), opened?.close()]));
  afterEach(() => Promise.all(opened.browser.contexts().map((context) => context.close())));

  const captured = (path, exerciseScript?) =>
    captureIn(opened, {
      options: { url: pages.app + path, exerciseScript },
      folder: scratchFolder(),
      scrubber,
      signal,
    });
  const kindOf = (wall) => wall?.split(':')[0];

  it("probes through redirects, and never off the app's origin", async () => {
    for (const [path, [wall]] of Object.entries(ANSWERED))
      assert.equal(
        await probe(pages.app + path, scrubber, signal, path === '/hang' ? 0.05 : undefined),
        wall?.replace('APP', pages.app).replace('OTHER', pages.other),
        path,
      );
    assert.deepEqual(pages.askedOfOther, []);
  });

  // These move after they have loaded, and so need the waits of a whole capture.
  const MOVING = ['/drawn-late', '/to-provider'];

  it('tells a wall from a page that only offers a login', async () => {
    const page = await opened.browser.newPage();
    const rows = Object.entries(DRAWN).filter(([path]) => !MOVING.includes(path));
    const seen = [];
    for (const [path, [, html]] of rows) {
      const lookout = new Lookout(page, pages.app + path);
      await Promise.all([
        html.includes('fetch(') && page.waitForResponse(/api/),
        page.goto(pages.app + path),
      ]);
      seen.push([path, kindOf(await lookout.wall())]);
      page.removeAllListeners();
    }
    assert.deepEqual(
      seen,
      rows.map(([path, [wall]]) => [path, wall]),
    );
  });

  it('sees a wall that comes late, or that the browser will not show', async () => {
    const paths = [...MOVING, '/407'];
    const seen = await Promise.all(paths.map((path) => captured(path)));
    assert.deepEqual(
      seen.map(({ shots, problem }) => problem ?? kindOf(shots[0].wall)),
      paths.map((path) => (DRAWN[path] ?? ANSWERED[path])[0]),
    );
  });

  it('sees no wall once a script has logged in', async () => {
    const { shots, script } = await captured(
      '/members',
      scriptOf(
        exporting(
          `page.on('dialog', (dialog) => dialog.accept()); await page.click('button'); console.log('in');`,
        ),
      ),
    );
    assert.deepEqual(script, { output: 'in\n' });
    assert.deepEqual(
      shots.map(({ label, wall }) => [label, kindOf(wall)]),
      [
        ['after loading', 'redirect_to_login'],
        ['after the exercise', undefined],
      ],
    );
  });

  const exercised = (source, more?) =>
    exercise({
      script: scriptOf(source),
      cwd: scratchFolder(),
      endpoint: opened.endpoint,
      signal,
      screenshot: async () => {},
      onReturn: async () => {},
      ...more,
    });

  it("says what a script's mistake was", async () => {
    await opened.browser.newPage();
    const mistakes = [
      [exporting(`setTimeout(() => { throw new Error('late'); }, 200);`), /^line 2: late$/],
      ['export default (', /Unexpected end of input/],
      [`import './absent.mjs';`, /Cannot find module/],
      ['export const run = () => {};', /default export is not a function/],
      ['process.exit(0);', /ended its process, with code 0/],
    ];
    await Promise.all(
      mistakes.map(async ([source, fault]) => assert.match((await exercised(source)).fault, fault)),
    );
    assert.equal((await exercised(exporting('await page.close();'))).fault, 'it closed the page');
  });

  it('ends an endless loop', async () => {
    assert.equal((await exercised('for (;;);', { timeoutSeconds: 0.3 })).fault, 'it did not finish in 0.3 s');
  });
});
