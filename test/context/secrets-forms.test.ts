import assert from 'node:assert/strict';
import { base64, draw, formSamples, leaks } from '../../scripts/eval/secrets-set';
import { Redactor } from '../../src/context/redaction';
import { scanFile } from '../../src/context/secrets/scan';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const redacted = (path, text) => new Redactor().redactFile(path, text);
const sent = async (files) => JSON.stringify((await reviewed(stagedChange({}, files))).api.requests);
const secretsIn = async (files) =>
  (await reviewed(stagedChange({}, files), null)).all
    .filter(({ title }) => /secret is added/.test(title))
    .map(({ file_line, severity }) => `${file_line} ${severity}`)
    .sort();

describe('the forms of a secret', () => {
  for (const sample of formSamples()) {
    it(`hides it and keeps the lines: ${sample.kind}`, async () => {
      for (const text of [sample.text, sample.text.replaceAll('\n', '\r\n')]) {
        const shown = await redacted(sample.path, text);
        assert.ok(!leaks(sample, shown), shown);
        assert.equal(shown.split('\n').length, text.split('\n').length);
      }
    });
  }

  it('sends no password from a connection string, XML or a notebook, nor one that starts with $', async () => {
    const chosen = formSamples().filter(({ kind }) =>
      /^(ADO|XML element|notebook|leading dollar)$/.test(kind),
    );
    const requests = await sent(Object.fromEntries(chosen.map(({ path, text }) => [path, text])));
    assert.match(requests, /Server=db;User Id=app;Password=\[REDACTED:password\];/);
    assert.deepEqual(
      chosen.filter((sample) => leaks(sample, requests)),
      [],
    );
  });

  it('hides a secret of the change where it recurs encoded', async () => {
    const secret = draw('k7<l9>&<l6>');
    const text = `use('${base64(secret)}', '${encodeURIComponent(secret)}');\n`;
    const requests = await sent({ '.env': `DB_PASSWORD=${secret}\n`, 'a.js': text });
    assert.match(requests, /use\('\[REDACTED:\w+\]=*', '\[REDACTED:\w+\]'\)/);
  });

  it('hides every line of a wrapped, encoded private key', async () => {
    const key = base64(`-----BEGIN${' '}PRIVATE KEY-----\n${draw('<b64>\n<b64>\n<b64>')}\n`);
    const shown = await redacted('a.yml', `tls: |\n${key.replace(/.{1,64}/g, '  $&\n')}port: 1\n`);
    assert.match(shown, /^tls: \|\n(\s*\[REDACTED:private-key\]\n)+port: 1\n$/);
  });

  it('hides a token of megabytes', () => {
    assert.equal(
      new Redactor().redact(`Bearer ${'aB'.repeat(10_000_000)}`),
      'Bearer [REDACTED:authorization]',
    );
  });

  it('hides each of thousands of tokens on one line', async () => {
    const tokens = Array.from({ length: 5000 }, (_, i) => draw('ghp_<a36>', String(i)));
    assert.equal(
      await redacted('a.txt', tokens.join(' ')),
      tokens.map(() => '[REDACTED:github-token]').join(' '),
    );
  });
});

