import '../base/zod';
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import type { Comment, Job, Pull, Remark } from './forge';

// What GitHub and Gitea have in common: Gitea's API and its jobs follow GitHub's.

/** A deleted account has no login. */
export const userSchema = z.object({ login: z.string() }).catch({ login: '' });
const side = z.object({ ref: z.string(), sha: z.string() });

export const pullSchema = z.object({
  title: z.string(),
  body: z.string().catch(''),
  html_url: z.string().catch(''),
  head: side,
  base: side,
});

export const commentSchema = z.object({ id: z.number(), body: z.string().catch(''), user: userSchema });

export function commentOf({ id, body, user }: z.infer<typeof commentSchema>, thread?: string): Comment {
  return { id, body, author: user.login, thread };
}

export function pullOf(given: z.infer<typeof pullSchema>, number: number, filesPath: string): Pull {
  const { title, body: description, html_url: url, head, base } = given;
  return {
    title,
    description,
    head: head.sha,
    headRef: `refs/pull/${number}/head`,
    baseBranch: base.ref,
    baseCommit: base.sha,
    filesUrl: url.replace(/\/pulls?\/\d+$/, filesPath),
  };
}

interface Event {
  pull_request?: {
    number?: number;
    user?: { login?: string };
    head?: { sha?: string; repo?: { full_name?: string } | null };
    base?: { ref?: string };
  };
  issue?: { number?: number; pull_request?: unknown };
}

/** What the event that started the job says of its pull request. */
export function eventOf(
  env: Record<string, string | undefined>,
): Pick<Job, 'number' | 'head' | 'baseBranch' | 'isUntrusted'> {
  let event: Event = {};
  try {
    event = (JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8')) as Event | null) ?? {};
  } catch {
    // Outside a job there is none.
  }
  const { pull_request: pull, issue } = event;
  const inRef = Number(/^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? '')?.[1]) || undefined;
  const source = pull?.head?.repo;
  return {
    number: pull?.number ?? (issue?.pull_request ? issue.number : inRef),
    head: pull?.head?.sha,
    baseBranch: pull?.base?.ref ?? (env.GITHUB_BASE_REF || undefined),
    isUntrusted:
      (source !== undefined && source?.full_name !== env.GITHUB_REPOSITORY) ||
      [env.GITHUB_ACTOR, pull?.user?.login].includes('dependabot[bot]'),
  };
}

/** One bad place makes a forge refuse a whole review, so a refused one is halved until that place stands alone. */
export async function inFewReviews(
  remarks: Remark[],
  isTaken: (some: Remark[]) => Promise<boolean>,
): Promise<Remark[]> {
  if (remarks.length === 0 || (await isTaken(remarks))) return [];
  if (remarks.length === 1) return remarks;
  const half = Math.ceil(remarks.length / 2);
  return [
    ...(await inFewReviews(remarks.slice(0, half), isTaken)),
    ...(await inFewReviews(remarks.slice(half), isTaken)),
  ];
}

export const REVIEW_BODY = 'New findings from Review Deep. Its summary comment has the verdict.';
