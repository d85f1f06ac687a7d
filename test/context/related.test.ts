import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const filler = (count, line = (i) => `  step${i}();`) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

/** The related code that the first lens is sent, by file. */
async function relatedTo(before, after, request) {
  const { api } = await reviewed(stagedChange(before, after), {}, request);
  const { material } = api.asked('lens:')[0];
  const text = /<related-code id="\w+">\n(.*)\n<\/related-code/s.exec(material)?.[1] ?? '';
  const files = Object.fromEntries(
    text
      .split(/^=== /m)
      .slice(1)
      .map((part) => [part.slice(0, part.indexOf(':')), part]),
  );
  return { files, text, material };
}

describe('the code around a change', () => {
  it('widens the diff to the whole enclosing function', async () => {
    const body = (last) =>
      `export function ship(order) {\n  const carrier = pick(order);\n${filler(40)}\n  return ${last};\n}\n${filler(600, (i) => `const far${i} = 0;`)}\n`;
    const { material } = await relatedTo({ 'a.ts': body('carrier') }, { 'a.ts': body('null') });
    assert.match(material, /2 {5}const carrier = pick\(order\);/);
    assert.doesNotMatch(material, /far39/);
  });

  for (const [language, path, source, userPath, user] of [
    [
      'TypeScript',
      'a.ts',
      'export function NAME(id: string) {}\n',
      'page.tsx',
      'const view = <p>{fetchInvoice(id)}</p>;\n',
    ],
    [
      'JavaScript',
      'a.js',
      'exports.NAME = function (id) {};\n',
      'page.html',
      '<a onclick="fetchInvoice(1)">\n',
    ],
    ['Python', 'a.py', 'def NAME(id):\n    pass\n', 'jobs.yaml', 'handler: a.fetchInvoice\n'],
    [
      'Go',
      'a.go',
      'package a\n\nfunc NAME(id int) {}\n',
      'b.go',
      'package a\n\nfunc b() { fetchInvoice(1) }\n',
    ],
    [
      'Java',
      'A.java',
      'class A {\n  public void NAME(int id) {}\n}\n',
      'B.java',
      'class B { void b(A a) { a.fetchInvoice(1); } }\n',
    ],
    [
      'Kotlin, by text',
      'A.kt',
      'class A {\n  fun NAME(id: Int) {\n  }\n}\n',
      'B.kt',
      'val b = A().fetchInvoice(1)\n',
    ],
    [
      'YAML, by text',
      'app.yml',
      'billing:\n  NAME: true\n',
      'report.sql',
      "SELECT setting('fetchInvoice');\n",
    ],
  ]) {
    it(`shows the remaining user of a name that is gone, in ${language}`, async () => {
      const before = {
        [path]: source.replace('NAME', 'fetchInvoice'),
        [userPath]: user,
        'other.js': 'unrelated();\n',
      };
      const { files } = await relatedTo(before, { [path]: source.replace('NAME', 'loadInvoice') });
      assert.deepEqual(Object.keys(files), [userPath]);
      assert.match(files[userPath], /uses `fetchInvoice`, which the change renames/);
    });
  }

  it('shows who still holds a string key that the change drops', async () => {
    const before = { 'emit.js': "bus.emit('order.paid');\n", 'listen.py': "bus.on('order.paid', mail)\n" };
    const { files } = await relatedTo(before, { 'emit.js': "bus.emit('order.settled');\n" });
    assert.match(files['listen.py'], /order\.paid', mail/);
  });

  it('shows the whole switch that does not know a new enum member', async () => {
    const kinds = (more) => `export enum Kind {\n  CardPayment,\n  BankTransfer,\n${more}}\n`;
    const router = `function route(kind) {\n  switch (kind) {\n    case Kind.CardPayment:\n${filler(20, () => '      pay();')}\n    case Kind.BankTransfer:\n${filler(20, () => '      wire();')}\n    default:\n      throw new Unknown();\n  }\n}\n`;
    const { files } = await relatedTo(
      { 'kind.ts': kinds(''), 'route.ts': router },
      { 'kind.ts': kinds('  GiftCard,\n') },
    );
    assert.match(files['route.ts'], /never mentions the new `GiftCard`.*throw new Unknown/s);
  });

  it('shows the index that does not list a new file', async () => {
    const before = {
      'rules/no_tabs.py': 'x = 1\n',
      'rules/no_eval.py': 'x = 1\n',
      'registry.py': "RULES = [\n  'no_tabs',\n  'no_eval',\n]\n",
    };
    const { files } = await relatedTo(before, { 'rules/no_exec.py': 'x = 2\n' });
    assert.match(files['registry.py'], /never mentions the new `no_exec`/);
  });

  it('shows the other implementations when one gains a method', async () => {
    const store = (name, more = '') =>
      `class ${name}(BlobStore):\n    def put_blob(self):\n        pass\n${more}`;
    const before = {
      'base.py': 'class BlobStore:\n    pass\n',
      'disk.py': store('Disk'),
      'cloud.py': store('Cloud'),
    };
    const { files } = await relatedTo(before, {
      'disk.py': store('Disk', '    def list_blobs(self):\n        pass\n'),
    });
    assert.match(files['cloud.py'], /class Cloud\(BlobStore\):\n.*def put_blob/);
  });

  it('shows what new code calls: the imported definition, a type that lacks the method, and the versions', async () => {
    const before = {
      'money.py': 'def round_cents(value):\n    return int(value)\n',
      'legacy.py': 'def round_cents(value):\n    return 0\n',
      'cache.py': 'class Cache:\n    def get_one(self, key):\n        return None\n\nCACHE = Cache()\n',
      'requirements.txt': 'arrow==1.3.0\nunused==2\n',
    };
    const code =
      'import arrow\nfrom money import round_cents\nfrom cache import CACHE\n\nround_cents(CACHE.get_many(arrow.now()))\n';
    const { files } = await relatedTo(before, { 'app.py': code });
    assert.deepEqual(Object.keys(files), ['cache.py', 'requirements.txt', 'money.py']);
    assert.match(files['cache.py'], /no `get_many` was found.*def get_one/s);
    assert.doesNotMatch(files['requirements.txt'], /unused/);
  });

  it('keeps to its budget, code before tests, and sends no secret or excluded file', async () => {
    const token = `ghp_${'aB3dE5gH7j'.repeat(3)}k1L2m3`;
    const before = {
      'a.js': 'export function fetchInvoice() {}\n',
      'z.js': `fetchInvoice('${token}');\n`,
      'a.test.js': 'fetchInvoice();\n',
      'private/b.js': 'fetchInvoice();\n',
      '.env': 'HANDLER=fetchInvoice\n',
    };
    const after = { 'a.js': 'export function fetchInvoice(id) {}\n' };
    const roomy = await relatedTo(before, after, { exclude: ['private'] });
    assert.deepEqual(Object.keys(roomy.files), ['z.js', 'a.test.js']);
    assert.ok(!roomy.material.includes(token));
    const tight = await relatedTo(before, after, { exclude: ['private'], budgets: { contextTokens: 70 } });
    assert.deepEqual(Object.keys(tight.files), ['z.js']);
  });

  it("leaves out what shares only a word or a test's name", async () => {
    const cart = (more, body) =>
      `export interface Cart {\n  ownerId: string;\n  createdAt: number;\n${more}}\nexport function settle(cart) {\n  return ${body};\n}\n`;
    const till = (body) => `#[test]\nfn rounds_down() {\n    ${body};\n}\n`;
    const { files } = await relatedTo(
      {
        'cart.ts': cart('', '1'),
        'pay.ts': "import { settle } from './cart';\nsettle(cart);\n",
        'dispute.ts': 'court.settle(claim);\n',
        'invoice.ts': 'interface Invoice {\n  ownerId: string;\n  createdAt: number;\n}\n',
        'fees.test.ts': "import './cart';\nit('can settle', () => {});\n",
        'till.rs': till('one()'),
        'tax.rs': till('two()'),
      },
      { 'cart.ts': cart('  paidAt: number;\n', '2'), 'till.rs': till('three()') },
    );
    assert.deepEqual(Object.keys(files), ['pay.ts']);
  });

  for (const [ending, definition, call] of [
    ['rs', 'pub fn load_rate(id: u8) -> u8 {\n    41\n}\n', 'fn f() { rates::load_rate(1); }\n'],
    [
      'cs',
      'class Rates\n{\n    public int LoadRate(int id)\n    {\n        return 41;\n    }\n}\n',
      'class A { void F() { rates.LoadRate(1); } }\n',
    ],
    ['c', 'int load_rate(int id)\n{\n    return 41;\n}\n', 'void f(void) { load_rate(1); }\n'],
    ['rb', 'def load_rate(id)\n  41\nend\n', 'load_rate(1)\n'],
    ['php', '<?php\nfunction loadRate($id)\n{\n    return 41;\n}\n', '<?php\n$rates->loadRate(1);\n'],
  ])
    it(`shows what new .${ending} code calls`, async () => {
      const { files } = await relatedTo({ [`lib/rates.${ending}`]: definition }, { [`a.${ending}`]: call });
      assert.match(files[`lib/rates.${ending}`], /41/);
    });
});
