import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const tokenOf = (letter) => `ghp_${letter}7Lm2Zp9Rt4Vb8Nc1Kd6Hs3Jf5Gw0YaEuIoP`;
const CONFLICT = ['<'.repeat(7) + ' HEAD', 'a()', '='.repeat(7), 'b()', '>'.repeat(7) + ' side', ''].join(
  '\n',
);

async function blocksIn(before, after) {
  const { open, verdict } = await reviewed(stagedChange(before, after), null);
  assert.equal(verdict.complete, false);
  return open
    .filter(({ severity }) => severity === 'Block')
    .map(({ file_line }) => file_line)
    .sort();
}

describe('local checks, with no model', () => {
  it('block an added secret, and not a moved, removed, made-up or test one', async () => {
    const before = { 'from.js': `use('${tokenOf('m')}');\nuse('${tokenOf('r')}');\n` };
    const blocks = await blocksIn(before, {
      'a.js': `\nuse('${tokenOf('a')}');\n`,
      '.env': 'PORT=80\nDB_PASSWORD=tr0ub4dor\n',
      'from.js': 'nothing();\n',
      'to.js': `moved('${tokenOf('m')}');\n`,
      '.env.example': 'DB_PASSWORD=changeme\n',
      'sample.js': `use('ghp_${'x'.repeat(36)}');\nconst password = process.env.PASSWORD;\n`,
      'test/a.js': `use('${tokenOf('t')}');\n`,
    });
    assert.deepEqual(blocks, ['.env:2', 'a.js:2']);
  });

  it('block an added conflict, and not a quoted or old one, or an underline', async () => {
    const blocks = await blocksIn(
      { 'old.py': CONFLICT },
      {
        'a.py': `# A stray \` in a comment\n${CONFLICT}`,
        'crlf.js': CONFLICT.replaceAll('\n', '\r\n'),
        'old.py': `${CONFLICT}c()\n`,
        'guide.md': `Heading\n=======\n\`\`\`\n${CONFLICT}\`\`\`\n`,
        'text.py': `SAMPLE = """\n${CONFLICT}"""\n`,
        'text.js': `const sample = \`\n${CONFLICT}\`;\n`,
        'test/fixtures/a.txt': CONFLICT,
      },
    );
    assert.deepEqual(blocks, ['a.py:2', 'crlf.js:1']);
  });
});
