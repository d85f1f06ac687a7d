import assert from 'node:assert/strict';
import manifest from '../../package.json';
import { assertKeeps, pinned } from './pinned';

describe("0.1.0's manifest", () => {
  const { name, publisher, bin, commands, views, tools, settings } = pinned('manifest.json');
  const { contributes } = manifest;

  it('keeps the names of the extension and its program', () => {
    assertKeeps(manifest, { name, publisher, bin });
  });

  it('keeps every command and view', () => {
    const now = {
      commands: contributes.commands.map(({ command }) => command),
      views: Object.values(contributes.views).flatMap((list) => list.map(({ id }) => id)),
    };
    assertKeeps(now, { commands, views });
  });

  it('keeps the language model tool and its inputs, and requires none', () => {
    const now = Object.fromEntries(contributes.languageModelTools.map((tool) => [tool.name, tool]));
    assertKeeps(now, tools);
    for (const tool of Object.keys(tools)) assert.deepEqual(now[tool].inputSchema.required ?? [], []);
  });

  it('keeps every setting, with its type, default, choices and scope', () => {
    const now = Object.assign({}, ...[contributes.configuration].flat().map(({ properties }) => properties));
    assertKeeps(now, settings);
    for (const key of Object.keys(settings)) assert.deepEqual(now[key].default, settings[key].default, key);
  });
});
