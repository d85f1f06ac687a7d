import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { freePort } from '../../support/free-port';
import { cleanEnv, scratchFolder } from '../../support/repository';

const PASSWORD = 'only-for-this-test-1';
const REPO = '/repos/team/shop';

const configOf = (home, port) => `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on loopback. `team` owns a repository, to which `bot` and `writer` may write, and `reader` may not. */
export async function startGitea() {
  const [home, port] = [scratchFolder(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(join(home, 'app.ini'), configOf(home, port));
  const [config, options] = [['-c', join(home, 'app.ini')], { cwd: home, env: cleanEnv({ HOME: home }) }];
  const account = (name) => ({ username: name, password: PASSWORD, email: `${name}@example.com` });
  const flags = Object.entries(account('team')).map(([name, value]) => `--${name}=${value}`);
  for (const args of [['migrate'], ['admin', 'user', 'create', '--admin', ...flags]])
    execFileSync('gitea', [...config, ...args], { ...options, stdio: 'pipe' });
  const child = spawn('gitea', [...config, 'web'], { ...options, stdio: 'ignore', detached: true });
  const close = () =>
    child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGKILL');
  process.prependOnceListener('exit', close);

  async function call(user, method, path, body) {
    const headers = {
      authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`,
      'content-type': 'application/json',
    };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }
  const get = (path) => call('team', 'GET', path);

  await eventually(() => get('/user'), 60_000);
  await call('team', 'POST', '/user/repos', { name: 'shop' });
  for (const [user, permission] of Object.entries({ bot: 'write', writer: 'write', reader: 'read' })) {
    await call('team', 'POST', '/admin/users', { ...account(user), must_change_password: false });
    await call('team', 'PUT', `${REPO}/collaborators/${user}`, { permission });
  }
  const scopes = ['write:repository', 'write:issue', 'read:user'];
  const { sha1: token } = await call('bot', 'POST', '/users/bot/tokens', { name: 'review', scopes });

  let pull;
  return {
    url,
    remote: `http://team:${PASSWORD}@127.0.0.1:${port}/team/shop.git`,
    faults: [],
    close,
    /** Gitea takes in a push in the background. */
    pushed: (head) =>
      eventually(async () => {
        const request = { title: 'Apply the discount', head: 'feature', base: 'main' };
        pull ??= await call('team', 'POST', `${REPO}/pulls`, request);
        assert.equal((await get(`${REPO}/git/refs/pull/1/head`))[0].object.sha, head);
      }, 60_000),
    env: () => ({
      GITEA_API_URL: `${url}/api/v1`,
      GITEA_REPOSITORY: 'team/shop',
      GITEA_TOKEN: token,
      GITHUB_REF: 'refs/pull/1/head',
    }),
    async comments() {
      const comments = await get(`${REPO}/issues/1/comments`);
      for (
        let page = 1, reviews;
        (reviews = await get(`${REPO}/pulls/1/reviews?page=${page}`)).length > 0;
        page++
      )
        for (const { id } of reviews) comments.push(...(await get(`${REPO}/pulls/1/reviews/${id}/comments`)));
      return comments
        .filter(({ user }) => user.login === 'bot')
        .map((one) => ({ ...one, line: one.position }));
    },
    // A reply is a comment on the same line.
    say: (user, body, { path, line, commit_id }) =>
      call(user, 'POST', `${REPO}/pulls/1/reviews`, {
        event: 'COMMENT',
        commit_id,
        comments: [{ body, path, new_position: line }],
      }),
  };
}
