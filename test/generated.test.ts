import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { build } from 'esbuild';
import { GENERATED } from '../scripts/generate';
import { atLine, cartChange, reviewed } from './support/review';

const read = (path) => readFileSync(join(__dirname, '..', path), 'utf8').replaceAll('\r\n', '\n');
const shipped = (name) => JSON.parse(read(`media/schemas/${name}`));

describe('the generated files', () => {
  it('match the source (run `npm run generate`)', () => {
    for (const [path, text] of Object.entries(GENERATED)) assert.equal(read(path), text);
  });

  it('let no repository choose where the key, the code or the reports go, or which program runs', () => {
    const { properties } = JSON.parse(GENERATED['package.json']).contributes.configuration;
    for (const name of ['provider', 'baseUrl', 'localStyle.url', 'outputDir', 'browserPath'])
      assert.equal(properties[`reviewDeep.${name}`].scope, 'machine');
  });

  it('spare activation the table of settings, and so zod', async () => {
    const entryPoints = [join(__dirname, '../src/extension.ts')];
    const options = { bundle: true, write: false, metafile: true, platform: 'node', external: ['vscode'] };
    const { metafile } = await build({ ...options, entryPoints });
    assert.deepEqual(
      Object.keys(metafile.inputs).filter((path) => path.includes('zod')),
      [],
    );
  });

  it('accept a real audit file, and refuse a config that names an endpoint', async () => {
    const ajv = new Ajv({ strict: false });
    const { jsonPath } = await reviewed(cartChange(), { lens: { findings: [atLine(6)] } });
    assert.ok(
      ajv.validate(shipped('audit.schema.json'), JSON.parse(readFileSync(jsonPath, 'utf8'))),
      ajv.errorsText(),
    );
    assert.ok(ajv.validate(shipped('config.schema.json'), { mode: 'quick' }));
    assert.ok(!ajv.validate(shipped('config.schema.json'), { baseUrl: 'http://127.0.0.1' }));
  });
});
