type Files = Record<string, string>;

/** A change of `n` like things: the files before it, and after. */
export type Shape = (n: number) => [before: Files, after: Files];

const times = (n: number, line: (i: number) => string): string =>
  Array.from({ length: n }, (_, i) => `${line(i)}\n`).join('');

const added =
  (path: string, line: (i: number) => string): Shape =>
  (n) => [{ [path]: '\n' }, { [path]: times(n, line) }];

const edited =
  (path: string, before: (i: number) => string, after: (i: number) => string): Shape =>
  (n) => [{ [path]: times(n, before) }, { [path]: times(n, after) }];

const inClass = (n: number, member: (i: number) => string): Files => ({
  'shop.ts': `export class PriceList {\n${times(n, member)}}\n`,
});

const priced = (name: string, body: string): string => `export function ${name}(a) {\n  ${body}\n}`;

export const SHAPES = {
  'new tables': added('schema.sql', (i) => `CREATE TABLE t_${i} (id INT, name_${i} TEXT);`),
  'new tables that read like calls': added('schema.sql', (i) => `CREATE TABLE t_${i}(id INT);`),
  'new columns': edited(
    'store.py',
    (i) => `run("CREATE TABLE t_${i} (id INT)")\n`,
    (i) => `run("CREATE TABLE t_${i} (id INT, c_${i} INT)")\nrun("SELECT c_${i} FROM t_${i}")`,
  ),
  'exported constants': added('limits.ts', (i) => `export const LIMIT_${i} = ${i};`),
  'lists of names': edited(
    'lists.ts',
    (i) => `export const OLD_${i} = ['a${i}', 'b', 'c'];`,
    (i) => `export type New${i} = 'x${i}' | 'y' | 'z';`,
  ),
  'new functions': added('prices.js', (i) => priced(`price${i}Of`, `return price${i + 1}Of(a);`)),
  'renamed functions': edited(
    'prices.js',
    (i) => priced(`price${i}Of`, `return a + ${i};`),
    (i) => priced(`cost${i}Of`, `return a + ${i};`),
  ),
  'tiny hunks': edited(
    'prices.js',
    (i) => priced(`price${i}Of`, `return a + ${i};`),
    (i) => priced(`price${i}Of`, `return a - ${i};`),
  ),
  'a rewritten class': (n) => [
    inClass(n, (i) => `  price${i}Of(a) { return ${i}; }`),
    inClass(n, (i) => `  cost${i}Of(a, b) { return b; }`),
  ],
  'identical lines': edited(
    'steps.py',
    () => 'def step(a):\n    return a',
    () => 'def step(a, b):\n    return a',
  ),
  'swallowed errors': edited(
    'jobs.js',
    (i) => `for (const job of jobs${i}) {\n  run(job);\n}`,
    (i) => `for (const job of jobs${i}) {\n  try { run(job); } catch { continue; }\n}`,
  ),
  'edited tests': (n) => [
    {
      'cart.js': 'export const a = 1;\n',
      'cart.test.js': times(n, (i) => `it('t${i}', () => {\n  expect(total(${i})).toBe(1);\n});`),
    },
    {
      'cart.js': 'export const a = 2;\n',
      'cart.test.js': times(n, (i) => `it('t${i}', () => {\n  expect(total(${i})).toBe(0);\n});`),
    },
  ],
  'config keys': edited(
    'app.toml',
    (i) => `old_key_${i} = 1`,
    (i) => `new_key_${i} = 1`,
  ),
  'one huge line': (n) => [
    { 'sum.py': times(n, (i) => `a${i} = 1`) },
    { 'sum.py': `${times(n, (i) => `a${i} = 1`)}total = [${'f(a), b.c, '.repeat(n * 3)}]\n` },
  ],
  'deep nesting': (n) => [
    { 'deep.js': '\n' },
    { 'deep.js': times(n, (i) => `function level${i}() {`) + times(n, () => '}') },
  ],
  'small files': (n) => {
    const files = (name: string): Files =>
      Object.fromEntries(
        Array.from({ length: n / 5 }, (_, i) => [
          `src/${name}${i}.js`,
          `${priced(`${name}${i}Of`, `return ${name}${i + 1}Of(a);`)}\n`,
        ]),
      );
    return [files('price'), files('cost')];
  },
} satisfies Record<string, Shape>;

/** New files that call each other. By default 19.8 MB, just under the most that a review takes. */
export function largeFiles(count = 50, bytesEach = 396_000): Files {
  const source = (file: number): string =>
    times(2800, (i) =>
      priced(
        `price${file}x${i}`,
        `const net = price${file + 1}x${i}(a) * a.rate;\n  if (net > a.limit) return a.limit;\n  return Math.round(net * 100) / 100 + ${i};`,
      ),
    )
      .slice(0, bytesEach)
      .replace(/[^}]*$/, '\n');
  return Object.fromEntries(
    Array.from({ length: count }, (_, file) => [`src/area${file % 10}/module${file}.js`, source(file)]),
  );
}
