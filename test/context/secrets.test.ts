import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Redactor } from '../../src/context/redaction';
import { scanFile } from '../../src/context/secrets/scan';
import { finding } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

// Made up, and joined here so that scanners leave this file alone.
const BODY = 'q7Lm2Zp9Rt4Vb8Nc1Kd6Hs3Jf5Gw0YaEuIoP';
const TOKEN = `ghp_${BODY}`;
const marker = (word) => `-----${word} RSA PRIVATE KEY-----`;
const textsIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));

describe('redaction', () => {
  it('keeps secrets out of requests, tool results, events, the cache and reports', async () => {
    const key = [marker('BEGIN'), BODY + BODY, BODY + BODY, marker('END')].join('\n');
    const plan = `### Step 1: Pay\n- Done when: ghp_${[...BODY].reverse().join('')} works\n`;
    const repository = stagedChange(
      {
        'old.js': `use('${TOKEN}');\n`,
        'AGENTS.md': `Use ${TOKEN}\n`,
        '.env.local': 'A=movedvalue\n',
        'plan.md': plan,
      },
      {
        'a.js': `const key = \`${key}\`;\nconst token = '${TOKEN}';\ncharge();\n`,
        '.env': 'NAME=envvalue\n',
        '.env.local': null,
        'local.conf': 'A=movedvalue\n',
      },
    );
    const tools = [
      ...['a.js', 'old.js', '.env', 'local.conf'].map((path) => ({ name: 'read_file', input: { path } })),
      ...['use(', 'value'].map((text) => ({ name: 'search', input: { text } })),
    ];
    const findings = [
      finding({ file: 'a.js', start_line: 6, excerpt: 'charge();', rationale: `See ${TOKEN}` }),
    ];
    const [cacheDir, outputDir] = [scratchFolder(), scratchFolder()];
    const { api, events, open } = await reviewed(
      repository,
      { 'lens:bugs': [{ tools }, { findings }] },
      { cacheDir, outputDir, intent: `Rotate ${TOKEN}`, planStep: 'plan.md:1' },
    );
    assert.ok(textsIn(cacheDir).length > 0);
    const everything = JSON.stringify([api.requests, events, textsIn(cacheDir), textsIn(outputDir)]);
    assert.equal(/.{0,80}(q7Lm2Zp9|PoIuEaY0|envvalue|movedvalue)/.exec(everything)?.[0], undefined);
    assert.match(api.asked('lens:bugs')[1].toolResults[0], /^6 {2}charge\(\);/m);
    assert.ok(open.some(({ file_line }) => file_line === 'a.js:6'));
  });

  for (const [path, text, secret] of [
    ['a.py', 'password = "MyPassword123!"', 'MyPassword123!'],
    ['a.py', 'DB_PASS = "tr0ub4dor"', 'tr0ub4dor'],
    ['a.py', 'password = "this is my Passw0rd!"', 'Passw0rd'],
    ['a.sh', "PASSWORD='$uperSecret'", 'uperSecret'],
    ['a.ini', 'password=$uperSecret', 'uperSecret'],
    ['a.cs', 'Open("Server=db;Pwd=$uperSecret;");', 'uperSecret'],
    ['a.yml', 'kind: Secret\nstringData:\n  app.conf: |\n    login: tr0ub4dor', 'tr0ub4dor'],
    ['a.c', '#define DB_PASSWORD "tr0ub4dor"', 'tr0ub4dor'],
    ['a.yml', "password: 'it''s2good'", 's2good'],
    ['a.yml', 'db:\n  password:\n    tr0ub4dor', 'tr0ub4dor'],
    ['a.yml', '- value: tr0ub4dor\n  name: DB_PASSWORD', 'tr0ub4dor'],
    ['a.js', `secret: '/${BODY}'`, BODY],
    ['a.js', 'connect("postgres://app:tr0ub4dor@db/app")', 'tr0ub4dor'],
    ['a.yml', `api_key: ${BODY}\r\n`, BODY],
    ['.npmrc', `//example.com/:_authToken=${BODY}`, BODY],
    [
      'a.java',
      [marker('BEGIN'), BODY + BODY, marker('END')].map((line) => `s.append("${line}");`).join('\n'),
      BODY,
    ],
    ['a.txt', `${marker('BEGIN')}\n${BODY}${BODY}\n`, BODY],
  ]) {
    it(`hides the secret in ${path}: ${text.slice(0, 12)}`, async () => {
      assert.ok(!(await new Redactor().redactFile(path, text)).includes(secret));
    });
  }

  it('leaves ordinary code alone', async () => {
    const code = `const password = request.body.password;
      const token = await getToken(user1);
      const routes = { resetPassword: '/auth/reset', token: '/api/v2/oauth/token' };
      const schema = { password: 'string', pwd: '/usr/local' };
      input.type = shown ? 'password' : 'hidden';
      headers.Authorization = \`Bearer \${token}\`;
      const url = \`postgres://\${user}:\${password}@host/db\`;
      const commit = '9fceb02d0ae598e95dc970b74767f19372d61af8';
      const body = pem.replace('${marker('BEGIN')}', '').trim().replace('${marker('END')}', '');`;
    assert.equal(await new Redactor().redactFile('a.js', code), code);
  });

  it('hides a token in any text, keeps the lines, and changes nothing the second time', () => {
    const pieces = [
      '\n',
      '\r\n',
      ' ',
      '"',
      'password=',
      'token: ',
      'x1',
      BODY,
      marker('BEGIN'),
      marker('END'),
    ];
    const text = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
    const { redact } = new Redactor();
    const property = fc.property(text, text, (before, after) => {
      const whole = `${before} ${TOKEN} ${after}`;
      assert.ok(!redact(whole).includes(TOKEN));
      assert.equal(redact(whole).split('\n').length, whole.split('\n').length);
      assert.equal(redact(redact(whole)), redact(whole));
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });

  it('finishes on long repetitive text', async () => {
    const units = ['a', ' ', '\n', 'eyJ', '://a', 'xoxb', 'password', 'key>', 'curl ', '\\', '%41', 'YWFh'];
    for (const unit of [...units, marker('BEGIN')]) {
      const text = unit.repeat(200_000 / unit.length);
      assert.deepEqual(await scanFile('a.yml', text), [], unit);
    }
  });
});
