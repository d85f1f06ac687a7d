import assert from 'node:assert/strict';
import fc from 'fast-check';
import { fitted } from '../../src/findings/fix/fit';
import { siteAt } from '../../src/findings/fix/site';
import { finding } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const PYTHON = `def total(items, discount):
    net = 0
    for item in items:
        check(item)
        net += item.price
    net = net + discount
    log.info("paid", net)
    return net
`;
const RUST = 'fn total(a: i32) -> i32 {\n    if a > 0 {\n        pay(a + 1);\n    }\n    a\n}\n';
const FILES = {
  'a.py': PYTHON,
  'a.rs': RUST,
  'a.go': 'package a\n\nfunc f() {\n\tpay(1)\n}\n',
  'a.yml': 'jobs:\n  test:\n    os: linux\n  steps:\n    - lint\n',
  'a.js': 'function f(a) {\n  pay(a);\n}\n',
  'a.ipynb': 'x = 1\n',
  'blob.js': 'const logo = "[ELIDED:base64]";\n',
};

/** What is offered for some lines, or why nothing is. The finding quotes the first of them. */
async function offered(file, start, end, replacement, text = FILES[file]) {
  const site = siteAt({ file, start, end }, text.trimEnd().split('\n'));
  const fit = await fitted(replacement, site, site.original[0]);
  return fit.rows?.join('\n') ?? fit;
}

