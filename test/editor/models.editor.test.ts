import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerTasks } from '../support/agent';
import { FAKE_KEY, mendedBy, startFakeApi, verdict } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { runCli } from '../support/review';
import { useWorkbench } from '../support/workbench';
import { AFTER, BEFORE, WRONG_SIGN } from './cart';

// The steps share one window, and each starts where the last one ended.
describe('Other models and other programs, as the user of a fork that takes no tools', function () {
  this.timeout(180_000);
  let editor, repository, local, restore;
  useWorkbench((workbench) => (editor = workbench));

  before(async () => {
    local = await startFakeApi({}, 'openai');
    repository = stagedChange(BEFORE, AFTER);
    const { extensions } = editor.server;
    const folder = readdirSync(extensions).find((name) => name.startsWith('review-deep'));
    const main = join(extensions, folder, 'dist', 'extension.js');
    const code = readFileSync(main, 'utf8');
    restore = () => writeFileSync(main, code);
    writeFileSync(main, readFileSync(join(__dirname, 'fork.cjs'), 'utf8') + code);
    await editor.open(repository.root);
  });
  after(() => Promise.all([restore?.(), local?.close()]));

  async function chooseServer(key) {
    await editor.choose('OpenAI or a compatible server');
    await editor.answer('Endpoint', `${local.url}/v1`);
    await editor.answer('API key of this endpoint', key);
    await editor.answer('Model', local.model);
  }

  it('offers the providers that fit the editor, and ends a choice with a test', async () => {
    await editor.command('Review Deep: Choose a model');
    await editor.row('Amazon Bedrock').waitFor();
    assert.deepEqual(
      await editor.quickInput
        .locator('.monaco-list-row .label-name:visible')
        .evaluateAll((labels) => labels.map((label) => label.textContent).filter((_, i) => i % 2 === 0)),
      [
        'Anthropic API',
        'Amazon Bedrock',
        'Google Vertex AI',
        'OpenAI or a compatible server',
        'Stand-in',
        'No model',
      ],
    );
    await editor.screenshot('choose-model');
    await chooseServer('wrong-key');
    await editor.told('The API refused the key');
    await editor.screenshot('model-refused');
    assert.doesNotMatch(await editor.page.locator('body').innerText(), /wrong-key/);

    await editor.told('The API refused the key', 'Choose a model');
    await chooseServer(FAKE_KEY);
    await editor.told('The model works');
    await editor.screenshot('model-works');
    assert.deepEqual(
      local.requests.map(({ task }) => task),
      ['doctor', 'doctor'],
    );
  });

  it('changes nothing when a choice is given up, and reviews through the server, saying what it waits for', async () => {
    await editor.command('Review Deep: Choose a model');
    await editor.choose('Amazon Bedrock');
    await editor.answer('AWS region', 'eu-west-1');
    await editor.giveUp('AWS profile');

    let isLimited = true;
    local.answers['lens:bugs'] = () =>
      isLimited ? { status: 429, headers: { 'retry-after': '4' } } : { findings: [WRONG_SIGN] };
    await editor.openFile('cart.js');
    await editor.review();
    await editor.told('waiting 4 s for the rate limit');
    isLimited = false;
    await editor.screenshot('rate-limit');
    await editor.told('No price is known for custom-gpt');
    await editor.status('Review: 1 Block').waitFor();
    await editor.markers('error').waitFor();
    assert.equal(editor.api.requests.length, 0);
  });

  it("shows an agent's review like its own", async () => {
    repository.write({ 'cart.js': AFTER['cart.js'].replace('+ discount', '- discount') });
    const run = () =>
      runCli(repository.root, ['--provider', 'agent', '--diff', 'since-last', '--format', 'json']);
    const fee = {
      ...WRONG_SIGN,
      excerpt: 'amount - discount',
      replacement: '',
    };
    const answers = {
      'lens:bugs': { findings: [{ ...fee, severity: 'Nit', title: 'A discount can exceed the total' }] },
      verify: (request) => ({
        verifications: verdict(request).verifications.map((one, i) =>
          one.severity === 'Block' ? mendedBy('cart.js', '- discount')(request).verifications[i] : one,
        ),
      }),
    };
    for (let result = await run(); result.code === 4; result = await run())
      answerTasks(JSON.parse(result.stdout).tasks, answers);
    await editor.inPanel('A coding agent answered, perhaps not independently').waitFor();
    await editor.markers('warning').waitFor();
    assert.equal(await editor.markers('error').count(), 0);
    assert.equal(await editor.panel.locator('[data-kind=stale]').count(), 0);
    await editor.screenshot('agent-review');
  });

  it('asks before a review with Copilot, with both counts, until told not to', async () => {
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('Review Deep: Choose a model');
    await editor.choose('Stand-in');
    await editor.told('The model works');
    await editor.review();
    await editor.page.getByText(/may take about \d+ requests and [\d,]+ tokens/).waitFor();
    await editor.screenshot('copilot');
    await editor.dialogButton('Always at this size').click();
    await editor.inPanel('Staged changes').waitFor();
    await editor.status('Reviewing').waitFor({ state: 'detached' });
    await editor.review('Review working tree');
    await editor.inPanel('Uncommitted changes').waitFor();
    await editor.status('Reviewing').waitFor({ state: 'detached' });
  });
});