describe('what only looks like a secret', () => {
  it('leaves an identifier alone that is also the value of `token`', async () => {
    const code = "const field = { token: 'oauth2_access_token' };\nuse(body.oauth2_access_token);\n";
    const requests = await sent({ 'a.js': code });
    assert.match(requests, /token: 'oauth2_access_token'/);
    assert.match(requests, /body\.oauth2_access_token/);
  });

  it('hides a password that is spelt like a variable, and not the variable', async () => {
    const requests = await sent({
      'a.js': "const password = 'adminUser2';\nlogin(adminUser2, 'adminUser2');\n",
    });
    assert.match(requests, /login\(adminUser2, '\[REDACTED:password\]'\)/);
  });

  for (const [path, ...lines] of [
    [
      'a.js',
      "const names = { apiKey: 'X-Api-Key-V2', token: 'getOAuth2AccessToken', secret: 'oauth2_client_secret' };",
      "const type = hidden ? 'password' : 'visible';",
      "log('password: ' + masked + ' for ' + user);",
      "const url = base + '?password=' + password + '&user=' + user;",
      "const errors = { password: 'Must be 8 characters long', newPassword: 'Repeat new password' };",
      "const query = { password: '$password', renderPass: 'shadows', cacheKey: 'a81f0c2d9e7b4a6c8d0e1f23' };",
      'this.user=user;this.password=hashed1;',
      "get('http://localhost:3000/users/ann2@example.com', 'https://cdn.example.com:PORT/npm/left-pad@1.3.0');",
    ],
    [
      'a.sh',
      'mysql -u app -p"$DB_PASS" app',
      'deploy --password "$1" --token=$TOKEN',
      'PASSWORD=$(cat file)',
    ],
    ['a.cs', 'Open($"Server={host};Password={password};");', 'Open("Server=db;Password=" + password + ";");'],
    ['a.tf', 'password = random_password.db.result', 'token = var.token_2024_a'],
    ['a.xml', '<password>${env.DB_PASSWORD}</password>', '<string name="password">Password</string>'],
    [
      'a.yml',
      'password: ${{ secrets.DB }}',
      'db_password: !Ref DbLogin',
      'password: *default',
      'token: |',
      '  {{ x }}',
    ],
    ['a.yml', 'kind: Secret', 'type: Opaque', '---', 'kind: ConfigMap', 'data:', '  level: verbose1'],
    ['package.json', '"@inquirer/password": "^4.0.1",', '"registry-auth-token": "5.0.2-beta.10"'],
    [
      'a.md',
      'Give the --password option.',
      'password = getpass()',
      'Fix the token cache in 9fceb02d0ae598e95dc9',
    ],
    [
      'A.java',
      'SecretKey secret = derive("PBKDF2WithHmacSHA256", "AES/GCM/NoPadding", b2a64u);',
      'check(password, "^(?=.*[A-Z])[a-zA-Z0-9]{8,}$", "errors.password.tooShort2");',
      'ask(maxTokens, "claude-3-5-sonnet-20241022", "https://corp.io/a8Kq2Lm9Zx7/token");',
      'String tokenId = parse("9fceb02d0ae598e95dc970b7");',
      'use(token); checkout("9fceb02d0ae598e95dc970b7");',
    ],
    [
      'a.yml',
      'uses: actions/create-github-app-token@9fceb02d0ae598e95dc970b74767f19372d61af8',
      'auth:',
      '  clientId: 9fceb02d0ae598e95dc970b7',
      '  image: corp/token@sha256:9fceb02d0ae598e95dc970b7',
    ],
    ['go.sum', draw('corp.io/auth v0.2.0 h1:<a43>=')],
    ['.env_example', 'PORT=3000'],
    ['secrets/README.txt', 'Put one file here for each.'],
  ]) {
    it(`leaves it alone in ${path}: ${lines[0].slice(0, 24)}`, async () => {
      assert.equal(await redacted(path, lines.join('\n')), lines.join('\n'));
    });
  }

  const googleKey = (seed) => draw('AIza<a35>', seed);

  it("makes a lead of Firebase's web key, and a Block of a Google key beside it", async () => {
    const config = `const config = {\n  apiKey: '${googleKey('a')}',\n  authDomain: 'shop.firebaseapp.com',\n};\n`;
    const found = await secretsIn({ 'a.js': `${config}const geminiKey = '${googleKey('b')}';\n` });
    assert.deepEqual(found, ['a.js:2 Nit', 'a.js:5 Block']);
  });

  it('makes a lead of other public keys, even in an env file', async () => {
    const env = [
      `NEXT_PUBLIC_FIREBASE_API_KEY=${googleKey('a')}`,
      draw('STRIPE_KEY=pk_live_<a24>'),
      draw('SUPABASE_ANON_KEY=eyJ<a20>.eyJ<a20>.<a20>'),
      draw('NEXT_PUBLIC_STRIPE_KEY=sk_live_<a24>'),
    ];
    const found = await secretsIn({
      '.env': `${env.join('\n')}\n`,
      'google-services.json': `{ "current_key": "${googleKey('b')}" }\n`,
      'locales/fi.json': '{ "password": "Salasana" }\n',
    });
    assert.deepEqual(found, [
      '.env:1 Nit',
      '.env:2 Nit',
      '.env:3 Nit',
      '.env:4 Block',
      'google-services.json:1 Nit',
    ]);
  });
});

