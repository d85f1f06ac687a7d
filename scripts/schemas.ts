// npx tsx scripts/schemas.ts
// Writes the JSON Schemas in media/schemas/ from their definitions. A test fails when they are out of date.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { teamConfigSchema } from '../src/context/config';
import { auditSchema } from '../src/report/audit';

// As input, the audit schema allows unknown keys, which later releases add.
const options = { target: 'draft-7', io: 'input' } as const;

export const SCHEMAS = {
  'audit.schema.json': { title: 'Review Deep audit file', ...z.toJSONSchema(auditSchema, options) },
  'config.schema.json': {
    title: 'Review Deep team config',
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(teamConfigSchema, options),
  },
};

if (require.main === module) {
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    writeFileSync(join(__dirname, '..', 'media', 'schemas', name), `${JSON.stringify(schema, null, 2)}\n`);
  }
}
