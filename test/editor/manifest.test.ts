import assert from 'node:assert/strict';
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

  it('let no repository choose where the key or the reports go, or which program runs', () => {
    for (const name of ['baseUrl', 'outputDir', 'browserPath']) assert.equal(setting(name).scope, 'machine');
  });
});
