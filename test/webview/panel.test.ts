import assert from 'node:assert/strict';
import { auditSchema } from '../../src/report/audit';
import { loadFinding } from '../../src/report/audit-finding';
import { needs } from '../support/needs';
import { richAudit, sampleAudit, sampleFinding } from '../support/sample-audit';
import { PanelPage, report } from './panel-page';

describe('the report panel', () => {
  needs('browser');

  let panel: PanelPage;
  before(async () => (panel = await PanelPage.launch()));
  afterEach(() => assert.deepEqual(panel.takeErrors(), []));
  after(() => panel?.close());

  const texts = (selector: string) => panel.page.locator(selector).allTextContents();
  const button = (name: string) => panel.page.getByRole('button', { name, exact: true });
  const press = (name: string) => button(name).first().press('Enter');
  const titles = () => texts('[data-severity] h3 .prose');

  it('draws the whole record, and keeps its id for a reload', async () => {
    await panel.open(report(auditSchema.parse(richAudit())));
    assert.deepEqual(await texts('h1'), ['Needs work']);
    assert.deepEqual(await texts('.counts li'), [
      '1 Block',
      '1 Nit',
      '2 FYI',
      '1 to confirm',
      '1 unverified',
    ]);
    assert.deepEqual(await texts('[data-change=added] code'), [
      'if (amount > order.total - order.refunded) {',
    ]);
    assert.deepEqual(await panel.page.evaluate('kept'), { reportId: richAudit().review_id });
    const folded = [
      'Vague name',
      'No location was given.',
      'The route returns 404 first.',
      'Required for audits.',
      'No test refunds one order twice.',
      'No code was run.',
      'It had already run.',
      '5 sent, 5 answered, 1 disproved',
    ];
    const shown = async () => {
      const page = await panel.page.innerText('main');
      return folded.filter((text) => page.includes(text));
    };
    assert.deepEqual(await shown(), []);
    await panel.unfoldAll();
    assert.deepEqual(await shown(), folded);
  });

  it('opens a long report with the worst five, and leads from each to its code', async () => {
    const findings = Array.from({ length: 20 }, (_, i) =>
      sampleFinding({
        id: `f${i}`,
        title: `Problem${i}`,
        severity: i === 19 ? 'Block' : 'Nit',
        file_line: `src/a.js:${i + 1}`,
      }),
    );
    await panel.open(report(sampleAudit(findings)));
    const shown = await panel.page.locator('.ranking li:visible').allInnerTexts();
    assert.deepEqual(
      shown.map((text) => /Problem(\d+)/.exec(text)[1]),
      ['19', '0', '1', '2', '3'],
    );
    await panel.page.locator('.ranking button').first().click();
    assert.deepEqual((await panel.posted()).at(-1), { type: 'showFinding', findingId: 'f19' });
  });

  it('names an unfinished review apart from a pass and from a fault', async () => {
    await panel.open(report(sampleAudit()));
    assert.deepEqual(await texts('h1'), ['Pass']);
    await panel.send(report(sampleAudit([], { gaps: [{ kind: 'lens', message: 'The model is down.' }] })));
    assert.deepEqual(await texts('h1, .notice li'), ['Incomplete', 'The model is down.']);
    await press('Retry');
    const nits = ['a', 'b', 'c'].map((id) => sampleFinding({ id }));
    await panel.send(report(sampleAudit(nits, { gaps: [{ kind: 'lens', message: 'The model is down.' }] })));
    assert.deepEqual(await texts('h1'), ['Needs work']);
    const gaps = [{ kind: 'no_model' as const, message: 'No model ran.' }];
    await panel.send(report(sampleAudit([sampleFinding({ severity: 'Block' })], { gaps })));
    assert.deepEqual(await texts('h1, .notice li'), ['Needs work', 'No model ran.']);
    await press('Set up a model');
    assert.deepEqual(await panel.posted(), [{ type: 'ready' }, { type: 'retry' }, { type: 'setUpModel' }]);
  });

  it('says when a report is stale or its intent inferred, and offers no unsaved file', async () => {
    await panel.open(report(sampleAudit([], { intent_source: 'inferred' }), { stale: true, saved: false }));
    assert.match(await panel.page.innerText('header'), /Out of date.*inferred from the change/s);
    assert.equal(await button('Open JSON').count(), 0);
  });

  it('claims nothing for a lens that did not answer', async () => {
    const audit = richAudit();
    await panel.open(report(audit));
    assert.equal((await texts('.check h3')).at(-1), 'Produces: nothing beyond the step');
    Object.assign(audit.lens_verdicts.at(-1)!, { overall_verdict: 'FAILED', failure_reason: 'no_model' });
    await panel.send(report(audit));
    assert.equal((await texts('.check h3')).at(-1), 'Produces: not judged');
    assert.deepEqual(await texts('.chip[data-state=NOT-RUN] .muted'), ['no model']);
  });

  it('filters by lens, severity and text', async () => {
    await panel.open(report(richAudit()));
    await panel.page.getByLabel('Lens', { exact: true }).selectOption('security');
    assert.deepEqual(await titles(), ['Repeated refunds can exceed the order total']);
    await press('Clear filters');
    await panel.page.getByLabel('Severity').selectOption('FYI');
    assert.deepEqual(await titles(), ['Vague name', 'Unused import']);
    await panel.page.getByLabel('Filter findings').fill('ORDERS.ts unused');
    assert.deepEqual(await titles(), ['Unused import']);
    assert.deepEqual(await texts('.filter [role=status]'), ['Showing 1 of 4 findings.']);
    await panel.send(report({ ...richAudit(), review_id: 'another' }));
    assert.equal((await titles()).length, 3);
  });

  it('posts ids and indexes, from the keyboard', async () => {
    await panel.open(report(richAudit()));
    const command = 'npm run refund -- --order 1001 --amount 50';
    const [findingId, title] = ['over-refund', 'Repeated refunds can exceed the order total'];
    const messages = {
      'Copy as Markdown': { type: 'copyMarkdown' },
      'Open JSON': { type: 'openJson' },
      'Export SARIF': { type: 'exportSarif' },
      [`Apply fix: ${title}`]: { type: 'applyFix', findingId },
      [`Copy as prompt: ${title}`]: { type: 'copyPrompt', findingId },
      [`Dismiss: ${title}`]: { type: 'dismiss', findingId },
      [`Dismiss for team: ${title}`]: { type: 'dismissForTeam', findingId },
      'Failed: M1': { type: 'markUat', uatId: 'M1', result: 'failed' },
      'src/billing/refund.ts:42-44': { type: 'showFinding', findingId },
      'src/api/orders.ts:77': { type: 'revealEvidence', findingId, list: 'related', index: 0 },
      'src/billing/ledger.ts:12': { type: 'revealEvidence', findingId, list: 'verification', index: 0 },
      'src/billing/refund.ts:51': { type: 'revealDeferral', uatId: 'M1' },
      'src/billing/refund.ts:42': { type: 'revealClause', index: 1 },
      [`Copy: ${command}`]: { type: 'copyCommand', uatId: 'M1', index: 1 },
      [`Type in terminal: ${command}`]: { type: 'typeCommand', uatId: 'M1', index: 1 },
    };
    for (const name of Object.keys(messages)) await press(name);
    assert.deepEqual(await panel.posted(), [{ type: 'ready' }, ...Object.values(messages)]);
  });

  it('marks findings new, persisting and resolved, and shows what the user has done', async () => {
    const resolved = [{ id: 'gone', severity: 'Block' as const, title: 'Typo', file_line: 'a.ts:1' }];
    const comparison = { previous: '', new: ['over-refund'], persisting: ['rounding'], resolved };
    const state = report({ ...richAudit(), comparison }, { fixes: { 'over-refund': 'applied' } });
    state.review.deferrals[0].tick = 'passed';
    await panel.open(state);
    assert.deepEqual(await texts('.tag'), ['New', 'Persisting']);
    assert.match(await panel.page.innerText('header.summary'), /1 new, 1 persisting, 1 resolved/);
    assert.deepEqual(await texts('[aria-label=Resolved] .meta li'), ['Typo', 'Block at a.ts:1']);
    assert.deepEqual(await texts('.outcome, .button.primary'), [' Fix applied']);
    assert.deepEqual(await texts('[aria-pressed=true]'), ['Passed']);
    await press('Passed: M1');
    assert.deepEqual((await panel.posted()).at(-1), { type: 'markUat', uatId: 'M1', result: undefined });
  });

  it('offers no retry for a saved report', async () => {
    const audit = sampleAudit([], { gaps: [{ kind: 'lens', message: 'The model is down.' }] });
    await panel.open(report(audit, { repeatable: false, past: { latest: 'finished' } }));
    assert.deepEqual(await texts('.notice button'), ['Show latest']);
  });

  it('goes from empty to running, and can cancel', async () => {
    await panel.open({ view: 'empty' });
    await press('Review staged changes');
    const lenses = [
      { lensId: 'bugs', state: 'answered' },
      { lensId: 'style', state: 'running' },
    ] as const;
    const progress = {
      label: 'staged changes',
      intent: '',
      files: ['a.ts'],
      lenses: [...lenses],
      findings: [loadFinding(sampleFinding())],
    };
    await panel.send({ view: 'running', repository: 'shop', progress });
    assert.deepEqual(await texts('.lede'), ['Lenses: 1 of 2 done.']);
    assert.deepEqual(await titles(), ['Rounding each line loses cents']);
    await press('Cancel');
    assert.deepEqual(await panel.posted(), [{ type: 'ready' }, { type: 'reviewStaged' }, { type: 'cancel' }]);
  });

  it('lists 2,000 files, the unreviewed first', async () => {
    const audit = sampleAudit();
    audit.coverage.files = Array.from({ length: 2000 }, (_, index) => ({
      path: `f${index}.ts`,
      status: index === 1999 ? 'unreviewed' : 'reviewed',
      reason: '',
    }));
    await panel.open(report(audit));
    await panel.page.locator('summary', { hasText: 'Coverage by file' }).press('Enter');
    await press('Show all 2000 files');
    const paths = await texts('td:first-child');
    assert.deepEqual([paths.length, paths[0]], [2000, 'f1999.ts']);
  });

  it('offers a proof where one can run, first of all for a Block in deep mode', async () => {
    const finding = sampleFinding({ severity: 'Block' });
    const offers = async (mode, changes) => {
      await panel.open(report(sampleAudit([finding], { mode }), changes));
      return button(`Prove with a test: ${finding.title}`).evaluateAll((all) =>
        all.map((one) => one.className),
      );
    };
    assert.deepEqual(await offers('deep', { provable: true }), ['button primary']);
    assert.deepEqual(await offers('standard', { provable: true }), ['button toolbar']);
    assert.deepEqual(await offers('deep', { provable: false }), []);
  });

  it('does not scroll when it moves the focus of a button that has gone', async () => {
    const findings = Array.from({ length: 20 }, (_, i) =>
      sampleFinding({ id: `f${i}`, title: `Problem${i}`, severity: 'Block' }),
    );
    await panel.open(report(sampleAudit(findings), { provable: true }));
    const before = await button('Prove with a test: Problem0').evaluate((one) => {
      one.focus();
      globalThis.scrollTo(0, 1e6);
      one.replaceWith(one.cloneNode(true));
      return globalThis.scrollY;
    });
    await panel.page.locator('[data-finding=f0]:focus').waitFor();
    assert.ok(before > 0);
    assert.equal(await panel.page.evaluate('scrollY'), before);
  });

  it('keeps hostile text as text in every free field, and fits it in 320 pixels', async () => {
    const hostile = `<img src=x onerror=alert(1)>[a](b)\u202e\u001b${'w'.repeat(120)}`;
    const audit = richAudit();
    const run = () => ({ outcome: 'passed', exit_code: 0, output: '' });
    Object.assign(audit.lens_verdicts.flatMap(({ findings }) => findings)[0], {
      observed: [{ source: 'console', index: 0, excerpt: '' }],
      proof: {
        result: 'not_reproduced',
        explanation: '',
        test_path: '',
        test_content: '',
        command: '',
        change: run(),
        base: run(),
      },
    });
    audit.runtime = {
      server_log: '',
      console: [{ level: 'error', text: '', location: '' }],
      network: [{ method: '', url: '', status: null, error: '' }],
      screenshots: [{ label: '', file: '', url: '', text: '' }],
    };
    const poison = (node: Record<string, unknown>) => {
      for (const [key, value] of Object.entries(node)) {
        if (value && typeof value === 'object') poison(value as Record<string, unknown>);
        if (typeof value !== 'string') continue;
        node[key] = value + hostile;
        if (!auditSchema.safeParse(audit).success) node[key] = value;
      }
    };
    poison(audit);
    await panel.page.setViewportSize({ width: 320, height: 600 });
    await panel.open(report(audit, { repository: hostile }));
    await panel.unfoldAll();
    const page = (await texts('main')).join();
    assert(page.includes('<img src=x onerror=alert(1)>[a](b)\\u202e\\u001b'));
    for (const text of ['Not reproduced', 'This screenshot is missing']) assert(page.includes(text), text);
    assert(!page.includes('\u202e') && !page.includes('\u001b'));
    assert.equal(await panel.page.locator('img, a, [style]').count(), 0);
    assert.equal(await panel.page.evaluate('document.documentElement.scrollWidth'), 320);
  });
});
