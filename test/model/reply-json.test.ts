import assert from 'node:assert/strict';
import fc from 'fast-check';
import { REPLY_SCHEMA } from '../../src/lenses/reply';
import { saidIn, failureOf } from '../../src/model/http/errors';
import { costOf } from '../../src/model/prices';
import { answersIn } from '../../src/model/reply-json';

const words = fc.string({ unit: fc.constantFrom(...'ab ,:{}[]"\\\t\n/*\''), maxLength: 12 });
const replies = fc.record({
  findings: fc.array(fc.record({ title: words, excerpt: words }), { minLength: 1 }),
});
const read = (text, stop = 'done') => JSON.stringify(answersIn({ stop, text }, REPLY_SCHEMA));
const loosely = (reply) =>
  JSON.stringify(reply)
    .replace(/\\[\\nt]/g, (escape) => ({ '\\n': '\n', '\\t': '\t' })[escape] ?? escape)
    .replace(/]}$/, ',]}');

describe('a loose reply', () => {
  it('is read as it was meant', () => {
    fc.assert(
      fc.property(replies, (reply) => assert.equal(read(loosely(reply)), JSON.stringify([reply]))),
      { seed: 21, numRuns: 1000 },
    );
  });

  it('is never mended when it is cut off, whatever its stop reason', () => {
    fc.assert(
      fc.property(replies, fc.nat(), fc.constantFrom('done', 'cut_off'), (reply, at, stop) => {
        const text = loosely(reply);
        assert.doesNotMatch(read(text.slice(0, at % text.length), stop), /findings/);
      }),
      { seed: 22, numRuns: 1000 },
    );
  });

  it('loses no finding to a stray quote', () => {
    fc.assert(
      fc.property(replies, fc.nat(), (reply, at) => {
        const text = JSON.stringify(reply);
        const [head, tail] = [text.slice(0, at % text.length), text.slice(at % text.length)];
        for (const { findings } of JSON.parse(read(`${head}"${tail}`)))
          if (findings) assert.equal(findings.length, reply.findings.length);
      }),
      { seed: 23, numRuns: 1000 },
    );
  });
});

describe('a price', () => {
  const usage = { input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0 };
  for (const [id, usd, stated] of [
    ['global.anthropic.claude-sonnet-5-6', 2],
    ['arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0', 1],
    ['claude-haiku-4-5@20251001', 1],
    ['anthropic/claude-opus-4.7', 5],
    ['claude-sonnet-4-20250514', undefined],
    ['constructor', undefined],
    ['claude-sonnet-5-6', 7, { 'claude-sonnet-5-6': '7/9' }],
    ['claude-sonnet-5-6', 2, { '*': '0/0' }],
    ['local', 0, { '*': '0/0' }],
  ])
    it(`is ${usd} for ${id}`, () => assert.equal(costOf(id, usage, stated), usd));
});

describe('the wait that a server asks for', () => {
  for (const [ms, headers] of [
    [1500, { 'retry-after': '1.5' }],
    [250, { 'retry-after': '1', 'retry-after-ms': '250' }],
    [0, { 'retry-after': 'Mon, 01 Jan 2001 00:00:00 GMT' }],
    [90_000, { 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '1m30s' }],
    [undefined, { 'x-ratelimit-remaining-tokens': '5', 'x-ratelimit-reset-tokens': '1m30s' }],
    [undefined, { 'retry-after': 'soon' }],
  ])
    it(`is ${ms} ms for ${Object.values(headers)}`, () => {
      const said = saidIn({ status: 429, headers: new Headers(headers) });
      assert.equal(failureOf(said, 'a', { secrets: [] }).details.retryAfterMs, ms);
    });
});
