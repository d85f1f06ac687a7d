import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

/** Each marker is its character and its label, and has a line of text below it. */
const conflict = (size, ...markers) =>
  markers.map((marker, i) => `${marker[0].repeat(size)}${marker.slice(1)}\nside ${i} of it\n`).join('');

async function found(files, before = {}) {
  const { all } = await reviewed(stagedChange(before, files), null);
  return all
    .filter(({ title }) => title.includes('merge conflict'))
    .map(({ severity, file_line }) => `${severity} ${file_line}`)
    .sort();
}

describe('conflict markers', () => {
  it('are a Block at any length, and from any tool', async () => {
    const files = {
      'long.c': conflict(32, '< HEAD', '=', '> side'),
      'short.c': conflict(4, '< HEAD', '=', '> side'),
      'diff3.c': conflict(10, '< ours', '| base', '=', '> theirs'),
      'jj.c': conflict(7, '< Conflict 1 of 1', '% Changes to side #1', '+ Side #2', '> Conflict 1 of 1 ends'),
      'jj-snapshot.c': conflict(11, '< conflict 1 of 1', '+ side #1', '- base', '+ side #2', '> ends'),
      'hg.c': conflict(7, '<', '- base', '+ working copy', '= merge rev', '>'),
      'perforce.c': conflict(4, '> ORIGINAL a.c#1', '= THEIRS a.c#2', '= YOURS a.c', '<'),
      'bare.c': conflict(7, '<', '=', '>'),
      'bare.md': conflict(7, '<', '=', '>'),
    };
    const expected = Object.keys(files).map((path) => `Block ${path}:1`);
    assert.deepEqual(await found(files), expected.sort());
  });

  it('are a Block in a string or a fence too, where one side was there before', async () => {
    const around = { 'a.py': ['q = """', '"""'], 'a.js': ['const tick = /`/;', ''], 'a.md': ['```', '```'] };
    const filesWith = (middle) =>
      Object.fromEntries(Object.entries(around).map(([path, [a, b]]) => [path, `${a}\n${middle}${b}\n`]));
    const conflicted = filesWith(conflict(7, '< HEAD', '=', '> side'));
    const blocksAfter = async (old) =>
      (await found(conflicted, filesWith(old))).filter((one) => one.startsWith('Block'));
    assert.deepEqual(await blocksAfter('side 0 of it\n'), ['Block a.js:2', 'Block a.md:2', 'Block a.py:2']);
    assert.deepEqual(await blocksAfter(''), []);
  });

  it('are told from underlines, quotations and prompts', async () => {
    const files = {
      'under.rst': 'Install\n<<<<<<<\n\nOptions\n=======\n\nDetails\n>>>>>>>\n',
      'over.rst': '<<<<<<<\nInstall\n<<<<<<<\n\nOptions\n=======\n\n>>>>>>>\nDetails\n>>>>>>>\n',
      'guide.md': 'Heading\n=======\n\n>>>>>>>>> a deep quotation\n\n>>> print(1)\n',
      'real.rst': `Title\n~~~~~\n\n${conflict(7, '< HEAD', '=', '> side')}`,
    };
    assert.deepEqual(await found(files), ['Block real.rst:4']);
  });
});