describe('a ready-made fix', () => {
  it('is mended or withheld in a review, and a withheld one keeps its description', async () => {
    const at = (start_line, end_line, title, replacement) =>
      finding({
        ...{ file: 'a.py', start_line, end_line, title, replacement, fix: 'Do it right.' },
        excerpt: PYTHON.split('\n')[start_line - 1].trim(),
      });
    const findings = [
      at(2, 2, 'Starts from an integer', 'net = 0.0'),
      at(6, 8, 'The discount is added', '    net = net - discount'),
    ];
    const { all } = await reviewed(stagedChange({}, { 'a.py': PYTHON }), { 'lens:bugs': { findings } });
    const [mended, withheld] = findings.map(({ title }) => all.find((one) => one.title === title));
    assert.equal(mended.fix.edit.replacement, '    net = 0.0');
    assert.deepEqual([withheld.fix.edit, withheld.fix.description], [undefined, 'Do it right.']);
    assert.match(withheld.notes.join(), /covers only a part/);
  });

  const SIGN = '    net = net - discount';
  for (const [name, file, start, end, replacement, expected = replacement] of [
    ['mends the last line of a function', 'a.py', 8, 8, 'return -net', '    return -net'],
    [
      'mends a flattened block',
      'a.py',
      5,
      6,
      'net += item.cost\nnet = net - discount',
      `        net += item.cost\n${SIGN}`,
    ],
    ['mends spaces among tabs', 'a.go', 4, 4, '  if ok {\n    pay(1)\n  }', '\tif ok {\n\t\tpay(1)\n\t}'],
    ['mends a diff', 'a.py', 6, 6, `-    net = net + discount\n+${SIGN}`, SIGN],
    ['mends the rows of the prompt', 'a.py', 6, 6, `    6 + ${SIGN}`, SIGN],
    ['mends a repeated brace', 'a.rs', 3, 3, '        pay(a);\n    }', '        pay(a);'],
    ['mends an item of a list', 'a.yml', 5, 5, '- test', '    - test'],
    ['keeps a change of indentation alone', 'a.py', 6, 6, '        net = net + discount'],
    ['keeps a brace of its own', 'a.js', 2, 2, '  if (a) {\n    pay(a);\n  }'],
    ['keeps a spread', 'a.js', 2, 2, '  pay(\n    ...a,\n  );'],
    ['keeps the removal of the quoted line', 'a.py', 7, 8, '    return net'],
    ['withholds what fits two blocks', 'a.py', 5, 5, '    net += item.cost', /in doubt/],
    ['withholds a block with no body', 'a.py', 6, 6, '    if discount:\n    net -= discount', /indentation/],
    ['withholds a line that falls out', 'a.py', 8, 8, '    save(net)\nsend(net)', /lost its indentation/],
    ['withholds a shift of a string', 'a.js', 2, 2, 'pay(`a\nb`);', /in doubt/],
    ['withholds a guard that drops a line', 'a.py', 6, 7, `    assert ok\n${SIGN}`, /only a part/],
    ['withholds more than its lines', 'a.py', 6, 6, `${SIGN}\n    log.debug(net)\n    return net`, /outside/],
    ['withholds an ellipsis', 'a.py', 6, 8, `${SIGN}\n    ...\n    return net`, /placeholder/],
    ['withholds a comment for code', 'a.js', 2, 2, '  check(a);\n  // rest of the function', /placeholder/],
    ['withholds an open bracket', 'a.rs', 3, 3, '        pay((a + 1);', /no longer parse/],
    ['withholds what does not parse', 'a.js', 2, 2, '  pay(a) a;', /no longer parse/],
    ['withholds in a notebook', 'a.ipynb', 1, 1, 'x = 2', /notebook/],
    ['withholds on an elided line', 'blob.js', 1, 1, 'const logo = "";', /left out/],
    ['withholds an elision', 'a.js', 2, 2, '  pay("[ELIDED:base64]");', /left out/],
  ]) {
    it(name, async () => {
      const result = await offered(file, start, end, replacement);
      if (expected instanceof RegExp) assert.match(result.withheld ?? result, expected);
      else assert.deepEqual(result, expected);
    });
  }

  it('is the intended code or nothing, however a model garbles it', async () => {
    const body = fc.letrec((tie) => ({
      block: fc.array(fc.oneof({ maxDepth: 3 }, fc.constant(null), tie('block')), {
        minLength: 1,
        maxLength: 3,
      }),
    })).block;
    const garbles = {
      none: (rows) => rows,
      dedented: (rows) => {
        const least = Math.min(...rows.map((row) => row.search(/\S/)));
        return rows.map((row) => row.slice(least));
      },
      trimmed: (rows) => rows.with(0, rows[0].trimStart()),
      flattened: (rows) => rows.map((row) => row.trimStart()),
      shifted: (rows, step) => rows.map((row) => step + row),
      retabbed: (rows, step) => rows.map((row) => row.replaceAll(step, step === '\t' ? '    ' : '\t')),
    };
    const wrappers = {
      none: (rows) => rows,
      fenced: (rows) => ['```python', ...rows, '```'],
      numbered: (rows, start) => rows.map((row, i) => `${start + i}: ${row}`),
      marked: (rows) => rows.map((row) => `+${row}`),
    };
    const cases = fc.record({
      body,
      step: fc.constantFrom('  ', '    ', '\t'),
      at: fc.nat(),
      size: fc.nat(2),
      margins: fc.tuple(fc.nat(1), fc.nat(1)),
      garble: fc.constantFrom(...Object.keys(garbles)),
      wrapper: fc.constantFrom(...Object.keys(wrappers)),
    });
    const runs = 600;
    let offers = 0;
    await fc.assert(
      fc.asyncProperty(cases, async ({ body, step, at, size, margins, garble, wrapper }) => {
        let n = 0;
        const linesOf = (block, indent) =>
          block.flatMap((inner) =>
            inner
              ? [`${indent}if ok${++n}(old, a${n}):`, ...linesOf(inner, indent + step)]
              : [`${indent}run${++n}(old, a${n})`],
          );
        const lines = ['def f(old, new):', ...linesOf(body, step)];
        const start = 2 + (at % (lines.length - 1));
        const end = Math.min(lines.length, start + size);
        const fixed = lines.map((line, i) => (i >= start - 1 && i < end ? line.replace('old', 'new') : line));
        const said = garbles[garble](fixed.slice(start - 1 - margins[0], end + margins[1]), step);
        const replacement = wrappers[wrapper](said, start - margins[0]).join('\n');
        const result = await offered('a.py', start, end, replacement, lines.join('\n'));
        // One neighbour alone may be a repeat that is meant.
        if (result.withheld) return assert.ok(garble !== 'none' || margins.includes(1), result.withheld);
        offers++;
        assert.equal(result, fixed.slice(start - 1, end).join('\n'));
      }),
      { seed: 7, numRuns: runs },
    );
    assert.ok(offers > 0.4 * runs, `Only ${offers} were offered.`);
  });
});

