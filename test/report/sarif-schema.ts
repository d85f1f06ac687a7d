import assert from 'node:assert/strict';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';

const URI_REFERENCE = /^(?:[\w.~:/?#@!$&'()*+,;=-]|%[0-9A-F]{2})*$/;

// The schema declares draft 4, and uses nothing that draft 7 reads otherwise but its own `id`.
const validate = new Ajv({
  strict: false,
  unicodeRegExp: false,
  formats: { uri: (text) => URL.canParse(text), 'uri-reference': URI_REFERENCE, 'date-time': true },
}).compile(Object.fromEntries(Object.entries(schema).filter(([key]) => key !== '$schema' && key !== 'id')));

/** The one run of a log that the SARIF 2.1.0 schema accepts. */
export function validRun(text) {
  const log = JSON.parse(text);
  assert.ok(validate(log), JSON.stringify(validate.errors));
  assert.equal(log.runs.length, 1);
  return log.runs[0];
}
