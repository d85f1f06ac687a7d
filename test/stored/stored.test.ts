import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { memoryIn } from '../../src/forge/memory';
import { auditOf } from '../../src/report/audit-codec';
import { readReview } from '../../src/report/store';
import { atLine, cartChange, reviewed } from '../support/review';

// Files as a release stored them. Never edit them: add a folder for each new format version.
const stored = (name) => join(__dirname, 'v1', name);
const textOf = (name) => readFileSync(stored(name), 'utf8');

describe('what format version 1 stored', () => {
  it('opens whole, for an audit file', async () => {
    assert.deepEqual(auditOf(await readReview(stored('audit.json'))), JSON.parse(textOf('audit.json')));
  });

  it("opens whole, for a pull request's summary", () => {
    const body = textOf('summary.md');
    const written = JSON.parse(gunzipSync(Buffer.from(body.split(' ')[2], 'base64')));
    assert.deepEqual(
      [memoryIn({ body }, 1), written.entries.length, written.dismissals.length],
      [written, 2, 1],
    );
  });

  it('still applies, for a config and a dismissal, and a finding keeps its id', async () => {
    const repository = cartChange({
      '.review/config.json': textOf('config.json'),
      '.review/dismissed.json': textOf('dismissed.json'),
    });
    const { audit, all } = await reviewed(repository, {
      'lens:bugs': { findings: [atLine(6, { category: 'logic' })] },
    });
    assert.deepEqual([audit.mode, audit.nit_threshold, audit.model_tiers_used.bugs], ['quick', 2, 'opus']);
    assert.deepEqual(
      all.map(({ id, status }) => [id, status]),
      [[JSON.parse(textOf('dismissed.json')).dismissals[0].id, 'dismissed']],
    );
  });
});
