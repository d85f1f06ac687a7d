import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { anthropicModel } from '../../src/model/providers/anthropic';
import { reviewAndFix } from '../../src/review';
import { writeFixes } from '../../src/runtime/fix/write-fixes';
import { FAKE_KEY, finding, startFakeApi } from '../support/fake-api';
import { runCli, requestIn } from '../support/review';
import { AFTER, fixes, shop, stateOf, WRONG_SIGN } from './shop';

const isLaterRound = ({ material }) => material.includes('Fix these review findings');
const complaint = (excerpt) => ({
  findings: [finding({ file: 'cart.js', start_line: 4, excerpt, title: `About ${excerpt}` })],
});

/** The adversarial lens complains, in later rounds, of the first of these texts that the edits add. */
const objectsTo =
  (...texts) =>
  (request) => {
    const text =
      isLaterRound(request) &&
      texts.find((one) =>
        request.material.split('\n').some((row) => /^ +\d+ \+/.test(row) && row.includes(one)),
      );
    return text ? complaint(text) : {};
  };

async function looped(answers, repository = shop()) {
  const api = await startFakeApi({ 'lens:bugs': { findings: [WRONG_SIGN] }, ...answers });
  const before = stateOf(repository);
  const result = await reviewAndFix(requestIn(repository), {
    model: anthropicModel({ apiKey: FAKE_KEY, baseUrl: api.url }),
    signal: new AbortController().signal,
    emit() {},
  }).finally(() => api.close());
  assert.deepEqual(stateOf(repository), before, 'The loop itself edited something.');
  return {
    ...result,
    api,
    ending: [result.rounds, result.stop, result.lastEditsReviewed],
    line: result.fixes[0]?.after.split('\n')[3].trim(),
  };
}

