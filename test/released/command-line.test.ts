import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeApi } from '../support/fake-api';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { runCli } from '../support/review';
import { assertKeeps, pinned } from './pinned';
import { auditOf, cite, findingAt, runScripted } from './scripted';

const FILES = { 'cart.js': 'export const total = (amount, discount) => amount + discount;\n' };
const PLAN = '### Step 1: Totals\n- **Done when:** totals take a discount\n- **Files:** `cart.js`\n';
const change = () => stagedChange({ 'plan.md': PLAN }, FILES);
const raising = (severity) => ({ 'lens:bugs': { findings: [findingAt(FILES, 'cart.js', 1, { severity })] } });

describe("0.1.0's flags", () => {
  const flags = pinned('flags.json');

  it('are all in the help, and --version prints one', async () => {
    const [help, version] = await Promise.all(
      ['--help', '-V'].map((flag) => runCli(scratchFolder(), [flag])),
    );
    assertKeeps(help.stdout.match(/--[a-z-]+/g), Object.keys(flags));
    assert.match(version.stdout, /^\d+\.\d+\.\d+/);
    assert.deepEqual([help.code, version.code], [0, 0]);
  });

  it('take each of their choices, and those for running the app', async () => {
    const empty = new Repository().commit({ 'exercise.mjs': 'export default async () => {};\n' });
    const api = await startFakeApi();
    const app = [
      '--url',
      api.url,
      '--start-cmd',
      'node server.js',
      '--start-timeout',
      '5',
      '--force-runtime',
    ];
    app.push('--browser', process.execPath, '--exercise', 'exercise.mjs');
    const choices = Object.entries(flags).filter(([, values]) => values.length > 0);
    try {
      for (const round of [0, 1, 2]) {
        const args = choices.flatMap(([flag, values]) => [flag, values[round % values.length]]);
        const { code, stderr } = await runCli(empty.root, args.includes('code') ? args : [...args, ...app], {
          api,
        });
        assert.equal(code, 0, `${args.join(' ')}: ${stderr}`);
      }
    } finally {
      await api.close();
    }
  });

  it('take effect on a review', async () => {
    const [output, local] = [scratchFolder(), await startFakeApi()];
    const { audit, api } = await auditOf(
      change(),
      {
        'lens:plan-conformance': {
          plan_clauses: [{ clause: 'totals take a discount', met: true, file: 'cart.js', line: 1 }],
        },
      },
      [
        ['--prompt', 'Add totals', '--plan-step', 'plan.md:1', '--specialists', '--thorough', '--lint'],
        ['--model-override', 'bugs=opus', '--model-override', 'test-quality=haiku'],
        ['--model-id', 'opus=claude-opus-5-5', '--nit-threshold', '7', '--max-cost', '20'],
        ['--local-style-url', local.url, '--local-style-model', 'small', '--output-dir', output],
      ].flat(),
    ).finally(local.close);
    assertKeeps(audit, {
      intent: 'Add totals',
      plan_step: 'plan.md:1',
      nit_threshold: 7,
      invocation: { model_overrides: { bugs: 'opus', 'test-quality': 'haiku' } },
      lens_verdicts: [{ lens_id: 'adversarial' }, { lens_id: 'maintainability' }],
    });
    assert.equal(api.asked('lens:bugs')[0].body.model, 'claude-opus-5-5');
    assert.equal(local.asked('lens:style')[0].body.model, 'small');
    for (const name of [`${audit.timestamp}.json`, `${audit.timestamp}.md`, 'lint-findings.json'])
      assert.ok(existsSync(join(output, name)), name);
  });

  it('make no request for --dry-run', async () => {
    const { code, stdout, api } = await runScripted(change(), {}, ['--dry-run', '--format', 'json']);
    const forecast = JSON.parse(stdout);
    assertKeeps(forecast, {
      files: [{ path: 'cart.js', status: 'reviewed' }],
      lenses: [{ lens_id: 'bugs', model_tier: 'sonnet', run: true }],
    });
    assert.deepEqual([code, typeof forecast.estimated_cost_usd, api.requests.length], [0, 'number', 0]);
  });

  it('edit the working tree for --fix', async () => {
    const repository = change();
    const edit = {
      finding_id: 'bf6bd554f0ee',
      file: 'cart.js',
      old_text: '+ discount',
      new_text: '- discount',
    };
    const fix = { text: JSON.stringify({ edits: [edit] }) };
    await runScripted(repository, { ...raising('Block'), fix }, ['--fix']);
    assert.match(repository.git('diff'), /^\+.*amount - discount;$/m);
  });

  // test/stored runs --prior-sidecar, --prove and --test-cmd on files that 0.1.0 wrote.
});

