import '../base/zod';
import * as z from 'zod';
import { anything, Client, ifStatus } from './client';
import { missingOf, type FindJob, type Forge, type Remark } from './forge';

export const gitlabJob: FindJob = (env) => {
  const { CI_API_V4_URL: api, CI_MERGE_REQUEST_PROJECT_ID: target, GITLAB_TOKEN = '' } = env;
  if (!api) return undefined;
  const project = target || env.CI_PROJECT_ID || '';
  const number = Number(env.CI_MERGE_REQUEST_IID) || undefined;
  return {
    forge: 'GitLab',
    number,
    // The first is set where the job runs on the result of a merge.
    head: number ? env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || env.CI_COMMIT_SHA : undefined,
    baseBranch: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME,
    isUntrusted: (env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID || project) !== project,
    // A job's own token may not write notes.
    missing: missingOf({ GITLAB_TOKEN, CI_PROJECT_ID: project }),
    connect(iid, line) {
      const needs = 'the scope `api` and the Developer role';
      const headers = { 'private-token': GITLAB_TOKEN };
      const client = new Client({ ...line, name: 'GitLab', token: GITLAB_TOKEN, headers, needs });
      return gitlab(client, api, `${api}/projects/${encodeURIComponent(project)}`, iid);
    },
  };
};

const DEVELOPER = 30;

const requestSchema = z.object({
  title: z.string(),
  description: z.string().catch(''),
  web_url: z.string().catch(''),
  sha: z.string(),
  target_branch: z.string(),
  /** GitLab fills these in a moment after a push. */
  diff_refs: z
    .object({ base_sha: z.string(), start_sha: z.string(), head_sha: z.string() })
    .nullable()
    .catch(null),
});
const userSchema = z.object({ id: z.number(), username: z.string() });
const discussionSchema = z.object({
  id: z.string(),
  notes: z.array(
    z.object({
      id: z.number(),
      type: z.string().nullish(),
      body: z.string(),
      system: z.boolean().catch(false),
      author: userSchema,
    }),
  ),
});

function gitlab(client: Client, api: string, project: string, iid: number): Forge {
  const url = `${project}/merge_requests/${iid}`;
  const userIds = new Map<string, number>();

  return {
    async pull() {
      const { title, description, sha, diff_refs, ...rest } = await client.send('GET', url, requestSchema);
      return {
        title,
        description,
        head: sha,
        headRef: `refs/merge-requests/${iid}/head`,
        baseBranch: rest.target_branch,
        baseCommit: diff_refs?.base_sha,
        filesUrl: rest.web_url.replace(/\/merge_requests\/\d+$/, '/blob'),
      };
    },

    self: async () => (await client.send('GET', `${api}/user`, userSchema)).username,

    async comments() {
      const discussions = await client.all(`${url}/discussions?per_page=100`, discussionSchema);
      return discussions.flatMap(({ id: thread, notes }) =>
        notes
          .filter(({ system }) => !system)
          .map(({ id, body, author }) => {
            userIds.set(author.username, author.id);
            return {
              id,
              body,
              author: author.username,
              thread: notes[0]?.type === 'DiffNote' ? thread : undefined,
            };
          }),
      );
    },

    async canWrite(user) {
      const member = client.send(
        'GET',
        `${project}/members/all/${userIds.get(user)}`,
        z.object({ access_level: z.number() }),
      );
      return ((await member.catch(ifStatus(404)))?.access_level ?? 0) >= DEVELOPER;
    },

    async add(body) {
      await client.send('POST', `${url}/notes`, anything, { body });
    },

    async edit({ id, thread }, body) {
      await client.send('PUT', `${url}${thread ? `/discussions/${thread}` : ''}/notes/${id}`, anything, {
        body,
      });
    },

    // A thread each. Drafts would make one review, but would also publish whatever else the token's owner has drafted.
    async review(head, remarks) {
      const { diff_refs: refs } = await client.send('GET', url, requestSchema);
      if (refs?.head_sha !== head) return remarks;
      const refused: Remark[] = [];
      for (const remark of remarks) {
        const { body, place, oldPath, oldLine } = remark;
        const position = {
          ...refs,
          position_type: 'text',
          new_path: place.file,
          old_path: oldPath,
          new_line: place.end,
          old_line: oldLine,
        };
        const sending = client.send('POST', `${url}/discussions`, anything, { body, position });
        if (!(await sending.then(() => true, ifStatus(400, 422)))) refused.push(remark);
      }
      return refused;
    },

    async setResolved({ thread }, resolved) {
      await client.send('PUT', `${url}/discussions/${thread}`, anything, { resolved });
    },

    suggestion: (lines) => `suggestion:-${lines - 1}+0`,
  };
}
