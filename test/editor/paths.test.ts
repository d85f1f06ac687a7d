import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { pathInRepository } from '../../src/editor/paths';
import { Repository } from '../support/repository';

describe('A path that a report names', () => {
  let repository, outside;

  before(() => {
    repository = new Repository().write({ 'src/a.js': '', '..b.js': '' });
    outside = new Repository().write({ 'c.js': '' });
    symlinkSync(outside.root, repository.path('link'), 'junction');
  });

  it('opens inside the repository', () => {
    for (const file of ['src/a.js', '..b.js'])
      assert.equal(pathInRepository(repository.root, file), repository.path(file));
  });

  it("does not open when it is missing, leads outside or is git's own", () => {
    const beyond = outside.path('c.js');
    for (const file of [
      '',
      'gone.js',
      beyond,
      relative(repository.root, beyond),
      'link/c.js',
      '.git/config',
    ]) {
      assert.equal(pathInRepository(repository.root, file), undefined, file);
    }
  });
});
