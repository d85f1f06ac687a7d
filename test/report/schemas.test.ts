import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { SCHEMAS } from '../../scripts/schemas';
import { atLine, cartChange, reviewed } from '../support/review';

const shipped = (name) => JSON.parse(readFileSync(join(__dirname, '../../media/schemas', name), 'utf8'));

describe('the shipped JSON Schemas', () => {
  it('match their definitions (run `npx tsx scripts/schemas.ts`)', () => {
    for (const [name, schema] of Object.entries(SCHEMAS))
      assert.deepEqual(shipped(name), JSON.parse(JSON.stringify(schema)));
  });

  it('accept a real audit file, and refuse a config that names an endpoint', async () => {
    const ajv = new Ajv({ strict: false });
    const { saved } = await reviewed(cartChange(), { lens: { findings: [atLine(6)] } });
    assert.ok(
      ajv.validate(shipped('audit.schema.json'), JSON.parse(readFileSync(saved.json, 'utf8'))),
      ajv.errorsText(),
    );
    assert.ok(ajv.validate(shipped('config.schema.json'), { mode: 'quick' }));
    assert.ok(!ajv.validate(shipped('config.schema.json'), { baseUrl: 'http://127.0.0.1' }));
  });
});
