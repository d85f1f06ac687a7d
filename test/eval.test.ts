import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { FAKE_KEY, startFakeApi, verdict } from './support/fake-api';
import { cleanEnv, scratchFolder } from './support/repository';
import { atLine, cartChange } from './support/review';

const asText = (reply) => ({ text: JSON.stringify(reply) });
const TITLES = ['Sign', 'Tax', 'Shipping', 'Fee'];

const answers = {
  'lens:bugs': [
    { tools: [{ name: 'read_file', input: { path: 'cart.js' } }] },
    {
      findings: [
        atLine(6, { title: 'Sign' }),
        atLine(7, { title: 'Tax' }),
        atLine(8, { title: 'Shipping', severity: 'Nit', excerpt: 'invented' }),
        atLine(10, { title: 'Nonsense' }),
      ],
    },
  ],
  verify: (request) => {
    const titles = request.instruction.match(/(?<=^title: ).*/gm);
    const rejected = { verdict: 'rejected', evidence: [atLine(2)] };
    const { verifications } = verdict(request);
    return {
      verifications: verifications.map((one, i) => ({ ...one, ...(titles[i] === 'Tax' && rejected) })),
    };
  },
  agent: asText({ findings: [{ title: 'Fee', file: 'cart.js', line: 9, rationale: '', severity: 'Nit' }] }),
  judge: ({ instruction }) => {
    const rows = [...instruction.split('<findings')[1].matchAll(/^(\d+)\. \S+: (\w+)\./gm)];
    const problems = rows.map(([, number, name]) => ({
      ...{ name, findings: [Number(number)], reason: 'Judged.' },
      ...(TITLES.includes(name)
        ? { grade: 'serious', defects: [TITLES.indexOf(name) + 1] }
        : { grade: 'false', defects: [] }),
    }));
    return asText({ problems });
  },
};

describe('npm run eval', () => {
  let api, evaluate;
  before(async () => {
    const repository = cartChange().commit();
    const [base, head] = ['HEAD^', 'HEAD'].map((name) => repository.git('rev-parse', name));
    const change = { id: 'cart', repo: basename(repository.root), base, head, intent: 'Discounts' };
    const [cases, out] = [join(scratchFolder(), 'cases.jsonl'), scratchFolder()];
    api = await startFakeApi(answers);
    const script = ['--require', require.resolve('tsx/cjs'), join(__dirname, '../scripts/eval/main.ts')];
    const env = cleanEnv({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url, EVAL_QUIET_MS: '50' });
    evaluate = async (rows, ...args) => {
      writeFileSync(cases, rows.map((row) => `${JSON.stringify({ ...change, ...row })}\n`).join(''));
      const options = ['--cases', cases, '--clones', dirname(repository.root), '--out', out];
      return (await promisify(execFile)(process.execPath, [...script, ...options, ...args], { env })).stdout;
    };
  });
  after(() => api.close());

  it('scores reviewers by one blind judge, and says where each label was lost', async function () {
    this.timeout(120_000);
    const cases = [
      { defects: TITLES.map((what, i) => ({ file: 'cart.js', start: 6 + i, end: 6 + i, what })) },
    ];
    await evaluate(cases, 'run', 'ours');
    await evaluate(cases, 'run', 'agent', '--lone-agent');
    const printed = await evaluate(cases, 'judge', 'ours', 'agent');

    assert.match(printed, /Distinct real problems shown \| 1 \| 1 \|/);
    assert.match(printed, /Real problems raised, shown or not \| 3 \| 1 \|/);
    assert.match(printed, /Blocks that are serious \| 1 of 2 /);
    const asked = api.requests.filter(({ kind }) => kind !== 'judge' && kind !== 'agent').length;
    assert.match(printed, new RegExp(`Requests per change \\| ${asked}.0 \\| 1.0 \\|`));
    assert.deepEqual(printed.match(/(?<=- ours, cart: ).*/g), [
      'rejected. Tax',
      'unverified. Shipping',
      'never raised. Fee',
    ]);
    assert.doesNotMatch(api.asked('judge')[0].instruction, /ours|agent|Block|Nit/);
    assert.ok(
      api.requests.every(({ kind, instruction }) => kind === 'judge' || !instruction.includes('Fee')),
    );
  });

  it('gives labelled claims to the verifier alone', async () => {
    const claim = (line, text, label) => ({
      id: text,
      file: 'cart.js',
      start: line,
      end: line,
      claim: text,
      label,
    });
    const printed = await evaluate(
      [claim(6, 'Sign', 'right'), claim(7, 'Tax', 'right'), claim(10, 'Nonsense', 'wrong')],
      'claims',
    );
    assert.match(printed, /Wrong claims left as a Block: 1 of 1/);
    assert.match(printed, /Right claims shown: 1 of 2/);
  });
});