describe('a fix that would still look like code', () => {
  for (const [what, file, text, start, end, given, right] of [
    [
      'a YAML item that lost its indentation',
      'd.yml',
      'spec:\n  list:\n  - image: a',
      3,
      3,
      '- image: b\n  pull: Always',
      '  - image: b\n    pull: Always',
    ],
    [
      "one that starts with its line's number",
      'a.js',
      'wait(\n  fn,\n  delay\n);',
      3,
      3,
      '  3 - delay',
      '  3 - delay',
    ],
    [
      'a new recipe',
      'Makefile',
      'SRC = a.c \\\n      b.c',
      1,
      2,
      'SRC = a.c \\\n      b.c\nclean:\n\trm a',
      'SRC = a.c \\\n      b.c\nclean:\n\trm a',
    ],
    [
      'a whole shell block',
      'a.sh',
      'rm $x',
      1,
      1,
      'if [ -n "$x" ]; then\n  rm "$x"\nfi',
      'if [ -n "$x" ]; then\n  rm "$x"\nfi',
    ],
    [
      'a repeat that may be meant',
      'a.py',
      'def f(r):\n    next(r)\n    rows = list(r)',
      3,
      3,
      '    next(r)\n    rows = [*r]',
    ],
    ['a lost comma, beside comments', 'tsconfig.json', '{\n  // c\n  "a": 1,\n  "b": 2\n}', 3, 3, '  "a": 3'],
    ['a shell block with no end', 'a.sh', 'rm $x', 1, 1, 'if [ -n "$x" ]; then\n  rm "$x"'],
    ['a Ruby block with no end', 'a.rb', 'def f(x)\n  run(x)\nend', 2, 2, '  if x\n    run(x)'],
    ['a TOML string with no end', 'a.toml', 'name = "a"', 1, 1, 'name = "b'],
  ])
    it(`is ${right ? 'offered rightly' : 'withheld'}: ${what}`, async () => {
      const offer = await offered(file, start, end, given, text);
      assert.equal(offer.withheld ? undefined : offer, right);
    });
});

