import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { Repository } from '../support/repository';
import { cartChange, reviewed } from '../support/review';

const CONFIG = '.review/config.json';

describe('tools', () => {
  it('reach the snapshot and nothing else, for four rounds', async () => {
    const outside = new Repository().write({ 'notes.txt': 'PRIVATE\n' });
    const repository = cartChange({ '.gitignore': 'ignored.txt\n', 'vendor/a.js': 'PRIVATE\n' });
    repository.write({ 'ignored.txt': 'PRIVATE\n', '.git/note': 'PRIVATE\n' });
    symlinkSync(outside.path('notes.txt'), repository.path('link.txt'));
    symlinkSync(outside.root, repository.path('linked'), 'dir');
    const paths = [
      'ignored.txt',
      '.git/note',
      'link.txt',
      'linked/notes.txt',
      'vendor/a.js',
      outside.path('notes.txt'),
    ];
    const search = { name: 'search', input: { text: 'const tax' } };
    const tools = [
      { name: 'list_files', input: {} },
      { name: 'search', input: { text: 'PRIV' } },
      { name: 'read_file', input: {} },
      ...paths.map((path) => ({ name: 'read_file', input: { path } })),
    ];
    const { api, lens } = await reviewed(
      repository,
      { 'lens:bugs': [{ tools }, {}], 'lens:security': { tools: [search] } },
      { scope: { kind: 'uncommitted' }, exclude: ['vendor'] },
    );
    const [listed, found, bad, ...read] = api.asked('lens:bugs')[1].toolResults;
    assert.deepEqual([listed, found, read.length], ['.gitignore\ncart.js', 'No match.', paths.length]);
    assert.match(bad, /Bad input: `path`/);
    for (const result of read) assert.match(result, /no such text file|withheld/);
    const answered = api
      .asked('lens:security')
      .map(({ toolResults }) => toolResults.filter((text) => text.startsWith('cart.js:7:')).length);
    assert.equal(Math.max(...answered), 4);
    assert.equal(lens('security').overall_verdict, 'FAILED');
  });
});

describe('rules from before the change', () => {
  it('sends the instructions above the changed files, and says when the change edits them', async () => {
    const repository = cartChange(
      {
        'AGENTS.md': 'Root rule\n',
        'api/claude.md': 'Near rule\n',
        'web/AGENTS.md': 'Far rule\n',
        'README.md': 'About\n',
      },
      { 'AGENTS.md': 'New rule\n', 'api/v1/a.js': 'a();\n', [CONFIG]: '{ "exclude": ["*.js"] }' },
    );
    const { api, audit } = await reviewed(repository, {}, { scope: { kind: 'uncommitted' } });
    const sent = [...api.asked('lens:bugs')[0].material.matchAll(/^From .*:\n(.*)/gm)].map(
      ([, text]) => text,
    );
    assert.deepEqual(sent, ['Root rule', 'Near rule', 'About']);
    assert.ok(audit.coverage.files.every(({ status }) => status === 'reviewed'));
    assert.match(
      audit.limitations.join(),
      /edits review instructions \(\.review\/config\.json, AGENTS\.md\)/,
    );
  });

  it('reads config as people type it, applies overrides by path, and lets the user win', async () => {
    const text = `\ufeff{ // Team\r\n "Mode": "Quick", "NITTHRESHOLD": 2, "overrides": [
      { "paths": ["api"], "mode": "standard", "exclude": ["Made"] },
      { "paths": ["web"], "mode": "deep" }, ], "lenses": { "Style": false } }`;
    const repository = cartChange(
      { [CONFIG]: Buffer.from(text, 'utf16le') },
      { 'api/Made': 'a\n', Made: 'b\n' },
    );
    const { audit, lens } = await reviewed(repository);
    assert.equal(audit.mode, 'standard');
    assert.equal(lens('style').overall_verdict, 'SKIPPED');
    assert.deepEqual(
      audit.coverage.files.filter(({ status }) => status === 'excluded').map(({ path }) => path),
      ['api/Made'],
    );
    assert.equal((await reviewed(repository, null, { mode: 'deep' })).audit.mode, 'deep');
  });

  for (const [text, message] of [
    ['{\n"mode": "deep"\n"exclude": []}', /config\.json:3: not valid JSON \(comma expected\)/],
    ['{\n"budgets": {\n"costUsd": "5"}}', /config\.json:3: `budgets\.costUsd` is wrong/],
    ['{\n"endpoint": "x"}', /config\.json:2: `endpoint` is not a known key/],
    ['{"mode": "deep",\n"Mode": "quick"}', /config\.json:2: `mode` is given twice/],
    [Buffer.alloc(16), /config\.json: not readable/],
  ]) {
    it(`refuses a wrong config with ${message.source}`, () =>
      assert.rejects(reviewed(cartChange({ [CONFIG]: text }), null), { code: 'bad_file', message }));
  }
});
