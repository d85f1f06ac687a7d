import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

/**
 * Reviews all the files as one change. Each is `[expected, after, before]`, where `expected` is '' for no hit, or the
 * strength and the first name in the title, as in 'proof rate'. Returns the findings by path.
 */
export async function check(pattern, files) {
  const entries = Object.entries(files);
  const side = (index) =>
    Object.fromEntries(
      entries.filter(([, file]) => file[index]).map(([path, file]) => [path, `${file[index]}\n`]),
    );
  const { all } = await reviewed(stagedChange(side(2), side(1)), null);
  const found = all
    .filter(({ anti_pattern }) => anti_pattern === pattern)
    .map((one) => [one.file_line.split(':')[0], one]);
  assert.deepEqual(
    found
      .map(
        ([path, { status, title }]) =>
          `${path} ${status === 'open' ? 'proof' : 'lead'} ${title.split('`')[1]}`,
      )
      .sort(),
    entries
      .filter(([, [expected]]) => expected)
      .map(([path, [expected]]) => `${path} ${expected}`)
      .sort(),
  );
  return Object.fromEntries(found);
}
