import assert from 'node:assert/strict';
import fc from 'fast-check';
import { headerNames } from '../../src/change/headers';
import { mapToPresent, surroundingsOf } from '../../src/change/mapping';
import { fixStateOf, Follower, followerOf } from '../../src/editor/in-code/follower';

const { LIFE_RUNS = 24, LIFE_SEED = 1 } = process.env;
const RUNS = { seed: Number(LIFE_SEED), numRuns: 50 * Number(LIFE_RUNS) };

const at = (start, end = start) => ({ file: 'a.js', start, end });
const fn = (name, ...body) => [`function ${name} {`, ...body.map((line) => `  ${line}`), '}'];
const END = 'return res.json();';
const [USER, CART] = [fn('user()', 'const res = get(1);', END), fn('cart()', 'const res = get(2);', END)];
/** Line 7 is the one that is followed. */
const TEXT = [...USER, ...CART];
const NOTES = ['// 1', '// 2', '// 3', '// 4'];

describe('mapping a reviewed line to the present text', () => {
  const rows = [
    ['four lines on top', [...NOTES, ...TEXT], 'same', 11],
    ['the functions swapped', [...CART, ...USER], 'same', 3],
    ['its twin deleted', CART, 'same', 3],
    [
      'a copy of its function above it',
      [...USER, ...fn('copy()', 'const res = get(2);', END), ...CART],
      'same',
      11,
    ],
    ['a copy of its function below it', [...TEXT, ...fn('copy()', 'const res = get(2);', END)], 'same', 7],
    ['its function renamed', TEXT.with(4, 'function basket() {'), 'same', 7],
    ['its function given a parameter', [...NOTES, ...TEXT.with(4, 'function cart(id) {')], 'same', 11],
    [
      'a block around it',
      [...USER, ...fn('cart()', 'try {', '  const res = get(2);', `  ${END}`, '} finally {}')],
      'same',
      8,
    ],
    ['CRLF and tabs', TEXT.map((line) => `${line.replace('  ', '\t')}\r`), 'same', 7],
    ['an edit on it', TEXT.with(6, '  return res.text();'), 'changed', 7],
    ['it deleted', TEXT.toSpliced(6, 1), 'removed'],
    ['its function deleted', USER, 'removed'],
    ['an empty file', [], 'removed'],
    ['a twin right beside it', TEXT.toSpliced(6, 0, `  ${END}`), 'lost'],
  ];
  for (const [name, present, lines, start] of rows)
    it(`with ${name}: ${lines}`, () => {
      const mapped = mapToPresent({ place: at(7), text: TEXT }, present);
      assert.deepEqual([mapped.lines, start && mapped.place.start], [lines, start]);
    });

  it('does not take it for removed when it is edited and its function moves', () => {
    const long = fn('long()', 'a();', 'b();', 'c();', 'd();');
    const present = [...long, ...CART.with(2, '  return res.text();')];
    assert.notEqual(mapToPresent({ place: at(3), text: [...CART, ...long] }, present).lines, 'removed');
  });

  it('sees through a redaction, to the same line only', () => {
    const text = ['a();', "key = '[REDACTED:token]';", 'b();'];
    const mapped = (line) => mapToPresent({ place: at(2), text }, ['// 1', 'a();', line, 'b();']);
    assert.deepEqual(mapped("key = 'abc';"), { lines: 'same', place: at(3) });
    assert.equal(mapped('key = env.KEY;').lines, 'changed');
  });

  it('without the reviewed text, tells twins apart by what is around them, or not at all', () => {
    const quote = { place: at(7), code: END, surroundings: surroundingsOf(TEXT, 7) };
    assert.deepEqual(mapToPresent(quote, [...NOTES, ...TEXT]), { lines: 'same', place: at(11) });
    assert.equal(mapToPresent({ place: at(7), code: END }, TEXT).lines, 'lost');
    assert.equal(mapToPresent({ ...quote, headers: headerNames(TEXT, 7) }, USER).lines, 'lost');
  });

  it('never takes a line of another function for it', () => {
    const body = fc.uniqueArray(fc.constantFrom('a();', 'b();', 'c();', END), { minLength: 1 });
    const edit = fc.tuple(
      fc.constantFrom('add', 'copy', 'move', 'delete', 'note', 'sign'),
      fc.nat(),
      fc.nat(),
    );
    let found = 0;
    const property = (bodies, edits, n) => {
      const make = (name, lines) => fn(`${name}()`, ...lines).map((text) => ({ text }));
      let functions = bodies.map((lines, i) => make(`f${i}`, lines));
      const before = functions.flat();
      const own = functions.flatMap((lines) => lines.slice(1, -1)).at(n % bodies.flat().length);
      edits.forEach(([kind, a, b], i) => {
        const [from, to] = [a % functions.length, b % functions.length];
        const one = functions[from];
        functions = {
          add: () => functions.toSpliced(to, 0, make(`g${i}`, [`only${i}();`, END])),
          copy: () =>
            functions.toSpliced(
              to,
              0,
              make(
                `g${i}`,
                one.slice(1, -1).map(({ text }) => text.trim()),
              ),
            ),
          move: () => functions.toSpliced(from, 1).toSpliced(to, 0, one),
          // A function deleted and a like one written is a rename, for all that a text can show.
          delete: () =>
            functions.length > 1 && !edits.some(([other]) => ['add', 'copy'].includes(other))
              ? functions.toSpliced(from, 1)
              : functions,
          note: () =>
            functions.with(from, one.toSpliced(1 + (b % (one.length - 1)), 0, { text: `  log(${i});` })),
          sign: () => functions.with(from, one.with(0, { text: one[0].text.replace('(', `(p${i}, `) })),
        }[kind]();
      });
      const after = functions.flat();
      const [text, present] = [before, after].map((lines) => lines.map((line) => line.text));
      const { lines, place } = mapToPresent({ place: at(before.indexOf(own) + 1), text }, present);
      const story = `${lines} at ${place.start}\n${text.join('\n')}\n---\n${present.join('\n')}`;
      if (lines === 'same') assert.ok(after[place.start - 1] === own && ++found, story);
      if (lines === 'removed' || lines === 'changed') assert.ok(!after.includes(own), story);
    };
    const bodies = fc.array(body, { minLength: 1, maxLength: 4 });
    fc.assert(fc.property(bodies, fc.array(edit, { maxLength: 4 }), fc.nat(), property), {
      ...RUNS,
      includeErrorInReport: true,
    });
    assert.ok(found > 0.75 * RUNS.numRuns, `only ${found} were found`);
  });
});

