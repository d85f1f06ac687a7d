import '../base/zod';
import * as z from 'zod';
import { commentOf, commentSchema, eventOf, inFewReviews, pullOf, pullSchema, REVIEW_BODY } from './actions';
import { anything, Client, ifStatus, Refusal } from './client';
import { missingOf, type FindJob, type Forge } from './forge';

export const githubJob: FindJob = (env) => {
  const { GITHUB_REPOSITORY, GITHUB_TOKEN = env.GH_TOKEN ?? '' } = env;
  if (!GITHUB_REPOSITORY) return undefined;
  const api = (env.GITHUB_API_URL || 'https://api.github.com').replace(/\/$/, '');
  const graphql = env.GITHUB_GRAPHQL_URL || `${api.replace(/\/v3$/, '')}/graphql`;
  const headers = { authorization: `Bearer ${GITHUB_TOKEN}`, accept: 'application/vnd.github+json' };
  return {
    forge: 'GitHub',
    ...eventOf(env),
    missing: missingOf({ GITHUB_TOKEN }),
    connect(number, line) {
      const needs = 'the permission `pull-requests: write`';
      const client = new Client({ ...line, name: 'GitHub', token: GITHUB_TOKEN, headers, needs });
      return github(client, { api, graphql, repository: GITHUB_REPOSITORY, number });
    },
  };
};

const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    nodes { id comments(first: 1) { nodes { databaseId } } }
    pageInfo { hasNextPage endCursor }
  } } }
}`;
const threadsSchema = z.object({
  nodes: z.array(
    z.object({
      id: z.string(),
      comments: z.object({ nodes: z.array(z.object({ databaseId: z.number() })) }),
    }),
  ),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
});
const pageSchema = z.object({
  repository: z.object({ pullRequest: z.object({ reviewThreads: threadsSchema }) }),
});

function github(
  client: Client,
  { api, graphql, repository, number }: { api: string; graphql: string; repository: string; number: number },
): Forge {
  const repo = `${api}/repos/${repository}`;
  const login = z.object({ login: z.string() });
  let threads: Promise<Map<number, string>> | undefined;

  async function query<T>(text: string, schema: z.ZodType<T>, variables = {}): Promise<T> {
    const answer = z.object({
      data: anything.optional(),
      errors: z.array(z.object({ message: z.string() })).optional(),
    });
    const { data, errors } = await client.send('POST', graphql, answer, { query: text, variables });
    const read = schema.safeParse(data);
    if (errors?.length || !read.success)
      throw new Refusal(403, `GitHub refused a query (${errors?.[0]?.message ?? 'no data'}).`);
    return read.data;
  }

  /** By the id of a thread's first comment. Only GraphQL knows threads. */
  async function threadIds(after?: string | null): Promise<Map<number, string>> {
    const [owner, name] = repository.split('/');
    const { nodes, pageInfo } = (await query(THREADS, pageSchema, { owner, name, number, after })).repository
      .pullRequest.reviewThreads;
    const own = nodes.map(({ id, comments }) => [comments.nodes[0]?.databaseId ?? 0, id] as const);
    return new Map([...own, ...(pageInfo.hasNextPage ? await threadIds(pageInfo.endCursor) : [])]);
  }

  return {
    pull: async () =>
      pullOf(await client.send('GET', `${repo}/pulls/${number}`, pullSchema), number, '/blob'),

    async self() {
      const user = await client.send('GET', `${api}/user`, login).catch(ifStatus(403, 404));
      if (user) return user.login;
      // An app's token, such as a job's, is no user's.
      const app = await query('query { viewer { login } }', z.object({ viewer: login })).catch(
        ifStatus(403, 404),
      );
      return `${app?.viewer.login.replace(/\[bot\]$/, '') ?? 'github-actions'}[bot]`;
    },

    async comments() {
      const onLines = commentSchema.extend({ in_reply_to_id: z.number().nullish() });
      const general = await client.all(`${repo}/issues/${number}/comments?per_page=100`, commentSchema);
      const inline = await client.all(`${repo}/pulls/${number}/comments?per_page=100`, onLines);
      return [
        ...general.map((one) => commentOf(one)),
        ...inline.map((one) => commentOf(one, String(one.in_reply_to_id ?? one.id))),
      ];
    },

    async canWrite(user) {
      const url = `${repo}/collaborators/${encodeURIComponent(user)}/permission`;
      try {
        const answer = await client
          .send('GET', url, z.object({ permission: z.string() }))
          .catch(ifStatus(404));
        return ['admin', 'write'].includes(answer?.permission ?? '');
      } catch (error) {
        return ifStatus(403)(error);
      }
    },

    async add(body) {
      await client.send('POST', `${repo}/issues/${number}/comments`, anything, { body });
    },

    async edit({ id, thread }, body) {
      await client.send('PATCH', `${repo}/${thread ? 'pulls' : 'issues'}/comments/${id}`, anything, { body });
    },

    review: (head, remarks) =>
      inFewReviews(remarks, async (some) => {
        const comments = some.map(({ body, place: { file, start, end } }) => ({
          body,
          path: file,
          line: end,
          side: 'RIGHT',
          ...(start < end && { start_line: start, start_side: 'RIGHT' }),
        }));
        const review = { commit_id: head, event: 'COMMENT', body: REVIEW_BODY, comments };
        const sending = client.send('POST', `${repo}/pulls/${number}/reviews`, anything, review);
        return (await sending.then(() => true, ifStatus(422))) ?? false;
      }),

    async setResolved({ id: commentId }, isResolved) {
      const id = (await (threads ??= threadIds())).get(commentId);
      const mutation = `${isResolved ? '' : 'un'}resolveReviewThread(input: { threadId: $threadId }) { thread { id } }`;
      if (id) await query(`mutation($threadId: ID!) { ${mutation} }`, anything, { threadId: id });
    },

    suggestion: () => 'suggestion',
  };
}
