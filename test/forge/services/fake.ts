import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Repository } from '../../support/repository';

export const TOKEN = 'dummy-forge-token';

/**
 * What the fakes of GitHub and GitLab share: a server, and a real repository with one pull request from `feature`
 * into `main`. `routes` maps "METHOD /path/{name}" to a function that gives `[status, body, headers]`.
 * `check` throws for an exchange that the service's own description rules out. `before` may answer in a route's place.
 */
export async function startFake({ headRef, isKnown, routes, check }) {
  const origin = new Repository();
  origin.git('config', 'receive.denyCurrentBranch', 'ignore');
  const fake = { origin, remote: `file://${origin.root}`, requests: [], faults: [], before: () => undefined };

  async function answer(incoming) {
    const url = new URL(incoming.url, fake.url);
    const sent = await text(incoming);
    for (const [route, handle] of Object.entries(routes(fake))) {
      const pattern = new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
      const match = pattern.exec(`${incoming.method} ${url.pathname}`);
      if (!match) continue;
      const request = { route, url, ...match.groups, body: sent ? JSON.parse(sent) : undefined };
      fake.requests.push(request);
      if (!isKnown(incoming.headers)) return [401, { message: 'Bad credentials' }];
      const forced = await fake.before(request);
      const reply = forced ?? (await handle(request));
      check(request, forced ? [] : reply);
      return reply;
    }
    throw new Error(`No such route: ${incoming.method} ${incoming.url}`);
  }

  const server = createServer(async (incoming, response) => {
    const [status, body, headers] = await answer(incoming).catch((error) => {
      fake.faults.push(error.message);
      return [418, { message: error.message }];
    });
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

  return Object.assign(fake, {
    url: `http://127.0.0.1:${server.address().port}`,
    head: () => origin.git('rev-parse', 'feature'),
    mergeBase: () => origin.git('merge-base', 'main', 'feature'),
    pushed: () => origin.git('update-ref', headRef, 'feature'),
    /** The rows that the pull request's diff shows of a file's new side. An added one has no `old`. */
    rows(path, oldPath = path) {
      const rows = [];
      let [old, line, hunk] = [0, 0, 0];
      for (const row of origin.git('diff', '-M', 'main...feature', '--', path, oldPath).split('\n')) {
        const start = /^@@ -(\d+)\S* \+(\d+)/.exec(row);
        if (start) [old, line, hunk] = [Number(start[1]), Number(start[2]), hunk + 1];
        else if (hunk && row[0] === '+') rows.push({ hunk, line: line++ });
        else if (hunk && row[0] === ' ') rows.push({ hunk, line: line++, old: old++ });
        else if (hunk && row[0] === '-') old++;
      }
      return rows;
    },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  });
}

/** Pages are tiny, so that every list has several. */
export function pageOf(items, url) {
  const page = Number(url.searchParams.get('page') ?? 1);
  return { items: items.slice(2 * page - 2, 2 * page), next: items.length > 2 * page ? page + 1 : undefined };
}
