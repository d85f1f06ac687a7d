import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { FAKE_KEY, startFakeApi, verdict } from './support/fake-api';
import { cleanEnv, scratchFolder } from './support/repository';
import { atLine, cartChange } from './support/review';

const asText = (reply) => ({ text: JSON.stringify(reply) });

describe('npm run eval', () => {
  it('scores three systems by a blind judge, and says where each defect was lost', async () => {
    const repository = cartChange({ 'far.txt': 'far away\n' }).commit();
    const [base, head] = ['HEAD^', 'HEAD'].map((name) => repository.git('rev-parse', name));
    const defect = (line, what, more) => ({ file: 'cart.js', start: line, end: line, what, ...more });
    const defects = [
      defect(6, 'Sign'),
      defect(7, 'Tax'),
      defect(8, 'Shipping'),
      defect(9, 'Fee'),
      defect(10, 'Far', { evidence: { file: 'far.txt', start: 1, end: 1 } }),
    ];
    const [cases, out] = [join(scratchFolder(), 'cases.jsonl'), scratchFolder()];
    writeFileSync(
      cases,
      `${JSON.stringify({ id: 'cart', repo: basename(repository.root), base, head, intent: 'Discounts', defects })}\n`,
    );

    const api = await startFakeApi({
      'lens:bugs': {
        findings: [
          atLine(6, { title: 'Sign' }),
          atLine(7, { title: 'Tax' }),
          atLine(8, { title: 'Shipping', severity: 'Nit', excerpt: 'invented' }),
          atLine(10, { title: 'Nonsense' }),
        ],
      },
      verify: (request) =>
        verdict(
          request,
          request.instruction.includes('title: Tax') ? { verdict: 'rejected', evidence: [atLine(2)] } : {},
        ),
      baseline: asText({ findings: [] }),
      judge: ({ instruction }) => {
        const rows = [...instruction.split('<findings')[1].matchAll(/^(\d+)\. \S+: (\w+)\./gm)];
        const judgementOf = ([, number, title]) => {
          const matched = defects.flatMap(({ what }, i) => (what === title ? [i + 1] : []));
          return {
            finding: Number(number),
            reason: 'Judged.',
            defects: matched,
            names_broken_place: false,
            real: matched.length > 0,
          };
        };
        return asText({ judgements: rows.map(judgementOf) });
      },
    });
    const script = ['--require', require.resolve('tsx/cjs'), join(__dirname, '../scripts/eval/main.ts')];
    const env = cleanEnv({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url });
    const args = ['--cases', cases, '--clones', dirname(repository.root), '--out', out];
    const { stdout } = await promisify(execFile)(process.execPath, [...script, ...args], { env }).finally(
      () => api.close(),
    );

    assert.match(stdout, /Defects in the diff found \| 1 of 4 \(25%\) \| 0 of 4 \(0%\) \| 0 of 4/);
    assert.match(stdout, /Blocks that are real \| 1 of 2 /);
    assert.deepEqual(stdout.match(/(?<=- review-deep, cart: ).*/g), [
      'rejected. Tax',
      'gated. Shipping',
      'never raised. Fee',
      'never in context. Far',
    ]);
    assert.doesNotMatch(api.asked('judge')[0].instruction, /review-deep|Block/);
    assert.ok(
      api.requests.every(
        ({ kind, instruction }) => kind === 'judge' || !instruction.includes('known-defects'),
      ),
    );
  });
});
