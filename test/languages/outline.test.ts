import assert from 'node:assert/strict';
import fc from 'fast-check';
import { qualifiedName } from '../../src/context/code/definition';
import { withSyntax } from '../../src/context/code/syntax';
import { syntaxOutline } from '../../src/context/code/syntax-outline';
import { damageOf } from '../../src/findings/fix/damage';

/** A sample, its outline, and an edit that breaks it with its brackets in balance. `-` marks what is not exported. */
const SAMPLES = {
  'a.rs': [
    `pub const LIMIT: u32 = 3;
pub enum Kind { Flat, Share(u8) }
pub struct Cart { pub items: Vec<u32>, owner: String }
impl<T> Priced for Cart {
    fn total(&self, rate: f32) -> u32 { let net = |x| x; 1 }
}
#[inline]
fn helper() {}`,
    'variable LIMIT; type Kind; member Kind.Flat; member Kind.Share; type Cart; member Cart.items; -member Cart.owner; type Cart < Priced; function Cart.total(rate); -function helper() @inline',
    ['let net =', 'let = net'],
  ],
  'a.cs': [
    `namespace Shop;
public enum Kind { Flat }
public class Cart : Base, IPriced {
    private const int Limit = 3;
    public int Count { get { var n = 1; return n; } }
    public Cart(string owner) {}
    [Obsolete]
    public int Total(int rate, bool round = true) { var net = 1; return net; }
}`,
    'type Kind; member Kind.Flat; type Cart < Base IPriced; -member Cart.Limit; member Cart.Count; function Cart.Cart(owner); function Cart.Total(rate, round?) @Obsolete',
    ['var net = 1;', 'var net = = 1;'],
  ],
  'a.c': [
    `#define LIMIT 3
enum kind { FLAT };
typedef struct { int count; void (*free)(void *); } cart;
int total(const cart *items, int rate);
static char *label(void) { struct other *net = 0; return 0; }`,
    'variable LIMIT; type kind; member kind.FLAT; type cart; member cart.count; member cart.free; function total(items, rate); -function label()',
    ['return 0;', 'return 0 0 +;'],
  ],
  'a.cpp': [
    `namespace shop {
template <typename T> class SHOP_API Cart : public Base<T> {
  int total(int rate, bool round = true) const;
};
const std::string &Till::label(int id) { auto net = [](int x) { return x; }; return name; }
}`,
    'type Cart < Base; function Cart.total(rate, round?); function Till.label(id)',
    ['auto net =', 'auto net = ='],
  ],
  'a.rb': [
    `module Shop
  class Cart < Base
    LIMIT = 3
    def self.empty?; end
    def total(rate, round: true, &block)
      net = 1
    end
    private
    def helper(*all); end
  end
end`,
    'type Shop; type Shop.Cart < Base; member Shop.Cart.LIMIT; function Shop.Cart.empty?(); function Shop.Cart.total(rate, round?); -function Shop.Cart.helper(all?)',
    ['net = 1', 'if net'],
  ],
  'a.php': [
    `<?php
enum Kind { case Flat; }
class Cart extends Base implements \\Shop\\Priced {
    const LIMIT = 3;
    private int $count = 0;
    public function total(int $rate, $round = true) { $net = fn() => 1; }
}
function helper(...$all) {}`,
    'type Kind; member Kind.Flat; type Cart < Base Priced; member Cart.LIMIT; -member Cart.count; function Cart.total(rate, round?); function helper(all?)',
    ['$net =', '$net = ='],
  ],
  'a.vue': [
    `<template><p>function no() {} {{ total(1) }}</p></template>
<!-- <script>function gone() {}</script> -->
<script setup lang="ts" generic="T extends Array<string>">
function total(rate: number): number { return 1; }
</script>`,
    '-function total(rate)',
    ['return 1', 'return 1 +* '],
  ],
  'a.svelte': [
    `<script context="module">export const LIMIT = 3;</script>
<script>function total(rate) { return 1; }</script>
{#if total(1)}<p>It's one</p>{/if}`,
    'variable LIMIT; -function total(rate)',
    ['return 1', 'return 1 +* '],
  ],
};

function described(one) {
  const parameters = one.parameters?.map(({ name, optional }) => name + (optional ? '?' : '')).join(', ');
  return [
    `${one.exported ? '' : '-'}${one.kind} ${qualifiedName(one)}${one.parameters ? `(${parameters})` : ''}`,
    ...(one.bases.length > 0 ? ['<', ...one.bases] : []),
    ...one.decorators.map((name) => `@${name}`),
  ].join(' ');
}

describe('a language', () => {
  for (const [path, [text, outline, [good, bad]]] of Object.entries(SAMPLES)) {
    it(`gives the outline of ${path}, on the right lines`, async () => {
      const found = await withSyntax(path, text, syntaxOutline);
      assert.equal(found.map(described).join('; '), outline);
      for (const { name, line } of found) assert.ok(text.split('\n')[line - 1].includes(name), name);
    });

    it(`refuses a fix that breaks ${path}, and no other`, async () => {
      assert.match(await damageOf(path, text, text.replace(good, bad)), /no longer parse/);
      assert.equal(await damageOf(path, text, text.replace('rate', 'share')), undefined);
    });
  }

  it('refuses a spare `end`, and lets through what is only beyond the grammar', async () => {
    assert.match(
      await damageOf('a.rb', 'def f\n  if a\n    b\n  end\nend\n', 'def f\n    b\n  end\nend\n'),
      /no longer parse/,
    );
    for (const [path, around, line] of [
      ['a.c', 'void f(void) {\n§\n}', 'p = va_arg(list, char *);'],
      ['a.cs', 'class A { void F() {\n§\n} }', 'List<int> all = [];'],
      ['a.vue', '<script>\n§\n</script>', 'const open = /\\(x/;'],
    ])
      assert.equal(await damageOf(path, around.replace('§', ''), around.replace('§', line)), undefined, path);
  });

  it('outlines any part of a file within its lines', async () => {
    const parts = fc.tuple(fc.constantFrom(...Object.keys(SAMPLES)), fc.nat(300), fc.nat(60));
    const check = async ([path, from, length]) => {
      const text = SAMPLES[path][0].slice(0, from) + SAMPLES[path][0].slice(from + length);
      for (const { start, line, end } of await withSyntax(path, text, syntaxOutline))
        assert.ok(1 <= start && start <= line && line <= end && end <= text.split('\n').length + 1);
    };
    await fc.assert(fc.asyncProperty(parts, check), { seed: 18, numRuns: 300 });
  });
});