describe('a fix for the line marked »', () => {
  const js = (line, head = 'function f(a)') => `${head} {\n  const n = 1;\n»  ${line}\n  return n;\n}`;
  const py = (line, head = 'def') => `${head} f(a):\n»    ${line}\n    done()`;
  const GUARDED = js('if (a.ok) return «send(a.id, a.name)»;');
  const SUM = py('return «a.price + a.discount»');
  const SAVE = js('save(a);');
  const DOCKER = 'FROM node\nRUN apt-get update && \\\n»    apt-get install curl && \\\n    rm -rf /tmp/a';
  const SHELL = '»rm -rf $DIR/build\necho done';
  const XML = '<a>\n»  <b>1</b>\n</a>';
  const CSS = 'a {\n»  color: red;\n  margin: 0;\n}';
  const SQL = 'SELECT id\nFROM users\n»WHERE active = 0;\nSELECT 1;';
  const GO = 'package a\nfunc f() {\n\tn := 1\n»\tpay(n)\n}';
  const method = (head) => `class A {\n  ${head} F() {\n    int n = 1;\n»    Pay(n);\n  }\n}`;
  const [AS_GIVEN, NONE] = [Symbol('as given'), undefined];

  // The finding quotes what stands in «», or else the whole line.
  for (const [file, marked, given, right] of [
    // A part of the line
    ['a.js', GUARDED, 'send(a.id, a.title)', '  if (a.ok) return send(a.id, a.title);'],
    ['a.js', GUARDED, '  send(a.id, a.title);', NONE],
    ['a.js', GUARDED, 'send(a.id, a.ok)', NONE],
    ['a.js', GUARDED, '`send(a.id, a.title)`', NONE],
    ['a.js', js('log(«"paid"»);'), '`paid`', NONE],
    ['a.js', GUARDED, '  if (a.ok) return send(a.id, a.title);', AS_GIVEN],
    ['a.js', js('«if (a > n)» return 0;'), 'if (a >= n)', '  if (a >= n) return 0;'],
    ['a.js', js('var b = «eval(a)»;'), '  const b = JSON.parse(a);', AS_GIVEN],
    ['a.js', js('return 2 * «a.size»;'), 'a.size + 1', NONE],
    ['a.js', js('if (a.ok) return send(a.id, a.name);'), 'send(a.id, a.title)', NONE],
    ['a.js', js('return save(a);'), '  save(a);', AS_GIVEN],
    ['a.py', SUM, 'a.price - a.discount', '    return a.price - a.discount'],
    ['a.py', SUM, '    raise NotImplementedError', AS_GIVEN],
    ['a.py', py('«save(a)»  # keep it safe'), '    save(a, True)', AS_GIVEN],
    ['a.py', py('get(a, «verify=False»)'), '    get(a)', AS_GIVEN],
    // What ties it to the next line
    ['Dockerfile', DOCKER, '    apt-get install -y curl', NONE],
    ['Dockerfile', DOCKER, '    apt-get install -y curl \\', NONE],
    ['Dockerfile', DOCKER, '    apt-get install -y curl && \\ ', NONE],
    ['Dockerfile', DOCKER, '    apt-get install -y\n      curl && \\', NONE],
    ['Dockerfile', DOCKER, '    apt-get install -y \\\n      curl && \\', AS_GIVEN],
    ['a.sh', 'docker run \\\n»  -p 80:80 \\\n  app', '  -p 8080:80', NONE],
    ['a.sh', 'docker run \\\n»  -p 80:80\n  app', '  -p 80:80 \\', AS_GIVEN],
    ['a.sh', SHELL, 'rm -rf "$DIR/build" \\', NONE],
    ['a.py', 'A = [\n»    "a",\n    "b",\n]', '    "c"', NONE],
    ['a.py', 'A = [\n    "a",\n»    "b",\n]', '    "c"', AS_GIVEN],
    ['a.py', py('a = 1,'), '    a = 1', AS_GIVEN],
    ['a.sql', SQL, 'WHERE active = 1', NONE],
    ['a.sql', SQL, "WHERE active = 1; -- it's on", AS_GIVEN],
    ['a.css', CSS, '  color: blue', NONE],
    ['a.css', CSS, '  color: blue\n  top: 0;', NONE],
    ['a.css', CSS, '  color: blue; /* brand */', AS_GIVEN],
    // Left open, with no grammar to tell
    ['a.sh', SHELL, 'rm -rf "$DIR/build', NONE],
    ['a.sh', SHELL, "rm -rf -- '/build", NONE],
    ['a.sh', SHELL, `rm -rf -- "$DIR"/* # it's safe`, AS_GIVEN],
    ['a.kt', 'fun f() {\n»    println("a")\n}', '    println("b)', NONE],
    ['a.kt', 'fun f() {\n»    println("a")\n}', '    /* why\n    println("b")', NONE],
    ['a.kt', 'fun f() {\n»    println("a")\n}', `    /* it's so */\n    println('"')`, AS_GIVEN],
    ['a.tf', 'a {\n»  acl = "public"\n}', '  acl = "private', NONE],
    ['a.xml', XML, '  <b>2', NONE],
    ['a.xml', XML, '  <b c="1"', NONE],
    ['a.xml', XML, `  <b c="1">it's 2" wide</b><d />`, AS_GIVEN],
    ['a.html', XML, '  <b>2</b>\n</a>\n</a>', NONE],
    ['a.html', XML, '  <b>2</b><br>', AS_GIVEN],
    ['a.vue', `<template>\n${XML}\n</template>`, '  <b>2', NONE],
    // Not code
    ['a.js', SAVE, '`save(a, true);`', '  save(a, true);'],
    ['a.sh', SHELL, '`rm -rf "${DIR}/build"`', NONE],
    ['a.js', 'log(\n»  "a" + b\n);', '  `a${b}`', AS_GIVEN],
    ['a.js', SAVE, 'null', NONE],
    ['a.py', py('save(a)'), 'N/A', NONE],
    ['a.rs', 'fn f() -> Option<u8> {\n»    Some(0)\n}', '    None', AS_GIVEN],
    ['a.yml', 'spec:\n»  replicas: 0', 'Set replicas to 3', NONE],
    ['a.sql', 'SELECT id\n»FROM users', 'Use another table.', NONE],
    ['a.sh', SHELL, '(remove this line)', NONE],
    ['a.html', '<p>\n»  Hello\n</p>', '  Welcome to the shop.', AS_GIVEN],
    ['a.java', method('void'), '    String to = name(n);', AS_GIVEN],
    ['a.js', SAVE, '  // guard it\\n  if (a) save(a);', NONE],
    ['a.sh', SHELL, 'cd "$DIR"\\nrm -rf build', NONE],
    ['a.js', SAVE, '  save(a.split(/\\r?\\n/), "\\n", `\\n`);', AS_GIVEN],
    ['a.sh', SHELL, 'cd "$DIR" &amp;&amp; rm -rf build', NONE],
    // Refused by the compiler, though not by the grammar
    ['a.js', SAVE, '  await save(a);', NONE],
    ['a.js', js('save(a);', 'async function f(a)'), '  await save(a);', AS_GIVEN],
    ['a.js', js('save(a);', 'async function f(a)'), '  a.map((b) => await save(b));', NONE],
    ['a.js', '»save(a);', 'await save(a);', AS_GIVEN],
    ['a.js', SAVE, '  import fs from "fs";\n  save(fs, a);', NONE],
    ['a.ts', 'namespace A {\n»  const b = 1;\n}', '  export const b = 1;', AS_GIVEN],
    ['a.js', SAVE, '  const n = 2;\n  save(a);', NONE],
    ['a.ts', SAVE, '  const { b: a } = load();\n  save(a);', NONE],
    ['a.js', SAVE, '  if (a) {\n    const n = 2;\n    save(a, n);\n  }', AS_GIVEN],
    ['a.js', SAVE, '  if (!a) continue;\n  save(a);', NONE],
    ['a.js', SAVE, '  for (const b of a) if (!save(b)) break;', AS_GIVEN],
    ['a.js', js('await save(a);'), '  await save(a) a;', NONE],
    ['a.py', py('save(a)'), '    await save(a)', NONE],
    ['a.py', py('save(a)', 'async def'), '    await save(a)', AS_GIVEN],
    ['a.rs', 'fn f() {\n»    pay();\n}', '    pay().await;', NONE],
    ['a.rs', 'fn f() {\n»    pay();\n}', '    spawn(async { pay().await });', AS_GIVEN],
    ['a.rs', 'pub async fn f() {\n»    pay();\n}', '    pay().await;', AS_GIVEN],
    ['a.cs', method('void'), '    await Pay(n);', NONE],
    ['a.cs', method('public async Task'), '    await Pay(n);', AS_GIVEN],
    ['a.cs', method('void'), '    var n = Pay(2);', NONE],
    ['a.java', method('void'), '    int n = Pay(2);', NONE],
    ['a.go', GO, '\tn := pay(2)', NONE],
    ['a.go', GO, '\tn, err := pay(2)', AS_GIVEN],
  ]) {
    const lines = marked.replace(/[«»]/g, '').split('\n');
    const start = marked.split('\n').findIndex((line) => line.startsWith('»')) + 1;
    const line = lines[start - 1];
    it(`is ${right ? 'offered' : 'withheld'} in ${file}: ${line.trim()} → ${JSON.stringify(given)}`, async () => {
      const excerpt = /«(.*)»/.exec(marked)?.[1] ?? line.trim();
      const fit = await fitted(given, siteAt({ file, start, end: start }, lines), line, excerpt);
      assert.equal(fit.rows?.join('\n'), right === AS_GIVEN ? given : right, fit.withheld);
    });
  }
});
