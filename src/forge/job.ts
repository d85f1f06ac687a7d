import { reviewError } from '../base/errors';
import type { Job } from './forge';
import { giteaJob } from './gitea';
import { githubJob } from './github';
import { gitlabJob } from './gitlab';

/** Gitea's jobs have GitHub's variables too, so it is asked first. */
const FORGES = [gitlabJob, giteaJob, githubJob];

export function jobIn(env: NodeJS.ProcessEnv): Job {
  const job = FORGES.reduce<Job | undefined>((found, find) => found ?? find(env), undefined);
  if (!job) throw reviewError('no_forge');
  return job;
}
