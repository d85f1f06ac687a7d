import '../base/zod';
import * as z from 'zod';
import {
  commentOf,
  commentSchema,
  eventOf,
  inFewReviews,
  pullOf,
  pullSchema,
  REVIEW_BODY,
  userSchema,
} from './actions';
import { anything, Client, ifStatus } from './client';
import { missingOf, type Comment, type FindJob, type Forge } from './forge';

/** Gitea and Forgejo give their jobs GitHub's variables, and some of their own. */
export const giteaJob: FindJob = (env) => {
  const own = (name: string): string | undefined => env[`GITEA_${name}`] || env[`FORGEJO_${name}`];
  const either = (name: string): string => own(name) || env[`GITHUB_${name}`] || '';
  const server = either('SERVER_URL').replace(/\/$/, '');
  const api = (either('API_URL') || (server && `${server}/api/v1`)).replace(/\/$/, '');
  if (!own('ACTIONS') && !own('API_URL') && !own('SERVER_URL') && !env.GITHUB_API_URL?.match(/\/api\/v1\/?$/))
    return undefined;
  const token = either('TOKEN');
  const repository = either('REPOSITORY');
  return {
    forge: 'Gitea',
    ...eventOf(env),
    missing: missingOf({ GITEA_TOKEN: token, GITEA_API_URL: api, GITEA_REPOSITORY: repository }),
    connect(number, line) {
      const needs = 'the scopes `write:repository`, `write:issue` and `read:user`';
      const client = new Client({
        ...line,
        name: 'Gitea',
        token,
        needs,
        headers: { authorization: `token ${token}` },
      });
      const jobUser = own('ACTIONS') && (env.FORGEJO_ACTIONS ? 'forgejo-actions' : 'gitea-actions');
      return gitea(client, { api, repository, number, jobUser });
    },
  };
};

const reviewSchema = z.object({
  id: z.number(),
  state: z.string(),
  user: userSchema,
  comments_count: z.number(),
});
const onLines = commentSchema.extend({ path: z.string(), position: z.number() });

function gitea(
  client: Client,
  { api, repository, number, jobUser }: { api: string; repository: string; number: number; jobUser?: string },
): Forge {
  const repo = `${api}/repos/${repository}`;
  const reviewsUrl = `${repo}/pulls/${number}/reviews`;
  const reviews = (): Promise<z.infer<typeof reviewSchema>[]> =>
    client.all(`${reviewsUrl}?limit=50`, reviewSchema);

  /** Gitea has no threads: the comments on one line are shown as one. */
  async function commentsOf(reviewId: number): Promise<Comment[]> {
    const comments = await client.send('GET', `${reviewsUrl}/${reviewId}/comments`, z.array(onLines));
    return comments.map((one) => commentOf(one, `${one.path}:${one.position}`));
  }

  /** A review that fails half way stays pending, and the next one would publish its comments too. */
  async function dropPending(bodies: string[]): Promise<void> {
    for (const { id } of (await reviews()).filter(({ state }) => state === 'PENDING')) {
      const comments = await commentsOf(id);
      if (comments.length > 0 && comments.every(({ body }) => bodies.includes(body)))
        await client.send('DELETE', `${reviewsUrl}/${id}`, anything);
    }
  }

  return {
    pull: async () =>
      pullOf(await client.send('GET', `${repo}/pulls/${number}`, pullSchema), number, '/src/commit'),

    async self() {
      const user = client.send('GET', `${api}/user`, z.object({ login: z.string() }));
      return (await (jobUser ? user.catch(ifStatus(401, 403, 404)) : user))?.login ?? jobUser ?? '';
    },

    async comments() {
      const general = await client.send('GET', `${repo}/issues/${number}/comments`, z.array(commentSchema));
      const comments = general.map((one) => commentOf(one));
      for (const { id, state, comments_count } of await reviews())
        if (state !== 'PENDING' && comments_count > 0) comments.push(...(await commentsOf(id)));
      return comments.sort((a, b) => a.id - b.id);
    },

    async canWrite(user) {
      const url = `${repo}/collaborators/${encodeURIComponent(user)}/permission`;
      const answer = await client
        .send('GET', url, z.object({ permission: z.string() }))
        .catch(ifStatus(403, 404));
      if (answer) return ['owner', 'admin', 'write'].includes(answer.permission);
      // Only an admin may ask that. Those who can be assigned are the writers, except where teams make readers assignable too.
      const assignees = await client
        .send('GET', `${repo}/assignees`, z.array(userSchema))
        .catch(ifStatus(403, 404));
      if (!assignees?.some(({ login }) => login === user)) return assignees && false;
      return client.send('GET', `${repo}/teams`, anything).then(
        () => undefined,
        (error: unknown) =>
          (error as { status?: number }).status === 405 ? true : ifStatus(403, 404)(error),
      );
    },

    async add(body) {
      await client.send('POST', `${repo}/issues/${number}/comments`, anything, { body });
    },

    async edit({ id }, body) {
      await client.send('PATCH', `${repo}/issues/comments/${id}`, anything, { body });
    },

    review: (head, remarks) =>
      inFewReviews(remarks, async (some) => {
        const comments = some.map(({ body, place }) => ({ body, path: place.file, new_position: place.end }));
        const review = { commit_id: head, event: 'COMMENT', body: REVIEW_BODY, comments };
        const isTaken = await client
          .send('POST', reviewsUrl, anything, review)
          .then(() => true, ifStatus(422, 500));
        if (!isTaken) await dropPending(some.map(({ body }) => body));
        return isTaken ?? false;
      }),
  };
}
