import assert from 'node:assert/strict';
import { startFakeApi } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { cartChange, quickly, reviewed, runCli } from '../support/review';

const CONFIG = '.review/config.json';
const LENS = '.review/lenses/money.md';
const TYPO = '{\n"exclude": ["private"]\n"mode": "quick" }';
const file = (...front) => `---\n${front.join('\n')}\n---\nTEAM TEXT\n`;
const lens = (...front) => file('id: money', 'authority: Money.', 'coverage_claim: Sums.', ...front);
const sent = ({ api }) => JSON.stringify(api.requests.map(({ body }) => body));
const statuses = ({ audit }) => audit.coverage.files.map(({ path, status }) => `${path} ${status}`);

describe('a broken file in .review/', () => {
  it('is only warned of when an override names no lens', async () => {
    const config = '{ "overrides": [{ "paths": ["x"], "lenses": { "bugz": false } }] }';
    const { audit, verdict } = await reviewed(stagedChange({ [CONFIG]: config }, { 'a.js': 'let a;\n' }));
    assert.equal(verdict.result, 'PASS');
    assert.match(audit.limitations.join(), /"bugz", which is no lens/);
  });

  for (const [path, broken, mended, cause] of [
    [CONFIG, TYPO, '{}', /config\.json:3: not valid JSON \(comma expected\)/],
    [
      CONFIG,
      '{ "lenses": {\n"bugz": true } }',
      '{ "lenses": { "bugs": true } }',
      /config\.json:2: .*bugz.*correctness/,
    ],
    [CONFIG, Buffer.from('{}', 'utf16le'), '{}', /config\.json: not readable/],
    [LENS, lens('teir: opus'), lens(), /money\.md:5: `teir` is not a known key/],
    ['.review/patterns/a.md', file('id: a'), file('id: a', 'area: b'), /a\.md:1: `area` is wrong/],
    ['.review/dismissed.json', '{\n"dismissals": 1 }', '{}', /dismissed\.json:2: `dismissals` is wrong/],
  ]) {
    it(`is warned of, then refused, until it is mended or deleted: ${cause.source}`, async () => {
      const repository = stagedChange({ [path]: mended }, { [path]: broken });
      const { audit, events } = await reviewed(repository, null);
      assert.match(audit.limitations.join('\n'), cause);
      assert.ok(events.some(({ type, message }) => type === 'warning' && cause.test(message)));

      repository.commit().stage({ 'a.js': 'let a;\n' });
      await assert.rejects(reviewed(repository, null), { code: 'bad_file', message: cause });
      for (const text of [mended, null]) {
        const { audit, verdict } = await quickly(repository.stage({ [path]: text }));
        assert.equal(verdict.result, 'PASS');
        assert.ok(audit.limitations.some((line) => line.includes(`without ${path}`)));
      }
    });
  }

  it('is refused while the repair is unstaged, partial or itself wrong, naming what is left', async () => {
    const repository = cartChange({ [CONFIG]: TYPO, [LENS]: 'Text' }).write({
      [CONFIG]: '{}',
      [LENS]: lens(),
    });
    await assert.rejects(reviewed(repository, null), { code: 'bad_file' });
    await assert.rejects(reviewed(repository.stage({ [LENS]: 'Text' }), null), /money\.md:1/);
    await assert.rejects(
      reviewed(repository.stage({ [CONFIG]: '{ "mod": 1 }', [LENS]: null }), null),
      /`mod`/,
    );
  });

  it('does not judge its own repair', async () => {
    const result = await reviewed(
      cartChange(
        { [CONFIG]: TYPO, [LENS]: 'Text' },
        {
          [CONFIG]: '{ "mode": "quick", "lenses": { "bugs": false }, "exclude": [".review"] }',
          [LENS]: lens(),
        },
      ),
    );
    assert.deepEqual(
      [result.audit.mode, result.lens('bugs').overall_verdict, result.lens('money')],
      ['standard', 'PASS', undefined],
    );
    assert.deepEqual(statuses(result), [`${CONFIG} reviewed`, `${LENS} reviewed`, 'cart.js reviewed']);
  });

  it('sends nothing that the repaired config excludes, and does not pass it', async () => {
    const repository = cartChange(
      { [CONFIG]: TYPO, 'private/old.js': 'HIDDEN\n' },
      {
        [CONFIG]: '{ "exclude": ["private"] }',
        'private/new.js': 'HIDDEN();\n',
        'private/mine.js': 'a();\n',
      },
    );
    const tools = [{ name: 'read_file', input: { path: 'private/old.js' } }];
    const result = await reviewed(repository, { 'lens:bugs': [{ tools }, {}] }, { exclude: ['mine.js'] });
    assert.doesNotMatch(sent(result), /HIDDEN/);
    assert.deepEqual(statuses(result).slice(2), ['private/mine.js excluded', 'private/new.js unreviewed']);
    assert.equal(result.verdict.complete, false);
    assert.match(result.audit.gaps[0].message, /private\/new\.js\. Commit the repair alone/);
  });

  it('leaves the other rules in force, even a config that names the broken lens', async () => {
    const result = await reviewed(
      cartChange(
        { [CONFIG]: '{ "mode": "quick", "lenses": { "money": true } }', [LENS]: lens('teir: opus') },
        { [CONFIG]: '{ "exclude": ["cart.js"] }', [LENS]: lens() },
      ),
    );
    assert.deepEqual([result.audit.mode, statuses(result).at(-1)], ['quick', 'cart.js reviewed']);
  });

  it('is warned of when a change deletes a lens that the config names', async () => {
    const before = { [CONFIG]: '{ "lenses": { "money": true } }', [LENS]: lens() };
    const { audit } = await reviewed(stagedChange(before, { [LENS]: null }), null);
    assert.match(audit.limitations.join('\n'), /config\.json:1: .*money/);
  });

  it('is neither mended nor broken by a patch that shows only a part of the repository', async () => {
    const patch = (path) => ({
      scope: {
        kind: 'patch',
        name: 'a.patch',
        text: `--- a/${path}\n+++ b/${path}\n@@ -9,2 +9,2 @@\n x\n-y\n+z\n`,
      },
    });
    await assert.rejects(reviewed(cartChange({ [CONFIG]: TYPO }), null, patch('a.js')), /config\.json:3/);
    const { audit } = await reviewed(cartChange({ [CONFIG]: '{}' }), null, patch(CONFIG));
    assert.doesNotMatch(audit.limitations.join('\n'), /not valid JSON/);
  });

  it('shows on standard error, exits 2 once committed, and lets its repair exit 0', async () => {
    const api = await startFakeApi({});
    const repository = cartChange({}, { [CONFIG]: TYPO });
    const run = () => runCli(repository.root, ['--format', 'json'], { api });
    try {
      const warned = await run();
      assert.match(warned.stderr, /config\.json:3: not valid JSON/);
      repository.commit().stage({ 'a.js': 'let a;\n' });
      const refused = await run();
      repository.stage({ [CONFIG]: '{}' });
      assert.deepEqual([warned.code, refused.code, (await run()).code], [0, 2, 0]);
    } finally {
      await api.close();
    }
  });
});