describe('following lines through live edits', () => {
  const following = () => {
    const follower = new Follower({ place: at(7), text: TEXT });
    follower.update(TEXT);
    return follower;
  };

  it('tells it from a twin typed right above', () => {
    const follower = following();
    follower.update(TEXT.toSpliced(6, 0, `  ${END}`), [{ start: 7, end: 6, added: 1 }]);
    assert.deepEqual([follower.found, follower.line], [true, 8]);
  });

  it('lets go while it is typed in, and finds it again after an undo', () => {
    const follower = following();
    follower.update(TEXT.with(6, '  return res.jso();'), [{ start: 7, end: 7, added: 0 }]);
    assert.equal(follower.found, false);
    follower.update(TEXT, [{ start: 7, end: 7, added: 0 }]);
    assert.deepEqual([follower.found, follower.line], [true, 7]);
  });

  it('stays on its line through any edit of other lines, and on no other once it is deleted', () => {
    const edit = fc.tuple(fc.nat(), fc.constantFrom(undefined, `  ${END}`, '  log();', ''));
    const property = (edits) => {
      const [follower, lines] = [following(), TEXT.map((text) => ({ text }))];
      const own = lines[6];
      for (const [n, text] of edits) {
        const i = n % lines.length;
        if (text !== undefined) lines.splice(i, 0, { text });
        else if (/^(function|})/.test(lines[i].text)) continue;
        else lines.splice(i, 1);
        const made = text === undefined ? { end: i + 1, added: -1 } : { end: i, added: 1 };
        follower.update(
          lines.map((line) => line.text),
          [{ start: i + 1, ...made }],
        );
        if (lines.includes(own))
          assert.deepEqual([follower.found, follower.line], [true, lines.indexOf(own) + 1]);
        // Typed anew in its own function, it is the same code again.
        else if (follower.found) assert.ok(follower.line > lines.findIndex((line) => line.text === CART[0]));
      }
    };
    fc.assert(fc.property(fc.array(edit, { maxLength: 8 }), property), {
      ...RUNS,
      includeErrorInReport: true,
    });
  });
});

