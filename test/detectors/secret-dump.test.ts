import { check } from './check-pattern';

const job = (...commands) =>
  `jobs:\n  build:\n    steps:\n${commands.map((one) => `      - run: ${one}`).join('\n')}`;

describe('secret-dump', () => {
  it('flags a printed secret file or variable', () =>
    check('secret-dump', {
      '.github/workflows/a.yml': ['proof .env', job('npm ci && cat .env')],
      '.gitlab-ci.yml': ['proof ~/.ssh/id_rsa', 'build:\n  script:\n    - cat ~/.ssh/id_rsa'],
      '.github/workflows/template.yml': ['lead .env', job('cp .env.example .env', 'cat .env')],
      '.github/workflows/masked.yml': ['lead NPM_TOKEN', job('echo ${{ secrets.NPM_TOKEN }}')],
      'a.sh': ['lead DB_PASSWORD', 'echo "Using $DB_PASSWORD" >&2'],
      Makefile: ['lead .env.production', 'show:\n\t@cat .env.production'],
      'a.ts': ['lead API_KEY', "console.log('key', process.env.API_KEY);"],
      'a.js': ['lead .env', "console.log(readFileSync('.env', 'utf8'));"],
      'a.py': ['lead API_KEY', 'print(os.environ["API_KEY"])'],
      'a.go': ['lead API_KEY', 'fmt.Println(os.Getenv("API_KEY"))'],
      'A.java': ['lead API_KEY', 'System.out.println(System.getenv("API_KEY"));'],
    }));

  it('leaves alone what is loaded, captured, hidden or already there', () =>
    check('secret-dump', {
      '.github/workflows/a.yml': [
        '',
        job(
          'cat .env >> $GITHUB_ENV',
          'cat .env.example cert.pem',
          'echo "Try: cd app && cat .env"',
          'export $(cat .env | xargs)',
          'echo "$NPM_TOKEN" | docker login --password-stdin',
          'echo "::add-mask::$NPM_TOKEN"',
          '|\n          {\n            cat .env\n          } > all',
        ),
      ],
      'a.sh': [
        '',
        `# cat .env\necho 'Set $API_KEY'\necho "\${API_KEY:+set} $TOKEN_FILE"\ncat <<EOF\ncat .env\nEOF`,
      ],
      'old.sh': ['', 'cat .env && make', 'cat .env'],
      'a.ts': ['', 'console.log(Boolean(process.env.API_KEY), !!process.env.API_KEY);'],
      'a.py': ['', 'print(len(os.environ["API_KEY"]))'],
      'a.go': ['', 'fmt.Println(os.Getenv("API_KEY") != "")'],
      'A.java': ['', 'System.out.println(System.getenv("HOME"));'],
    }));
});
