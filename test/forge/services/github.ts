import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { graphql } from 'graphql';
import { scratchFolder } from '../../support/repository';
import { pageOf, startFake, TOKEN } from './fake';
import { checkExchange, graphqlSchema } from './github-description';

const REPO = '/repos/{owner}/{repo}';
const PULL = `${REPO}/pulls/{pull_number}`;
const BOT = 'github-actions[bot]';
const unprocessable = (message) => [422, { message: 'Unprocessable Entity', errors: [message] }];

/** GitHub, as a job's token meets it. */
export async function startGitHub() {
  const comments = [];
  const resolved = new Set();
  const add = (login, fields) =>
    comments[comments.push({ id: comments.length + 1, user: { login }, ...fields }) - 1];
  const list = (isInline, url) => {
    const { items, next } = pageOf(
      comments.filter(({ path, body }) => body && Boolean(path) === isInline),
      url,
    );
    return [200, items, next && { link: `<${url.origin}${url.pathname}?page=${next}>; rel="next"` }];
  };
  const ifShort = (body, save) => (body.length > 65_536 ? unprocessable('Body is too long') : save());
  const edit =
    (isInline) =>
    ({ comment_id: id, body }) => {
      const comment = comments.find((one) => one.id === Number(id) && Boolean(one.path) === isInline);
      return comment ? ifShort(body.body, () => [200, Object.assign(comment, body)]) : [404, {}];
    };
  const mark =
    (change) =>
    ({ input: { threadId } }) => {
      resolved[change](Number(threadId.slice(2)));
      return { thread: { id: threadId } };
    };
  const rootValue = {
    viewer: { login: 'github-actions' },
    resolveReviewThread: mark('add'),
    unresolveReviewThread: mark('delete'),
    repository: {
      pullRequest: {
        reviewThreads({ after }) {
          const threads = comments.filter(({ path, in_reply_to_id }) => path && !in_reply_to_id);
          const at = Number(after ?? 0);
          const { id } = threads[at];
          return {
            nodes: [{ id: `T_${id}`, comments: { nodes: [{ databaseId: id }] } }],
            pageInfo: { hasNextPage: at + 1 < threads.length, endCursor: String(at + 1) },
          };
        },
      },
    },
  };

  const routes = (fake) => ({
    'GET /user': () => [403, { message: 'Resource not accessible by integration' }],
    'POST /graphql': async ({ body }) => {
      const answer = await graphql({
        schema: graphqlSchema(),
        source: body.query,
        variableValues: body.variables,
        rootValue,
      });
      if (answer.errors) throw answer.errors[0];
      return [200, answer];
    },
    [`GET ${PULL}`]: () => {
      const side = (ref) => ({ ref, sha: fake.origin.git('rev-parse', ref), repo: { id: 1 } });
      const html_url = `${fake.url}/team/shop/pull/1`;
      return [
        200,
        { title: 'Apply the discount', body: null, html_url, head: side('feature'), base: side('main') },
      ];
    },
    [`GET ${REPO}/issues/{issue_number}/comments`]: ({ url }) => list(false, url),
    [`GET ${PULL}/comments`]: ({ url }) => list(true, url),
    [`POST ${REPO}/issues/{issue_number}/comments`]: ({ body }) =>
      ifShort(body.body, () => [201, add(BOT, body)]),
    [`PATCH ${REPO}/issues/comments/{comment_id}`]: edit(false),
    [`PATCH ${REPO}/pulls/comments/{comment_id}`]: edit(true),
    [`GET ${REPO}/collaborators/{username}/permission`]: ({ username }) => [
      200,
      { permission: username === 'writer' ? 'write' : 'read' },
    ],
    [`POST ${PULL}/reviews`]: ({ body }) => {
      const isShown = ({ path, line, start_line = line, body: text }) => {
        const [first, last] = [start_line, line].map((one) =>
          fake.rows(path).find((row) => row.line === one),
        );
        return first && first.hunk === last?.hunk && text.length <= 65_536;
      };
      if (body.commit_id !== fake.head() || !body.comments.every(isShown))
        return unprocessable('Line could not be resolved');
      for (const comment of body.comments) add(BOT, comment);
      return [200, { id: 1 }];
    },
  });

  const fake = await startFake({
    headRef: 'refs/pull/1/head',
    isKnown: ({ authorization }) => authorization === `Bearer ${TOKEN}`,
    routes,
    check: checkExchange,
  });
  return Object.assign(fake, {
    suggestion: '```suggestion\n',
    env(head, source = 'team/shop') {
      const GITHUB_EVENT_PATH = join(scratchFolder(), 'event.json');
      const pull_request = {
        number: 1,
        head: { sha: head, repo: { full_name: source } },
        base: { ref: 'main' },
      };
      writeFileSync(GITHUB_EVENT_PATH, JSON.stringify({ pull_request }));
      const urls = { GITHUB_API_URL: fake.url, GITHUB_GRAPHQL_URL: `${fake.url}/graphql` };
      return { GITHUB_TOKEN: TOKEN, GITHUB_REPOSITORY: 'team/shop', GITHUB_EVENT_PATH, ...urls };
    },
    comments: () =>
      comments
        .filter(({ user, body }) => user.login === BOT && body)
        .map((one) => ({ ...one, isResolved: resolved.has(one.id) })),
    say: (user, body, under) =>
      add(user, { body, ...(under && { path: under.path, line: under.line, in_reply_to_id: under.id }) }),
    remove: ({ id }) => void (comments[id - 1].body = ''),
  });
}
