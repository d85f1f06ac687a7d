import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { startFakeApi } from '../../support/fake-api';
import { AFTER, BEFORE, WRONG_SIGN } from '../cart';
import { api, configure, openRepository } from './host';

const textOf = (message) =>
  message.content.map((part) => part.value ?? part.content?.[0].value ?? '').join('');
const json = (reply) => [new vscode.LanguageModelTextPart(`Here it is:\n${JSON.stringify(reply)}\nDone.`)];

describe("The editor's own language models", () => {
  let script, repository;

  beforeEach(async () => {
    script = await vscode.extensions.getExtension('review-deep.test-model').activate();
    await eventually(async () =>
      assert.equal((await vscode.lm.selectChatModels({ vendor: 'scripted' })).length, 1),
    );
    repository = await openRepository(BEFORE, AFTER);
    delete process.env.ANTHROPIC_API_KEY;
    await configure({ provider: 'vscode', languageModel: 'scripted/model' });
  });

  it('review with no key, tools and verifier included', async () => {
    const toolResults = [];
    script.answer = (messages) => {
      const [, candidate_id] = /<candidate id="([^"]+)"/.exec(textOf(messages[0])) ?? [];
      if (candidate_id)
        return json({
          verifications: [{ candidate_id, verdict: 'confirmed', severity: 'Block', evidence_grade: 'B' }],
        });
      if (!textOf(messages[0]).includes('You are the bugs lens')) return json({ findings: [] });
      if (messages.length === 1)
        return [new vscode.LanguageModelToolCallPart('call', 'search', { text: 'discount' })];
      toolResults.push(textOf(messages.at(-1)));
      return json({ findings: [WRONG_SIGN] });
    };
    await repository.click('reviewStaged');
    await repository.expectMarkers('cart.js', [3]);
    assert.match(toolResults[0], /^cart\.js:2: /);
    const [{ usage, aggregated_verdict }] = repository.audits();
    assert.deepEqual(
      [usage.models, usage.cost_usd, aggregated_verdict.complete],
      [['scripted/model'], null, true],
    );
    assert.equal(api.requests.length, 0);
  });

  const named = (name, message = name) => Object.assign(new Error(message), { name });
  const isBugs = (messages) => textOf(messages[0]).includes('You are the bugs lens');
  const text = (value) => [new vscode.LanguageModelTextPart(value)];

  it('are never a pass after a fault, which is named', async () => {
    await configure({ mode: 'quick' });
    for (const [name, fault, reason, tries] of [
      ['the user refuses them', vscode.LanguageModelError.NoPermissions('Refused'), 'auth', 1],
      ['the model is gone', vscode.LanguageModelError.NotFound('Gone'), 'unknown_model', 1],
      ['the allowance is used up', named('ChatQuotaExceeded'), 'budget', 1],
      ['the connection fails', new Error('Reset'), 'network', 2],
      ['a reply is filtered', new Error('Response got filtered.'), 'refused', 1],
      ['a reply is too long', new Error('Response too long.'), 'invalid_reply', 3],
      ['a reply is cut off', '{"findings": [', 'invalid_reply', 3],
      ['a reply is prose', 'Looks good.', 'invalid_reply', 3],
    ]) {
      let asked = 0;
      script.answer = (messages) => {
        if (!isBugs(messages)) return json({ findings: [] });
        asked++;
        return typeof fault === 'string' ? text(fault) : Promise.reject(fault);
      };
      await repository.click('reviewStaged');
      const { lens_verdicts, aggregated_verdict } = repository.audits().at(-1);
      const bugs = lens_verdicts.find(({ lens_id }) => lens_id === 'bugs');
      assert.deepEqual(
        [bugs.failure_reason, aggregated_verdict.complete, asked],
        [reason, false, tries],
        name,
      );
    }
  });

  it('wait out a rate limit', async () => {
    let refusals = 3;
    await configure({ mode: 'quick' });
    script.answer = (messages) =>
      isBugs(messages) && refusals-- > 0 ? Promise.reject(named('ChatRateLimited')) : json({ findings: [] });
    await repository.click('reviewStaged');
    assert.equal(repository.audits()[0].aggregated_verdict.result, 'PASS');
  });

  it('are never sent more than fits, which would cost them the change', async () => {
    const results = [];
    await configure({ mode: 'quick' });
    script.count = (part) => (part.startsWith('cart.js:') ? 500_000 : 1);
    script.answer = (messages) => {
      if (messages.length > 1) results.push(textOf(messages.at(-1)));
      return isBugs(messages) && messages.length === 1
        ? [new vscode.LanguageModelToolCallPart('call', 'search', { text: 'discount' })]
        : json({ findings: [] });
    };
    await repository.click('reviewStaged').finally(() => delete script.count);
    assert.match(results.join('\n'), /^The rest does not fit[^\n]*$/);
    assert.equal(repository.audits()[0].aggregated_verdict.result, 'PASS');
  });
});

describe('Other ways to review', () => {
  it('sends style alone to a local server, without the key', async () => {
    const local = await startFakeApi();
    const repository = await openRepository(BEFORE, AFTER);
    await configure({ 'localStyle.url': local.url });
    await repository.click('reviewStaged');
    await local.close();
    assert.deepEqual(
      local.requests.map(({ task, headers }) => [task, headers.authorization]),
      [['lens:style', 'Bearer no-key']],
    );
  });

  it('reviews the files of a context menu, each in its own repository or worktree', async () => {
    const [first, second] = [
      await openRepository(BEFORE, AFTER),
      await openRepository({ 'a.js': 'run();\n' }, {}),
    ];
    const worktree = await first.openWorktree();
    const selection = [first.uri('cart.js'), second.uri('a.js'), worktree.uri('cart.js')];
    await vscode.commands.executeCommand('reviewDeep.reviewFiles', selection[0], selection);
    const scopes = [first.audits(), second.audits(), worktree.audits()].map(([{ scope }]) => [
      scope.mode,
      scope.branch,
      scope.changed_files,
    ]);
    assert.deepEqual(scopes, [
      ['files', 'main', ['cart.js']],
      ['files', 'main', ['a.js']],
      ['files', 'other', ['cart.js']],
    ]);
  });

  it('lets an agent read the findings, of open repositories only', async () => {
    const repository = await openRepository(BEFORE, AFTER);
    api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
    await repository.click('reviewStaged');
    const invoke = (input) =>
      vscode.lm.invokeTool('reviewDeep_review', { input: { scope: 'last-report', ...input } });
    const { content } = await invoke({ repository: repository.root });
    assert.match(content[0].value, /# review-deep: NEEDS-WORK.*\*\*cart\.js:3\*\* \(bugs\)/s);
    assert.doesNotMatch(content[0].value, /The code has changed/);
    repository.stage({ 'more.js': 'export const more = 1;\n' });
    assert.match((await invoke({ repository: repository.root })).content[0].value, /The code has changed/);
    await assert.rejects(invoke({ repository: __dirname }), /is not valid/);
  });
});
