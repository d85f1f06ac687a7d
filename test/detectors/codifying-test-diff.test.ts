import { check } from './check-cases';

const edited = (text) => [text, text.replace('90', '100')];
const SOURCES = {
  ts: ['cart.test.ts', 'export function price$(a) { return 90; }'],
  js: ['cart.test.js', 'export function price$(a) { return 90; }'],
  py: ['test_cart.py', 'def price$(a): return 90'],
  go: ['cart_test.go', 'package cart; func price$(a int) int { return 90 }'],
  java: ['CartTest.java', 'class Cart { int price$(int a) { return 90; } }'],
};

/** The source changes, and the test goes from `before` to `after`. */
function rewrite(language, before, after, severity) {
  const [test, source] = SOURCES[language];
  const files = {
    [`cart.${language}`]: edited(source),
    [test]: [before, after].map((text) => `${text}\nprice$(0)`),
  };
  return severity ? [files, `lead ${severity} ${test}:1 cart.${language}:1`] : [files];
}

const CHANGED = ['ts', ...edited('expect(price$(1)).toBe(90);')];

describe('codifying-test-diff', () => {
  // prettier-ignore
  check('codifying-test-diff', {
    'TypeScript: a new expected value': rewrite(...CHANGED, 'Block'),
    'TypeScript: a loosened matcher': rewrite('ts', 'expect(price$(1)).toBe(90);', 'expect(price$(1)).toBeDefined();', 'Block'),
    'TypeScript: a new input': rewrite('ts', 'expect(price$(1)).toBe(90);', 'expect(price$(2)).toBe(100);'),
    'JavaScript: a skipped test': rewrite('js', "it('a', run);", "it.skip('a', run);", 'Block'),
    'JavaScript: a stricter spelling': rewrite('js', "assert.equal(price$(1), 'a');", 'assert.strictEqual(price$(1), "a");'),
    'Python: an error no longer expected': rewrite('py', 'with pytest.raises(Expired):\n  price$(1)', 'assert price$(1) == 100', 'Block'),
    'Python: a commented-out assertion': rewrite('py', 'assert price$(1) == 90', '# assert price$(1) == 90', 'Block'),
    'Python: an added message': rewrite('py', 'assert price$(1) == 90', 'assert price$(1) == 90, "why"'),
    'Go: a new expected value': rewrite('go', ...edited('if got := price$(1); got != 90 {'), 'Block'),
    'Go: a new failure message': rewrite('go', 't.Errorf("bad %d", got)', 't.Errorf("wrong %d", got)'),
    'Java: a flipped assertion': rewrite('java', 'assertTrue(cart.price$(1));', 'assertFalse(cart.price$(1));', 'Block'),
    'Java: a renamed variable': rewrite('java', 'assertEquals(90, a.price$(1));', 'assertEquals(90, cart.price$(1));'),
  }, { intent: 'Clean up pricing' });

  check(
    'codifying-test-diff',
    { 'an unexplained one, as a Nit': rewrite(...CHANGED, 'Nit') },
    { intent: '' },
  );
  check('codifying-test-diff', { 'a described one': rewrite(...CHANGED) }, { intent: 'Fix the price' });
  check(
    'codifying-test-diff',
    { 'one in the changelog': [{ ...rewrite(...CHANGED)[0], 'CHANGELOG.md': [null, 'Prices rise.'] }] },
    { intent: '' },
  );
});
