import { listNames } from './text';

/** Every expected failure, worded as its cause and then its remedy. A shell adds which of its flags or commands to use. */
const MESSAGES = {
  no_git: () => 'Git was not found. Install it and put it on PATH.',
  not_a_repository: (folder: string) =>
    `${folder} is not in a git working tree. Open one, or run \`git init\` there.`,
  git_failed: (command: string, detail: string) =>
    `\`git ${command}\` failed: ${detail}\nMend what git reports, then review again.`,
  git_hung: (command: string, seconds: number) =>
    `\`git ${command}\` did not finish in ${seconds} s, so it was stopped. Run \`git status\` to see what git waits for, such as a filter, a network drive or a password, then review again.`,
  temporary_folder: (folder: string, fault: string) =>
    `The temporary folder ${folder} ${fault}. Mend that, or set ${process.platform === 'win32' ? 'TEMP' : 'TMPDIR'} to a folder with room that you can write to.`,
  rules_not_downloaded: (files: string[]) =>
    `This partial clone lacks the team's rules (${listNames(files)}), and they could not be downloaded. They may exclude files, so review once while the remote can be reached.`,
  in_submodule: (path: string, submodule: string) =>
    `${path} is inside the submodule ${submodule}, which is a repository of its own. Start a review from that folder.`,
  merge_conflicts: (files: string[]) =>
    `There are unresolved conflicts in ${listNames(files)}. Resolve and stage them, then review again.`,
  empty_change: (label: string, hint: string = '') =>
    `Nothing to review: there are no ${label}. ${hint}`.trim(),
  no_such_commit: (name: string) =>
    `This repository has no commit "${name}". Check the name, or fetch it; a shallow clone may need \`git fetch --unshallow\`.`,
  no_merge_base: (a: string, b: string) =>
    `${a} and ${b} share no history here. Choose another base; a shallow clone may need \`git fetch --unshallow\`.`,
  no_default_branch: () => 'No default branch was found to compare with. Name one.',
  no_such_file: (path: string, isOnDisk: boolean) =>
    isOnDisk
      ? `${path} is ignored by git or is an empty folder, so it cannot be reviewed. Name another file.`
      : `There is no file ${path}. Check its path.`,
  no_last_review: (branch: string) =>
    `There is no complete review of ${branch} to start from. Review the uncommitted changes or the branch first, with this kind of model.`,
  no_gh: () =>
    'Reviewing a pull request needs the GitHub CLI. Install `gh` and run `gh auth login`, or review its patch.',
  gh_failed: (number: number, detail: string) =>
    `\`gh\` could not read pull request ${number}: ${detail}\nCheck the number, the remote and \`gh auth status\`.`,
  large_pull_request: (number: number, lacking: string, remedy: string) =>
    `GitHub gives no diff of pull request ${number}, which is over its limit of 300 files or 20,000 lines, and this clone lacks its ${lacking}. Run \`${remedy}\`, then review again.`,
  no_forge: () =>
    'Posting needs the variables of a CI job. Elsewhere, set GITHUB_REPOSITORY and GITHUB_TOKEN; or CI_API_V4_URL, CI_PROJECT_ID and GITLAB_TOKEN; or GITEA_API_URL, GITEA_REPOSITORY and GITEA_TOKEN.',
  no_forge_variable: (forge: string, variables: string[]) =>
    `Posting to ${forge} needs ${listNames(variables)}. Give it to the job.`,
  no_pull: () => 'This job is not of a pull request, so name the one to post to.',
  no_pull_commits: (head: string, base: string, trouble: string) =>
    `This clone lacks the pull request's head ${head} or its history back to ${base}, and they could not be fetched from origin. ${trouble}\nGive the job the whole history, as with \`fetch-depth: 0\` or \`GIT_DEPTH: 0\`.`,
  too_large: (what: string, remedy: string = 'add `exclude` globs') =>
    `The change is too large to review: ${what}. Stage a part of it and review that, or ${remedy}.`,
  bad_option: (option: string, value: string, valid: string) =>
    `${option}: "${value}" is not valid. Use ${valid}.`,
  bad_file: (place: string, cause: string, remedy: string) => `${place}: ${cause}. ${remedy}`,
  bad_proxy: (variable: string) =>
    `${variable} does not name an http or https proxy. Set it to one, such as http://proxy.example.com:8080, or unset it.`,
  url_with_login: () =>
    "The endpoint's URL has a user name or password in it, which cannot be sent. Remove it, and give the secret as the key.",
  no_key: (provider: string) => `The provider ${provider} needs a key.`,
  no_model_id: (provider: string) => `The provider ${provider} has no default model. Name one.`,
  no_option: (provider: string, what: string, variable: string) =>
    `${provider} needs ${what}. Set ${variable}.`,
  not_with_agent: (what: string) =>
    `${what} cannot be resumed, so it cannot wait for an agent's answers. Use another provider for it.`,
  needs_model: (what: string) => `${what} needs a model.`,
  foreign_change: (verb: string) =>
    `Review Deep does not ${verb} the code of a pull request or patch. Check it out, and review its branch.`,
  no_app: () => 'A runtime review needs the address of the app and the command that starts it.',
  port_in_use: (host: string) =>
    `Something already answers on ${host}, so it would be reviewed in place of your app. Stop it, or use another port.`,
  stale_review: () =>
    'The code has changed since its review, or is not in this scope. Review it again first.',
  no_such_finding: (id: string, wanted: string) =>
    `This repository's reviews have no ${wanted} with the id "${id}". Copy the id from the report.`,
  no_test: (why: string) => `No test was drafted. ${why}`,
  no_test_command: (file: string) =>
    `No test runner was found for ${file}. Give the command that runs one test file.`,
  no_answer: (why: string) => `The question got no answer. ${why}`,
  unfinished_round: (gap: string) => `A review did not finish. ${gap}`,
  cancelled: () => 'The review was cancelled.',
};

type Messages = typeof MESSAGES;
export type ErrorCode = keyof Messages | 'waiting' | 'forge';

/** A failure that the user can mend. Shells show its message as it is. */
export class ReviewError extends Error {
  override readonly name = 'ReviewError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function reviewError<Code extends keyof Messages>(
  code: Code,
  ...details: Parameters<Messages[Code]>
): ReviewError {
  const word = MESSAGES[code] as (...details: unknown[]) => string;
  return new ReviewError(code, word(...details));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
