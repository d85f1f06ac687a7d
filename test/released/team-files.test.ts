import assert from 'node:assert/strict';
import Ajv from 'ajv';
import configSchema from '../../media/schemas/config.schema.json';
import { stagedChange } from '../support/repository';
import { assertKeeps } from './pinned';
import { auditOf, findingAt } from './scripted';

// Each file uses every key that 0.1.0 knew.

const CONFIG = {
  $schema: './config.schema.json',
  exclude: ['vendor', '*.pb.go'],
  mode: 'quick',
  nitThreshold: 4,
  lenses: { correctness: false, performance: true, security: 'opus' },
  budgets: {
    lenses: 9,
    findingsPerLens: 1,
    singleVerifiers: 5,
    findingsShown: 5,
    requestsInFlight: 1,
    replyTokens: 9000,
    partitionTokens: 50000,
    contextTokens: 10000,
    costUsd: 4,
    tokens: 2000000,
  },
  overrides: [
    {
      paths: ['billing'],
      exclude: ['*.draft.js'],
      mode: 'standard',
      lenses: { bugs: 'opus' },
      nitThreshold: 1,
    },
  ],
};

const LENS = `---
id: money
authority: Whether amounts of money stay exact.
coverage_claim: No rounding or currency mistake was found.
tier: opus
kind: specialist
triggers:
  paths: ['billing/**']
  content: ['\\bamount\\b']
  signals: [stored-format]
  soft_signals: [public-contract]
gate: source
pattern_areas: [payments]
max_severity: Nit
order: 120
---

Amounts here are whole cents.
`;

const PATTERN = `---
id: float-money
area: payments
owner: money
languages: [javascript]
---

An amount is multiplied by a fraction and never rounded.
`;

const FEE = 'export const fee = (amount) => amount * 0.029;\nexport const tax = (amount) => amount * 0.2;\n';
const sentIn = (requests) => JSON.stringify(requests.map(({ body }) => body));

describe("a team's files from 0.1.0", () => {
  const config = {
    '.review/config.json': `// Comments and trailing commas are allowed.\n${JSON.stringify(CONFIG).replace(/}$/, ',}')}\n`,
  };

  it('has a config that fits the shipped schema', () => {
    const ajv = new Ajv({ strict: false });
    assert.ok(ajv.validate(configSchema, CONFIG), ajv.errorsText());
  });

  it('applies the config', async () => {
    const files = { 'fee.js': FEE, 'vendor/lib.js': 'export const fromVendor = 1;\n' };
    const findings = ['Fee has fractions', 'Tax rate is fixed'].map((title, index) =>
      findingAt(files, 'fee.js', index + 1, { title, severity: 'FYI' }),
    );
    const { audit, api } = await auditOf(stagedChange(config, files), { 'lens:bugs': { findings } });
    assertKeeps(audit, {
      mode: 'quick',
      nit_threshold: 4,
      model_tiers_used: { security: 'opus', bugs: 'sonnet' },
      coverage: {
        files: [{ path: 'vendor/lib.js', status: 'excluded' }],
        lenses: [
          { lens_id: 'correctness', ran: false },
          { lens_id: 'performance', ran: true },
        ],
      },
    });
    assert.doesNotMatch(sentIn(api.requests), /fromVendor/);
    assert.equal(audit.lens_verdicts[1].findings.length, 1, 'findingsPerLens');
    assert.equal(api.asked('lens:bugs')[0].body.max_tokens, 9000, 'replyTokens');
  });

  it("applies the config's override to its paths", async () => {
    const { audit } = await auditOf(
      stagedChange(config, { 'billing/fee.js': FEE, 'billing/new.draft.js': FEE }),
    );
    assertKeeps(audit, {
      mode: 'standard',
      nit_threshold: 1,
      model_tiers_used: { bugs: 'opus' },
      coverage: { files: [{ path: 'billing/new.draft.js', status: 'excluded' }] },
    });
  });

  it('runs its lens with its pattern, and its own text for a shipped lens', async () => {
    const files = { 'billing/fee.js': FEE };
    const rules = {
      '.review/lenses/money.md': LENS,
      '.review/lenses/style.md': '---\nid: style\n---\n\nNames here are whole words.\n',
      '.review/patterns/float-money.md': PATTERN,
    };
    const raised = findingAt(files, 'billing/fee.js', 1, {
      title: 'Fee has fractions',
      anti_pattern: 'float-money',
    });
    const { audit, api } = await auditOf(stagedChange(rules, files), {
      'lens:money': { findings: [raised] },
    });
    assertKeeps(audit.lens_verdicts, [
      { lens_id: 'style', model_tier: 'haiku' },
      {
        lens_id: 'money',
        model_tier: 'opus',
        authority: 'Whether amounts of money stay exact.',
        coverage_claim: 'No rounding or currency mistake was found.',
        findings: [{ severity: 'Nit', anti_pattern: 'float-money', status: 'open' }],
      },
    ]);
    assert.match(sentIn(api.asked('lens:money')), /Amounts here are whole cents/);
    assert.match(sentIn(api.asked('lens:money')), /multiplied by a fraction and never rounded/);
    assert.match(sentIn(api.asked('lens:style')), /Names here are whole words/);
  });
});
