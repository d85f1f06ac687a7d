import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { packagePath } from '../../src/base/locations';
import { readScreenshots } from '../../src/editor/running/screenshots';
import { Repository } from '../support/repository';

describe('The screenshots that an audit file names', () => {
  it('are shown only if they are PNG files inside its folder', async () => {
    const png = readFileSync(packagePath('media', 'icon.png'));
    const folder = new Repository().write({
      'audits/run/1.png': png,
      'audits/text.png': 'text',
      'outside.png': png,
    });
    const files = ['run/1.png', 'text.png', 'gone.png', '../outside.png', folder.path('outside.png')];
    const audit = { runtime: { screenshots: files.map((file) => ({ file })) } };
    assert.deepEqual(await readScreenshots(audit, folder.path('audits/audit.json')), [
      `data:image/png;base64,${png.toString('base64')}`,
      ...Array(4).fill(null),
    ]);
  });
});
