import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Redactor } from '../../src/context/redaction';
import { detect, DETECTORS } from '../../src/detectors/detect';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const root = join(__dirname, '../..');

describe('the local checks', () => {
  it('cover each catalog pattern with a running detector and its tests', () => {
    const ids = readdirSync(join(root, 'lenses/patterns')).map((file) => basename(file, '.md'));
    assert.ok(ids.length > 0);
    for (const id of ids) {
      for (const file of [`src/detectors/${id}.ts`, `test/detectors/${id}.test.ts`])
        assert.ok(existsSync(join(root, file)), `${file} is missing`);
      assert.ok(id in DETECTORS, `${id} is not listed in detect.ts`);
    }
  });

  it('name one that fails, and keep the hits of the rest', async () => {
    const context = { limitations: [], redactor: new Redactor() };
    const hit = { title: 'Found' };
    const broken = () => {
      throw new Error('no grammar');
    };
    assert.deepEqual(await detect(context, { broken, sound: () => [hit] }), [hit]);
    assert.deepEqual(context.limitations, [
      'The local check broken failed (Error: no grammar), so what it looks for was not checked.',
    ]);
  });
});

describe('a file that only moves', () => {
  it('is a proof at the importer that still names its old path', async () => {
    const tax = 'export const rate = 0.2;\n';
    const repository = stagedChange(
      { 'tax.js': tax, 'cart.js': "import { rate } from './tax.js';\n" },
      { 'tax.js': null, 'vat.js': tax },
    );
    const { open } = await reviewed(repository, null);
    assert.deepEqual(
      open.map(({ severity, file_line }) => [severity, file_line]),
      [['Block', 'cart.js:1']],
    );
  });
});

describe("a TypeScript function's return type", () => {
  it('is no decorator, so it does not hide that only tests use the function', async () => {
    const after = {
      'links.ts': 'export function hasTooManyLinks(text: string): boolean {\n  return text.length > 3;\n}\n',
      'links.test.ts': "import { hasTooManyLinks } from './links';\nhasTooManyLinks('a');\n",
    };
    const { all } = await reviewed(stagedChange({}, after), null);
    assert.deepEqual(
      all.map(({ anti_pattern }) => anti_pattern),
      ['silent-wiring'],
    );
  });
});
