import assert from 'node:assert/strict';
import { pageOf, startFake, TOKEN } from './fake';

const REQUEST = '/api/v4/projects/7/merge_requests/1';
const USERS = { bot: { id: 1, level: 30 }, writer: { id: 2, level: 30 }, reader: { id: 3, level: 20 } };

/** The attributes that each write takes, from GitLab's pages on the Discussions and Notes APIs. */
const ATTRIBUTES = {
  [`POST ${REQUEST}/notes`]: ['body', 'created_at', 'internal', 'merge_request_diff_head_sha'],
  [`PUT ${REQUEST}/notes/{id}`]: ['body', 'confidential'],
  [`POST ${REQUEST}/discussions`]: ['body', 'commit_id', 'created_at', 'position'],
  [`PUT ${REQUEST}/discussions/{thread}`]: ['resolved'],
  [`PUT ${REQUEST}/discussions/{thread}/notes/{id}`]: ['body', 'resolved'],
};
const POSITION = ['base_sha', 'head_sha', 'start_sha', 'position_type', 'new_path', 'old_path'];

function check({ route, body = {} }) {
  for (const key of Object.keys(body))
    assert.ok(ATTRIBUTES[route].includes(key), `${route} takes no ${key}.`);
  for (const key of body.position ? POSITION : []) assert.ok(body.position[key], `A position needs ${key}.`);
  assert.ok((body.body ?? '').length <= 1_000_000, 'A note has at most 1,000,000 characters.');
  // GitLab would carry it out, as the token's owner.
  assert.doesNotMatch(
    body.body?.replace(/^(`{3,})[^]*?^\1/gm, '') ?? '',
    /^\/\w/m,
    'A note holds a quick action.',
  );
}

/** GitLab, as a project's access token meets it. */
export async function startGitLab() {
  const discussions = [];
  let lastId = 0;
  const add = (username, { body, position }, thread) => {
    thread ??= discussions[discussions.push({ id: `d${discussions.length}`, notes: [] }) - 1];
    const type = position ? 'DiffNote' : (thread.notes[0]?.type ?? null);
    const author = { id: USERS[username].id, username };
    return thread.notes[thread.notes.push({ id: ++lastId, type, body, position, system: false, author }) - 1];
  };
  const threadOf = (id) => discussions.find((one) => one.id === id);
  const edit = ({ id, body }) => [
    200,
    Object.assign(
      discussions.flatMap(({ notes }) => notes).find((one) => one.id === Number(id)),
      body,
    ),
  ];
  const refsOf = (fake) => ({
    base_sha: fake.mergeBase(),
    start_sha: fake.origin.git('rev-parse', 'main'),
    head_sha: fake.head(),
  });

  const routes = (fake) => ({
    'GET /api/v4/user': () => [200, { id: 1, username: 'bot' }],
    'GET /api/v4/projects/7/members/all/{id}': ({ id }) => [
      200,
      { access_level: Object.values(USERS).find((one) => one.id === Number(id)).level },
    ],
    [`GET ${REQUEST}`]: () => [
      200,
      {
        ...{ title: 'Apply the discount', description: null, sha: fake.head(), target_branch: 'main' },
        ...{ source_project_id: 7, target_project_id: 7, diff_refs: refsOf(fake) },
        web_url: `${fake.url}/team/shop/-/merge_requests/1`,
      },
    ],
    [`GET ${REQUEST}/discussions`]: ({ url }) => {
      const { items, next = '' } = pageOf(discussions, url);
      return [200, items, { 'x-next-page': next }];
    },
    [`POST ${REQUEST}/notes`]: ({ body }) => [201, add('bot', body)],
    [`PUT ${REQUEST}/notes/{id}`]: edit,
    [`PUT ${REQUEST}/discussions/{thread}/notes/{id}`]: edit,
    [`PUT ${REQUEST}/discussions/{thread}`]: ({ thread, body }) => [
      200,
      Object.assign(threadOf(thread), body),
    ],
    // An added line has only a new number, and an unchanged one has both.
    [`POST ${REQUEST}/discussions`]: ({ body }) => {
      const { new_path, old_path, new_line, old_line } = body.position;
      const isRight =
        Object.entries(refsOf(fake)).every(([key, sha]) => body.position[key] === sha) &&
        fake.rows(new_path, old_path).some(({ line, old }) => line === new_line && old === old_line);
      return isRight ? [201, add('bot', body)] : [400, { message: 'line_code must be a valid line code' }];
    },
  });

  const fake = await startFake({
    headRef: 'refs/merge-requests/1/head',
    isKnown: (headers) => headers['private-token'] === TOKEN,
    routes,
    check,
  });
  return Object.assign(fake, {
    suggestion: '```suggestion:-0+0\n',
    env: (head) => ({
      ...{
        CI_API_V4_URL: `${fake.url}/api/v4`,
        CI_PROJECT_ID: '7',
        GITLAB_TOKEN: TOKEN,
        CI_COMMIT_SHA: head,
      },
      ...{ CI_MERGE_REQUEST_IID: '1', CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' },
    }),
    comments: () =>
      discussions.flatMap(({ id: thread, notes, resolved = false }) =>
        notes
          .filter(({ author }) => author.username === 'bot')
          .map(({ id, body, position }) => ({
            id,
            body,
            thread,
            path: position?.new_path,
            line: position?.new_line,
            isResolved: resolved,
          })),
      ),
    say: (user, body, under) => add(user, { body }, threadOf(under?.thread)),
  });
}
