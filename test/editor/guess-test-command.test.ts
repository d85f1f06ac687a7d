import assert from 'node:assert/strict';
import { guessTestCommand } from '../../src/editor/running/guess-test-command';
import { Repository } from '../support/repository';

describe('The guess at a test command', () => {
  const jest = { 'package.json': '{"devDependencies":{"jest":"1"},"scripts":{"test":"echo planted"}}' };
  for (const [name, files, file, command] of [
    ["names the project's runner, never its script", jest, 'a.ts', 'npx jest {file}'],
    ["follows the finding's language", { ...jest, 'go.mod': 'module a' }, 'a.go', 'go test ./{dir}'],
    ['is empty with no known runner', { 'a.c': '' }, 'a.c', ''],
  ])
    it(name, async () =>
      assert.equal(await guessTestCommand(new Repository().write(files).root, file), command),
    );
});