describe('review and fix', () => {
  it('fixes, has the adversarial lens alone read just those edits, and fixes again', async () => {
    const { ending, line, api, fixed } = await looped({
      fix: [
        fixes(['amount + discount', 'amount - discount']),
        fixes(['amount - discount', 'Math.max(0, amount - discount)']),
      ],
      'lens:adversarial': objectsTo('net = amount - discount'),
    });
    assert.deepEqual(
      [ending, line, fixed.length],
      [[3, 'nothing_left', true], 'const net = Math.max(0, amount - discount);', 2],
    );
    assert.equal(api.asked('lens:performance').length, 1, 'Round one runs the specialists.');
    const later = api.requests.filter(
      (request) => isLaterRound(request) && /^(lens|classify)/.test(request.task),
    );
    assert.deepEqual(
      later.map(({ task, material }) => [task, material.match(/^ +\d+ \+/gm).length]),
      Array(2).fill(['lens:adversarial', 1]),
    );
  });

  it('stops after three rounds, and says that the last edits went unreviewed', async () => {
    const { ending, line } = await looped({
      fix: [fixes(['amount + discount', 'one']), fixes(['one', 'two']), fixes(['two', 'three'])],
      'lens:adversarial': objectsTo('one', 'two'),
    });
    assert.deepEqual([ending, line], [[3, 'round_limit', false], 'const net = three;']);
  });

  it('stops when a fix would undo an earlier one', async () => {
    const { ending, line } = await looped({
      fix: [
        fixes(['+ discount', '- discount']),
        fixes(['amount - discount;', 'amount + discount; // as before']),
      ],
      'lens:adversarial': objectsTo('amount - discount'),
    });
    assert.deepEqual([ending, line], [[2, 'undid_a_fix', true], 'const net = amount - discount;']);
  });

  it('stops on an error, keeping the edits and saying that they went unreviewed', async () => {
    const {
      ending,
      error,
      fixes: made,
    } = await looped({ fix: fixes(['+ discount', '- discount']), 'lens:adversarial': { status: 500 } });
    assert.deepEqual([ending, made.length], [[2, 'error', false], 1]);
    assert.match(error, /adversarial did not finish/);
  });

  for (const [name, answer, reason] of [
    [
      'touches a file that the finding does not cite',
      fixes(['+ discount', '- discount'], ['100', '0', 'pay.js']),
      /edits pay\.js, which the finding does not cite/,
    ],
    ['leaves the repository', fixes(['a', 'b', '../cart.js']), /does not cite/],
    ['would not parse', fixes(['+ discount;', '- (discount;']), /would no longer parse/],
    ['has a placeholder', fixes(['const net = amount + discount;', '// ... as before']), /placeholder/],
    ['writes an elision', fixes(['+ discount', '- "[ELIDED:base64]"']), /left out/],
    ['repeats the next line', fixes(['+ discount;', '- discount;\n  return round(net + fee);']), /repeats/],
    ['is ambiguous', fixes(['discount', 'rebate']), /exactly once/],
  ]) {
    it(`refuses the whole of a fix that ${name}`, async () => {
      const { fixes: made, left } = await looped({ fix: answer });
      assert.deepEqual(made, []);
      assert.match(left[0].reason, reason);
    });
  }

  it('keeps from the fixer what is unverified or needs a decision, whatever it replies', async () => {
    const debatable = finding({
      file: 'cart.js',
      start_line: 5,
      excerpt: 'net + fee',
      title: 'Fees are untaxed',
      actionability: 'needs-discussion',
    });
    const ids = [];
    const {
      fixes: made,
      api,
      left,
    } = await looped({
      'lens:bugs': {
        findings: [
          WRONG_SIGN,
          debatable,
          { ...WRONG_SIGN, title: 'Invented', severity: 'Nit', excerpt: 'invented' },
        ],
      },
      verify: ({ instruction }) =>
        void ids.push(/<candidate id="(\S+)".*\n.*\ntitle: Fees/.exec(instruction)?.[1]),
      fix: () => ({
        text: JSON.stringify({
          edits: [{ finding_id: ids[0], file: 'cart.js', old_text: 'net + fee', new_text: 'net' }],
        }),
      }),
    });
    assert.doesNotMatch(api.asked('fix')[0].instruction, /untaxed|Invented/);
    assert.deepEqual(
      [made, left.map(({ reason }) => reason)],
      [[], ['No fix was made.', 'It needs a decision.']],
    );
  });

  it('writes a fix in the encoding and line ends of the file, or writes nothing', async () => {
    const text = (source) => `// 割引を適用した合計金額を計算します。これは日本語のコメントです。\n${source}`;
    const onDisk = (source) => iconv.encode(text(source).replaceAll('\n', '\r\n'), 'shift_jis');
    const repository = shop().write({ 'cart.js': onDisk(`${AFTER}// unstaged\n`) });
    const fix = {
      path: 'cart.js',
      before: text(AFTER),
      after: text(AFTER.replace('+ discount', '- discount')),
    };
    assert.deepEqual(
      await writeFixes(repository.root, [fix, { path: 'pay.js', before: 'other\n', after: 'text\n' }]),
      ['pay.js'],
    );
    assert.deepEqual(readFileSync(repository.path('cart.js')), onDisk(`${AFTER}// unstaged\n`));
    assert.deepEqual(await writeFixes(repository.root, [fix]), []);
    assert.deepEqual(
      readFileSync(repository.path('cart.js')),
      onDisk(`${AFTER.replace('+ discount', '- discount')}// unstaged\n`),
    );
  });

  it('refuses a fix that breaks the indentation of Python', async () => {
    const repository = shop({}, { 'a.py': 'def f(a):\n    a += 1\n    return a\n' });
    const { fixes: made, left } = await looped(
      {
        'lens:bugs': { findings: [finding({ file: 'a.py', start_line: 2, excerpt: 'a += 1' })] },
        fix: fixes(['a += 1', 'if a:\n    a -= 1', 'a.py']),
      },
      repository,
    );
    assert.deepEqual(made, []);
    assert.match(left[0].reason, /indentation/);
  });

  for (const [name, present, after, expected, encoding = 'utf8'] of [
    ['the end of each line', 'a\r\nb\nc\r\n', 'A\nB\nc\n', 'A\r\nB\nc\r\n'],
    ['the end of the line above an added one', 'a\nb\r\nc\n', 'a\nx\nb\ny\nc\n', 'a\nx\nb\r\ny\r\nc\n'],
    ['the lack of a final line end', 'a\r\nb', 'a\nb\nc\n', 'a\r\nb\r\nc'],
    ['that lack when the last line goes', 'a\r\nb', 'a', 'a'],
    ['a byte order mark', '\ufeffa\nb\r\n', 'A\nb\n', '\ufeffA\nb\r\n'],
    ['UTF-16', '\ufeffa\nb\r\n', 'A\nb\n', '\ufeffA\nb\r\n', 'utf16le'],
    ['the encoding of one word', '// 合計\na\n', '// 合計\n// 税\n', '// 合計\n// 税\n', 'shift_jis'],
  ]) {
    it(`keeps ${name}`, async () => {
      const repository = shop().write({ 'a.txt': iconv.encode(present, encoding) });
      const before = present.replace(/\r|\ufeff/g, '');
      assert.deepEqual(await writeFixes(repository.root, [{ path: 'a.txt', before, after }]), []);
      assert.deepEqual(readFileSync(repository.path('a.txt')), iconv.encode(expected, encoding));
    });
  }

  it('edits the working tree from the command line, and stages nothing', async () => {
    const [repository, api] = [
      shop(),
      await startFakeApi({
        'lens:bugs': { findings: [WRONG_SIGN] },
        fix: fixes(['+ discount', '- discount']),
      }),
    ];
    const { code, stdout } = await runCli(repository.root, ['--fix'], { api });
    await api.close();
    assert.match(
      stdout,
      /Stopped after 2 rounds.*were reviewed.*Fixed \*\*cart\.js:4\*\*.*Nothing is staged/s,
    );
    assert.deepEqual(
      [code, repository.git('status', '--porcelain'), repository.git('show', ':cart.js')],
      [1, 'MM cart.js', AFTER.trim()],
    );
  });
});
