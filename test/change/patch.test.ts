import assert from 'node:assert/strict';
import { createTwoFilesPatch, applyPatch } from 'diff';
import fc from 'fast-check';
import { ReviewError } from '../../src/base/errors';
import { readChange } from '../../src/change/read-change';
import { findRepository } from '../../src/change/repository';
import { readPatch } from '../../src/change/scopes/patch-text';
import { withSnapshot } from '../../src/change/snapshot';
import { scopeOf } from '../../src/cli/scope-argument';
import { Repository } from '../support/repository';
import { atLine, CART, CART_BEFORE, reviewed } from '../support/review';

const BEFORE = { 'cart.js': CART_BEFORE, 'notes.txt': 'nearby\n', '.gitignore': '*.patch\n' };

async function read(repository, content) {
  const scope = await scopeOf('patch:my.patch', repository.write({ 'my.patch': content }).root);
  return withSnapshot(await findRepository(repository.root), scope, async (snapshot) => ({
    ...(await readChange(snapshot, () => false)),
    intent: snapshot.intent.text,
    alone: Boolean(snapshot.limitations?.length),
  }));
}

describe('a patch', () => {
  let author, receiver, diff;
  const git = (...args) => `${author.git(...args)}\n`;
  before(() => {
    author = new Repository().commit(BEFORE).commit({ 'cart.js': CART }, 'Add tax\n\nindex it, and\ndiff it');
    receiver = new Repository().commit(BEFORE);
    diff = git('diff', 'HEAD~1');
  });

  for (const [form, make] of Object.entries({
    'as git writes it': () => diff,
    'with a BOM and CRLF': () => `\ufeff${diff.replaceAll('\n', '\r\n')}`,
    'with CR line ends': () => diff.replaceAll('\n', '\r'),
    'in UTF-16': () => Buffer.from(`\ufeff${diff.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'with trailing spaces': () => diff.replaceAll('\n', '  \n'),
    'with trailing spaces stripped': () => diff.replace(/ +$/gm, '').trimEnd(),
    'with no prefixes': () => git('diff', '--no-prefix', 'HEAD~1'),
    'with no context': () => git('diff', '-U0', 'HEAD~1'),
    'in colour': () => git('diff', '--color', 'HEAD~1'),
    'in a Markdown fence': () => `Try this:\n\`\`\`diff\n${diff}\`\`\`\n- thanks\n`,
    'from plain diff': () => createTwoFilesPatch('old/cart.js', 'new/cart.js', CART_BEFORE, CART),
    'as a mail': () => git('format-patch', '-1', '--stdout'),
  })) {
    it(`is read ${form}`, async () => {
      const { files, alone } = await read(receiver, make());
      assert.deepEqual(
        [alone, files.map(({ path, newLines }) => [path, `${newLines.join('\n')}\n`])],
        [false, [['cart.js', CART]]],
      );
    });
  }

  it('takes its intent from a mail or from git show', async () => {
    assert.equal(
      (await read(receiver, git('format-patch', '-1', '--stdout'))).intent,
      'Add tax\n\nindex it, and\ndiff it',
    );
    assert.match((await read(receiver, git('show'))).intent, /^Add tax\nindex it/);
  });

  it('has the checkout as context where it fits, applied or not, and else stands alone', async () => {
    const scope = { kind: 'patch', name: 'my.patch', text: diff };
    const answers = {
      'lens:bugs': [
        { tools: [{ name: 'read_file', input: { path: 'notes.txt' } }] },
        { findings: [atLine(6)] },
      ],
    };
    const other = new Repository().commit({ ...BEFORE, 'cart.js': 'let other;\n' });
    for (const [repository, fits] of [
      [receiver, true],
      [author, true],
      [other, false],
    ]) {
      const { open, api, audit } = await reviewed(repository, answers, { scope, mode: 'quick' });
      assert.equal(open[0].file_line, 'cart.js:6');
      assert.equal(api.asked('lens:bugs')[1].toolResults[0].includes('nearby'), fits);
      assert.equal(audit.limitations.join().includes('its diff alone'), !fits);
      assert.equal(repository.git('status', '--short'), '');
    }
  });

  it('accounts for additions, deletions, renames, modes and binaries, with or without the checkout', async () => {
    const before = { ...BEFORE, 'old name.js': 'let moved;\n', 'run.sh': 'true\n' };
    const source = new Repository().commit(before);
    source.stage({
      'notes.txt': null,
      'old name.js': null,
      'new name.js': 'let moved;\n',
      'Ávila/a b.py': 'x = 1',
      'é.bin': Buffer.alloc(9),
    });
    source.git('update-index', '--chmod=+x', 'run.sh');
    for (const [repository, alone] of [
      [new Repository().commit(before), false],
      [new Repository(), true],
    ]) {
      const change = await read(repository, `${source.git('diff', '--cached', '--binary')}\n`);
      assert.equal(change.alone, alone);
      assert.deepEqual(
        change.files.map(({ status, path }) => `${status} ${path}`),
        ['deleted notes.txt', 'added Ávila/a b.py'],
      );
      assert.deepEqual(change.leftOut.map(({ path }) => path).sort(), ['new name.js', 'run.sh', 'é.bin']);
    }
  });

  it('keeps the file before a binary one in the output of diff -r', () => {
    const { files, binaries } = readPatch('p', `${diff}Binary files old/x.png and new/x.png differ\n`);
    assert.deepEqual([files.map(({ path }) => path), binaries], [['cart.js'], ['x.png']]);
  });

  it('does not take a removal with no context for one that is applied already', async () => {
    const { files } = await read(
      receiver,
      '--- a/cart.js\n+++ b/cart.js\n@@ -6 +5,0 @@\n-  return subtotal(items);\n',
    );
    assert.deepEqual(files[0].hunks, [{ oldStart: 6, oldCount: 1, newStart: 6, newCount: 0 }]);
  });

  it('names the file, the line and the cause of damage', async () => {
    for (const [content, message] of [
      ['Hello\n', /my\.patch: it holds no diff/],
      [diff.split('\n').slice(0, 10).join('\n'), /my\.patch:10: the hunk from line 5 has fewer/],
      [`${diff}+hidden();\n`, /my\.patch:\d+: the hunk from line 5 has more/],
      [diff.slice(diff.indexOf('@@')), /my\.patch:1: this hunk has no file header/],
      [diff.replace('--git a/cart.js b/', '--cc '), /combined diff/],
      [diff.replaceAll('/cart.js', '/../cart.js'), /not inside a repository/],
      [Buffer.from([0x1f, 0x8b, 0, 0, 0xff]), /it is not text/],
      ['', /Nothing to review/],
    ])
      await assert.rejects(read(receiver, content), message);
    await assert.rejects(scopeOf('patch:nope', receiver.root), /There is no file nope/);
  });

  const tricky = [
    '',
    ' ',
    '-- a/x',
    '++ b/x',
    '@@ -1 +1 @@',
    'diff --git a/x b/x',
    '- ',
    '\\ x',
    'Subject: x',
    'é',
    'a',
    'b',
  ];
  const text = fc
    .tuple(fc.array(fc.constantFrom(...tricky), { maxLength: 20 }), fc.constantFrom('', '\n'))
    .map(([lines, end]) => lines.join('\n') + end);

  it('yields hunks that turn the old text into the new, whatever the lines look like', () => {
    const property = fc.property(
      text,
      text,
      fc.nat(3),
      fc.constantFrom('\n', '\r\n'),
      (before, after, context, end) => {
        fc.pre(before !== after);
        const body = createTwoFilesPatch('a/f', 'b/f', before, after, undefined, undefined, { context });
        const { files, message } = readPatch(
          'p',
          `Subject: [PATCH] Mend\n\n---\n${body}-- \n2.40\n`.replaceAll('\n', end),
        );
        assert.deepEqual([files.length, files[0].path, message], [1, 'f', 'Mend']);
        assert.equal(applyPatch(before, files[0], { autoConvertLineEndings: false }), after);
      },
    );
    fc.assert(property, { seed: 5, numRuns: 500 });
  });

  it('when cut anywhere, is read or refused in words', () => {
    const property = fc.property(fc.nat(diff.length), fc.nat(60), (start, length) => {
      try {
        readPatch('p', diff.slice(0, start) + diff.slice(start + length));
      } catch (error) {
        assert.ok(error instanceof ReviewError && error.code === 'bad_file', error);
      }
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });
});