describe('a secret that looks a little like something else', () => {
  const RANDOM = ['Zk8Qw3', 'Lm9Rt2Vb7'].join('');
  for (const [path, secret, textOf] of [
    ['a.py', RANDOM, (value) => `# move this to the vault?\npassword = "${value}"`],
    ['a.py', '8x$(k2m!v0q#(z7w@r4t&y1u', (value) => `SECRET_KEY = '${value}'`],
    ['a.py', RANDOM, (value) => `password: Optional[str] = "${value}"`],
    ['a.js', 'Sup3rSecretPassword', (value) => `url = 'postgres://app:${value}@db/x';`],
    ['a.js', RANDOM, (value) => `export const apiKey =\n  '${value}';`],
    ['a.js', 'acme-prod-7731-kqzx-9912', (value) => `apiKey = '${value}';`],
    ['a.sh', 'super_secret_2024_key', (value) => `export JWT_SECRET=${value}`],
    ['a.yml', 'Winter(2024)', (value) => `password: ${value}`],
    ['a.c', RANDOM, (value) => `char password[] = "${value}";`],
    ['a.r', RANDOM, (value) => `password <- "${value}"`],
    ['a.py', RANDOM, (value) => `DB_PASSWORD_PROD_EU = "${value}"`],
    ['a.js', RANDOM, (value) => `const apiKeyStagingUsEast1 = '${value}';`],
    ['a.yml', RANDOM, (value) => `client-secret-old: ${value}`],
    ['a.js', 'Zk8/Qw3Lm9+Rt2', (value) => `connect('postgres://app:${value}@db/x');`],
  ])
    it(`is hidden: ${textOf('…').replace('\n', ' ')}`, async () => {
      assert.ok(!(await new Redactor().redactFile(path, `${textOf(secret)}\n`)).includes(secret));
    });

  // `§` is the secret. Only the forms that leave no doubt are also reported.
  for (const [path, form, isReported = false] of [
    ['a.php', "define( 'DB_PASSWORD', '§' );", true],
    ['a.cs', 'string Password { get; set; } = "§";', true],
    ['a.kt', 'val password: String? = "§"', true],
    ['a.rs', 'const PASSWORD: &\'static str = "§";', true],
    ['a.py', 'PASSWORD: Final = "§"', true],
    ['a.vb', 'Dim password As String = "§"', true],
    ['Makefile', 'DB_PASSWORD ?= §', true],
    ['a.rb', 'ENV.fetch("DB_PASSWORD", "§")', true],
    ['a.sql', "ALTER USER app PASSWORD '§';", true],
    ['a.sh', "sqlcmd -S db -U sa -P '§'", true],
    ['Dockerfile', 'RUN echo "root:§" | chpasswd', true],
    ['Containerfile', 'ENV DB_PASSWORD §', true],
    ['a.yml.j2', 'kind: Secret\ndata:\n  db: §', true],
    ['a.json', '{\n  "kind": "Secret",\n  "data": {\n    "db": "§"\n  }\n}', true],
    ['a.go', 'var jwtSecret = []byte("§")'],
    ['a.py', 'SECRET_KEY = env("SECRET_KEY", default="§")'],
    ['a.py', 'SECRET_KEY = (\n    "§"\n)'],
    ['A.java', 'builder.username("app").password("§").build();'],
    ['a.js', "const DB_PASSWORD_ADMIN = '§';"],
    ['a.properties', 'db.password.test=§'],
    ['a.json', '{"apiKeys": ["§"]}'],
    ['a.json', '{"Jwt": {\n  "Issuer": "app",\n  "Key": "§"\n}}'],
    ['a.yml', 'password: {{ .Values.pw | default "§" }}'],
    ['a.yml', 'password: &db §'],
    ['a.yml', 'DBPassword:\n  Type: String\n  Default: §'],
    ['a.yml', '- name: DB_PASSWORD\n  # prod\n  value: §'],
    ['a.yml', 'command:\n  - --password\n  - §'],
    ['a.xml', '<property name="password">\n<value>§</value>'],
    ['a.xml', '<meta-data android:name="com.x.API_KEY" android:value="§"/>'],
    ['a.gradle', 'buildConfigField "String", "API_KEY", "\\"§\\""'],
    ['a.sh', 'aws configure set aws_secret_access_key §'],
    ['a.sh', 'keytool -list -storepass §'],
    ...['.env-production', '.dev.vars', 'prod.env.bak'].map((path) => [path, 'SALT=§']),
    ...['.vault_pass', 'secrets/db_password.txt'].map((path) => [path, '§']),
  ])
    it(`is hidden in ${path}: ${form.replaceAll('\n', ' ')}`, async () => {
      const text = `${form.replace('§', RANDOM)}\n`;
      assert.ok(!(await redacted(path, text)).includes(RANDOM));
      const grades = (await scanFile(path, text)).map(({ grade }) => grade);
      assert.equal(grades.includes('likely'), isReported);
    });

  it('is hidden in a commit message, where a variable is not', () => {
    const { redact } = new Redactor();
    assert.equal(redact(`Rotate\n\npassword: ${RANDOM}.`), 'Rotate\n\npassword: [REDACTED:password].');
    for (const code of ['password: password1', 'token = utf8ToB64u(raw)']) assert.equal(redact(code), code);
  });
});

describe('a merge conflict among secrets', () => {
  const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> x\n`;
  const edge = (word) => `-----${word} PRIVATE KEY-----\n`;

  it('is found in an env file and inside a key', async () => {
    const files = {
      '.env.development': conflict('A=2', 'A=3'),
      'a.pem': edge('BEGIN') + conflict(draw('<b64>'), draw('<b64>', 'b')) + edge('END'),
    };
    const { all } = await reviewed(stagedChange({}, files), null);
    const found = all.filter(({ title }) => /merge conflict/.test(title)).map(({ file_line }) => file_line);
    assert.deepEqual(found.sort(), ['.env.development:1', 'a.pem:2']);
  });
});
