import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'review-deep-test-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));

/** A new empty folder that is removed when the process ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratch, 'f-'));
}

/** The environment for a child process: no real key, endpoint, proxy or git state reaches it. */
export function cleanEnv(extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(ANTHROPIC_|OPENAI_|AWS_|GOOGLE_|GCLOUD_|CLOUD|REVIEW_DEEP_|GIT_|GH_|GITHUB_|GITEA_|FORGEJO_|GITLAB_|CI_|PRE_COMMIT|(HTTPS?|ALL|NO)_PROXY$)/i.test(
        name,
      ),
  );
  return { ...Object.fromEntries(inherited), XDG_CACHE_HOME: join(scratch, 'cache'), ...extra };
}

/** A real git repository. In a map of files, null deletes. */
export class Repository {
  constructor(root = scratchFolder()) {
    this.root = root;
    // Copying git's sample hooks, and deleting them again, is a good part of a small test.
    this.git('init', '-q', '-b', 'main', '--template=');
    for (const folder of ['hooks', 'info']) mkdirSync(this.path(`.git/${folder}`), { recursive: true });
  }

  git(...args) {
    const settings = [
      'user.name=Test',
      'user.email=test@example.com',
      'commit.gpgsign=false',
      'core.autocrlf=false',
      // Else each commit starts a second git.
      'maintenance.auto=false',
    ];
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      env: cleanEnv(),
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  path(file) {
    return join(this.root, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      if (content === null) rmSync(this.path(file));
      else writeFileSync(this.path(file), content);
    }
    return this;
  }

  stage(files = {}) {
    this.write(files).git('add', '-A');
    return this;
  }

  commit(files = {}, message = 'Change') {
    this.stage(files).git('commit', '-q', '--allow-empty', '-m', message);
    return this;
  }
}

/** A repository with `before` committed and `after` staged. */
export function stagedChange(before, after) {
  return new Repository().commit(before).stage(after);
}