describe('the state of a ready-made fix', () => {
  const GUARD = '  if (!res.ok) throw new Error();';
  const fixes = {
    rewrites: { place: at(7), original: TEXT[6], replacement: '  return res.text();' },
    'adds a line above': { place: at(7), original: TEXT[6], replacement: `${GUARD}\n${TEXT[6]}` },
    'adds a line below': { place: at(6), original: TEXT[5], replacement: `${TEXT[5]}\n${GUARD}` },
    'removes its first line': { place: at(6, 7), original: `${TEXT[5]}\n${TEXT[6]}`, replacement: TEXT[6] },
    'removes its last line': { place: at(6, 7), original: `${TEXT[5]}\n${TEXT[6]}`, replacement: TEXT[5] },
  };
  const stateIn = (edit, lines, text = TEXT) => {
    const follower = followerOf(edit, text);
    follower.update(lines);
    return fixStateOf(edit, follower, lines);
  };

  for (const [name, edit] of Object.entries(fixes)) {
    const { start, end } = edit.place;
    const added = edit.replacement.split('\n');
    const fixed = TEXT.toSpliced(start - 1, end - start + 1, ...added);

    it(`that ${name} is ready, then applied, wherever its function goes`, () => {
      const swapped = (lines) => [...lines.slice(4), ...lines.slice(0, 4)];
      const layouts = [
        (lines) => lines,
        (lines) => [...NOTES, ...lines],
        swapped,
        (lines) => lines.map((line) => `${line}\r`),
      ];
      for (const layout of layouts)
        assert.deepEqual([stateIn(edit, layout(TEXT)), stateIn(edit, layout(fixed))], ['ready', 'applied']);
    });

    it(`that ${name} is applied and undone live`, () => {
      const [follower, grown] = [followerOf(edit, TEXT), fixed.length - TEXT.length];
      follower.update(TEXT);
      follower.update(fixed, [{ start, end, added: grown }]);
      assert.equal(fixStateOf(edit, follower, fixed), 'applied');
      follower.update(TEXT, [{ start, end: end + grown, added: -grown }]);
      assert.equal(fixStateOf(edit, follower, TEXT), 'ready');
    });

    it(`that ${name} has changed when its line is typed in, though its text stands elsewhere`, () => {
      const other = ['function other() {', ...added, '}'];
      const typed = TEXT.with(start - 1, `${TEXT[start - 1]} // soon`);
      assert.equal(stateIn(edit, [...typed, ...other], [...TEXT, ...other]), 'changed');
      assert.equal(stateIn(edit, [...typed, ...other]), 'changed');
      assert.equal(stateIn(edit, USER), 'changed');
    });
  }

  it('is not ready on re-indented lines, nor among twins without the reviewed text', () => {
    assert.equal(stateIn(fixes.rewrites, TEXT.with(6, `    ${END}`)), 'changed');
    assert.equal(stateIn(fixes.rewrites, TEXT, null), 'changed');
  });
});