describe("0.1.0's scopes", () => {
  const text = (name) => ({ [`${name}.js`]: `export const ${name} = 1;\n` });

  // As [--diff, the audit file's mode, changed files]. since-last needs an earlier review, so it is in test/stored.
  const SCOPES = [
    ['staged', 'staged', 'staged'],
    ['working', 'working', 'edited untracked'],
    ['uncommitted', 'uncommitted', 'edited staged untracked'],
    ['branch', 'branch', 'first second'],
    ['branch:main', 'branch', 'first second'],
    ['main..topic', 'range', 'first onMain second'],
    ['main...topic', 'range', 'first second'],
    ['HEAD~1..', 'range', 'second'],
    ['commit:HEAD~1', 'commit', 'first'],
    ['patch:.git/change.patch', 'patch', 'edited'],
    ['-', 'patch', 'edited'],
    ['files:edited.js,unchanged.js', 'files', 'edited unchanged'],
  ];

  it('each review the same files', async () => {
    const repository = new Repository().commit({ ...text('unchanged'), ...text('edited') });
    repository.git('branch', 'topic');
    repository.commit(text('onMain')).git('checkout', '-q', 'topic');
    repository.commit(text('first')).commit(text('second')).stage(text('staged'));
    repository.write({ 'edited.js': 'export const edited = 2;\n', ...text('untracked') });
    const patch = `${repository.git('diff')}\n`;
    repository.write({ '.git/change.patch': patch });

    const runs = SCOPES.map(async ([scope]) => {
      const args = ['--provider', 'none', '--output-dir', scratchFolder(), '--diff', scope];
      const { audit } = await auditOf(repository, {}, args, { input: scope === '-' ? patch : '' });
      return [scope, audit.scope.mode, audit.scope.changed_files.toSorted().join(' ').replaceAll('.js', '')];
    });
    assert.deepEqual(await Promise.all(runs), SCOPES);
  });
});

describe("0.1.0's exit codes", () => {
  const deferrals = [
    {
      reason: 'Only a real terminal shows the total',
      needs_verification: 'Pay on one.',
      recommended_commands: [],
      ...cite(FILES, 'cart.js', 1),
    },
  ];

  for (const [outcome, answers, args, codes] of [
    ['a pass', {}, [], { verdict: 0, block: 0, never: 0 }],
    ['a deferral', { 'lens:bugs': { deferrals } }, [], { verdict: 0 }],
    ['a Block', raising('Block'), [], { verdict: 1, block: 1, never: 0 }],
    ['too many Nits', raising('Nit'), ['--nit-threshold', '1'], { default: 1, block: 0 }],
    ['an incomplete review', {}, ['--provider', 'none'], { verdict: 3, block: 0, never: 0 }],
    [
      'a Block in an incomplete review',
      { ...raising('Block'), 'lens:style': { status: 529 } },
      [],
      { verdict: 1 },
    ],
    ['bad input', {}, ['--diff', 'commit:nowhere'], { verdict: 2, block: 2, never: 2 }],
    ['an unknown flag', {}, ['--no-such-flag'], { default: 2 }],
    ['an unknown lens', {}, ['--model-override', 'nobody=opus'], { default: 2 }],
    ['an empty change', {}, ['--diff', 'working'], { default: 0 }],
  ]) {
    it(`for ${outcome}`, async () => {
      const runs = Object.keys(codes).map(async (gate) => {
        const gateFlag = gate === 'default' ? [] : ['--fail-on', gate];
        return [gate, (await runScripted(change(), answers, [...args, ...gateFlag])).code];
      });
      assert.deepEqual(Object.fromEntries(await Promise.all(runs)), codes);
    });
  }
});
