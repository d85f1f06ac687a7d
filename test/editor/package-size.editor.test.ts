import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { packagedExtension } from '../support/packaged';

// It is among the editor's tests because they build the package anyway.
describe('The packaged extension', () => {
  it('is smaller than 8 MB', () => assert(statSync(packagedExtension().vsix).size < 8_000_000));
});
