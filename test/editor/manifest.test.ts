import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json';
import { DEFAULT_BUDGETS, MODES } from '../../src/context/config';
import { DEFAULT_MODEL_IDS } from '../../src/model/tiers';

describe('The settings in the manifest', () => {
  const setting = (name) => manifest.contributes.configuration.properties[`reviewDeep.${name}`];

  it("show the engine's own choices and defaults", () => {
    const { costUsd, ...budgets } = DEFAULT_BUDGETS;
    assert.equal(setting('maxCost').default, costUsd);
    assert.deepEqual(Object.keys(setting('budgets').properties), Object.keys(budgets));
    assert.deepEqual(setting('mode').enum, MODES);
    for (const [tier, id] of Object.entries(DEFAULT_MODEL_IDS))
      assert.equal(setting(`models.${tier}`).default, id);
  });

  it('are each read by the editor code', () => {
    const folder = join(__dirname, '../../src/editor');
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'));
    const source = files.map((file) => readFileSync(join(folder, file), 'utf8')).join('');
    const names = Object.keys(manifest.contributes.configuration.properties).map((key) =>
      key.replace('reviewDeep.', ''),
    );
    const isRead = (name) => source.includes(name.startsWith('models.') ? '`models.${tier}`' : `'${name}'`);
    assert.deepEqual(
      names.filter((name) => !isRead(name)),
      [],
    );
  });

  it('let no repository choose where the key or the reports go, or which program runs', () => {
    for (const name of ['baseUrl', 'outputDir', 'browserPath']) assert.equal(setting(name).scope, 'machine');
  });
});
