import { createHash } from 'node:crypto';

// What the real Messages API rejects, and how it bills its prompt cache.

export const FAKE_KEY = 'dummy-key';

const MODELS = /^claude-(haiku-5-5|sonnet-5-6|opus-5-6|haiku-4-5-20251001|sonnet-4-6|opus-4-7)$|^custom-/;
const SMALLEST_CACHED_PREFIX = 1024;
const IMAGE_TOKENS = 1500;

export function tokensOf(value) {
  return Math.ceil((typeof value === 'string' ? value : JSON.stringify(value)).length / 4);
}

export function isServed(model) {
  return MODELS.test(model);
}

/** A cloud takes the version in the body, and the model in the path. */
export function cloudProblem(given, model, notInBody) {
  const extra = notInBody.find((name) => name in given);
  if (extra) return `${extra}: Extra inputs are not permitted`;
  return given.anthropic_version ? bodyProblem({ ...given, model }) : 'anthropic_version: Field required';
}

export function bodyProblem(body) {
  const banned = ['temperature', 'top_p', 'top_k'].find((name) => name in body);
  if (banned) return `${banned} is not supported`;
  if (!(body.max_tokens > 0)) return 'max_tokens is required';
  if (['any', 'tool'].includes(body.tool_choice?.type)) return 'a forced tool_choice is not supported';
  if (body.output_config?.effort && body.model.includes('haiku-4-5'))
    return 'this model does not support effort';
  if (body.messages.at(-1).role !== 'user') return 'prefill is not supported';
  const blocks = blocksOf(body);
  if (blocks.some((block) => block.type === 'text' && !block.text)) return 'text blocks must be non-empty';
  if (blocks.some((block) => block.type === 'image' && !isPng(block.source))) return 'the image is not valid';
  if (blocks.some((block) => block.type === 'thinking' && !block.signature))
    return 'thinking needs its signature';
  if (blocks.filter((block) => block.cache_control).length > 4) return 'at most 4 cache_control blocks';
  const answered = blocks.map((block) => block.tool_use_id);
  if (blocks.some((block) => block.type === 'tool_use' && !answered.includes(block.id)))
    return 'tool_use needs a tool_result';
  const schema = body.output_config?.format?.schema;
  return schema && schemaProblem(schema);
}

function isPng({ type, media_type, data }) {
  return (
    type === 'base64' &&
    media_type === 'image/png' &&
    data.startsWith('iVBORw0KGgo') &&
    data.length <= 5 * 2 ** 20
  );
}

function schemaProblem(schema) {
  let [optional, unions, problem] = [0, 0, undefined];
  const visit = (node) => {
    const bound = ['minimum', 'maximum', 'minLength', 'maxLength', 'maxItems', '$ref'].find(
      (name) => name in node,
    );
    if (bound) problem = `output_config.format.schema: ${bound} is not supported`;
    if (node.type === 'object' && node.additionalProperties !== false)
      problem = 'additionalProperties must be false';
    if (node.anyOf || Array.isArray(node.type)) unions++;
    optional += Object.keys(node.properties ?? {}).filter((name) => !node.required?.includes(name)).length;
    [...Object.values(node.properties ?? {}), ...(node.anyOf ?? []), node.items]
      .filter(Boolean)
      .forEach(visit);
  };
  visit(schema);
  return optional > 24 || unions > 16 ? 'the schema is too complex' : problem;
}

function blocksOf({ system = [], messages }) {
  const listed = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
  return [...listed(system), ...messages.flatMap(({ content }) => listed(content))];
}

/** An entry is readable only once the reply that wrote it has begun. */
export class PromptCache {
  entries = new Set();

  read(body) {
    const prefixes = prefixesOf(body);
    const cacheable = prefixes.findLast((prefix) => prefix.marked)?.tokens ?? 0;
    const read =
      prefixes.findLast(({ key, tokens }) => tokens <= cacheable && this.entries.has(key))?.tokens ?? 0;
    return {
      input_tokens: prefixes.at(-1).tokens - cacheable,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: cacheable - read,
    };
  }

  write(body) {
    for (const { key, marked } of prefixesOf(body)) if (marked) this.entries.add(key);
  }
}

function prefixesOf(body) {
  const settings = [body.model, body.tools, body.output_config, body.tool_choice];
  const hash = createHash('sha256').update(JSON.stringify(settings));
  let tokens = tokensOf(settings);
  return blocksOf(body).map(({ cache_control, ...block }) => {
    tokens += block.type === 'image' ? IMAGE_TOKENS : tokensOf(block.text ?? block);
    const key = hash.update(JSON.stringify(block)).copy().digest('hex');
    return { key, tokens, marked: Boolean(cache_control) && tokens >= SMALLEST_CACHED_PREFIX };
  });
}
