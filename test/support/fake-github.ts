import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from './repository';

export const GITHUB_REMOTE = 'https://github.com/example/shop.git';

const TOO_LARGE = {
  message: 'Sorry, the diff exceeded the maximum number of files (300).',
  errors: [{ resource: 'PullRequest', field: 'diff', code: 'too_large' }],
};

const TOO_SLOW = { message: 'Server Error: Sorry, this diff is taking too long to generate.' };

/**
 * As much of GitHub's API as a review uses. With `env`, the real `gh` sends every request to
 * this server's socket. `pulls` maps a number to `{ title, body, headRefOid, baseRefName, diff }`. One
 * with `onHold` is never answered: that function is given the response. One with `tooLarge` has no diff, as
 * over 300 files, nor has one with `tooSlow`, and `baseSha` is where it began.
 */
export async function startFakeGitHub(pulls = {}) {
  const folder = scratchFolder();
  const socket = join(folder, 'api.sock');
  writeFileSync(join(folder, 'config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  const requests = [];

  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ url: request.url, authorization: request.headers.authorization });
    if (request.url !== '/graphql') {
      const pull = pulls[/\/pulls\/(\d+)/.exec(request.url)?.[1]];
      const json = { 'content-type': 'application/json' };
      if (pull && !request.headers.accept?.includes('diff'))
        return response.writeHead(200, json).end(JSON.stringify({ base: { sha: pull.baseSha } }));
      if (pull?.tooSlow) return response.writeHead(422, json).end(JSON.stringify(TOO_SLOW));
      if (pull?.tooLarge) return response.writeHead(406, json).end(JSON.stringify(TOO_LARGE));
      return response.writeHead(pull ? 200 : 404).end(pull?.diff);
    }
    const number = JSON.parse(body).variables?.pr_number;
    if (pulls[number]?.onHold) return pulls[number].onHold(response);
    const message = `Could not resolve to a PullRequest with the number of ${number}.`;
    const answer = pulls[number]
      ? { data: { repository: { pullRequest: { ...pulls[number], diff: undefined, number } } } }
      : { errors: [{ type: 'NOT_FOUND', path: ['repository', 'pullRequest'], message }] };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await new Promise((resolve) => server.listen(socket, resolve));
  return {
    pulls,
    requests,
    env: {
      GH_CONFIG_DIR: folder,
      GH_TOKEN: 'dummy-token',
      GH_HOST: 'github.com',
      GH_REPO: '',
      GH_NO_UPDATE_NOTIFIER: '1',
      GH_TELEMETRY: 'false',
      XDG_STATE_HOME: folder,
    },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
