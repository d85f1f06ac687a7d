import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { buildClientSchema } from 'graphql';
import { gitHubDescription } from '../../../scripts/lib/tools.mjs';

const loaded = {};
const load = (name) => JSON.parse(readFileSync(gitHubDescription(name), 'utf8'));

/** Call it first inside `describe`. */
export function needsGitHubDescription() {
  before(function () {
    if (gitHubDescription('rest') && gitHubDescription('graphql')) return;
    console.warn(`\nSkipped "${this.test.parent.title}": run \`node scripts/install-tools.mjs\` first.`);
    this.skip();
  });
}

export function graphqlSchema() {
  return (loaded.graphql ??= buildClientSchema(load('graphql'), { assumeValid: true }));
}

function followed(node) {
  return node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], loaded.rest)
    : node;
}

/** The part of a schema that a value uses, closed to unknown keys. A reply may leave out what nobody reads. */
function narrowed(given, value, isWhole) {
  const { type, nullable, properties, items, required, oneOf, anyOf, enum: values } = followed(given);
  if (value === null && nullable) return {};
  if (oneOf ?? anyOf) return { anyOf: (oneOf ?? anyOf).map((one) => narrowed(one, value, isWhole)) };
  const used = Object.keys(value ?? {}).filter((key) => properties?.[key]);
  return {
    type,
    enum: values,
    required: isWhole ? required : undefined,
    ...(properties && {
      additionalProperties: false,
      properties: Object.fromEntries(
        used.map((key) => [key, narrowed(properties[key], value[key], isWhole)]),
      ),
    }),
    ...(items && Array.isArray(value) && { items: value.map((one) => narrowed(items, one, isWhole)) }),
  };
}

function assertFits(described, value, isWhole, what) {
  const ajv = (loaded.ajv ??= new Ajv({ strict: false, validateSchema: false }));
  const schema = narrowed(followed(described).content['application/json'].schema, value, isWhole);
  assert.ok(ajv.validate(schema, value), `${what}: ${JSON.stringify(ajv.errors)}`);
}

/** Checks a request, and a successful reply to it, against GitHub's OpenAPI description. */
export function checkExchange({ route, url, body }, [status, reply]) {
  const [method, path] = route.split(' ');
  if (path === '/graphql') return;
  const operation = (loaded.rest ??= load('rest')).paths[path]?.[method.toLowerCase()];
  assert.ok(operation, `GitHub has no ${route}.`);
  const names = (operation.parameters ?? []).map((one) => followed(one).name);
  for (const name of url.searchParams.keys()) assert.ok(names.includes(name), `${route} takes no ${name}.`);
  if (operation.requestBody) assertFits(operation.requestBody, body, true, `The body of ${route}`);
  if (status < 300) assertFits(operation.responses[status], reply, false, `The reply to ${route}`);
}
