import { listNames } from './text';

/** Every expected failure, worded as its cause and then its remedy. */
const MESSAGES = {
  no_git: () => 'Git was not found. Install it and put it on PATH.',
  not_a_repository: (folder: string) =>
    `${folder} is not in a git working tree. Open one, or run \`git init\` there.`,
  git_failed: (command: string, detail: string) =>
    `\`git ${command}\` failed: ${detail}\nMend what git reports, then review again.`,
  merge_conflicts: (files: string[]) =>
    `A merge is in progress with unresolved conflicts in ${listNames(files)}. Resolve and stage them, then review again.`,
  empty_change: (label: string, hint: string) => `Nothing to review: there are no ${label}. ${hint}`.trim(),
  too_large: (what: string, remedy: string = 'add `exclude` globs') =>
    `The change is too large to review: ${what}. Stage a part of it and review that, or ${remedy}.`,
  bad_option: (option: string, value: string, valid: string) =>
    `${option}: "${value}" is not valid. Use ${valid}.`,
  bad_file: (place: string, cause: string, remedy: string) => `${place}: ${cause}. ${remedy}`,
  no_key: () => 'The provider anthropic needs a key. Set ANTHROPIC_API_KEY, or use `--provider none`.',
  cancelled: () => 'The review was cancelled.',
};

type Messages = typeof MESSAGES;
export type ErrorCode = keyof Messages;

/** A failure that the user can mend. Shells show its message as it is. */
export class ReviewError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function reviewError<Code extends ErrorCode>(
  code: Code,
  ...details: Parameters<Messages[Code]>
): ReviewError {
  const word = MESSAGES[code] as (...details: unknown[]) => string;
  return new ReviewError(code, word(...details));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
