import type { Place } from '../base/place';

// What posting needs of a forge. Each has a file of its own, and a line in job.ts.

export interface Pull {
  title: string;
  description: string;
  head: string;
  /** Where git can fetch that. */
  headRef: string;
  baseBranch: string;
  baseCommit?: string;
  /** A commit id and a path after this make the link to a file. */
  filesUrl: string;
}

export interface Comment {
  id: number;
  author: string;
  body: string;
  /** The comments on one place in the diff share this. Absent for one on the whole pull request. */
  thread?: string;
}

/** A new comment on lines that the diff shows. */
export interface Remark {
  body: string;
  place: Place;
  oldPath: string;
  /** The last line's number before the change. Absent for an added line. */
  oldLine?: number;
}

export interface Forge {
  pull(): Promise<Pull>;
  /** The account that the token belongs to. */
  self(): Promise<string>;
  /** Oldest first. */
  comments(): Promise<Comment[]>;
  /** Undefined when the forge will not say. */
  canWrite(user: string): Promise<boolean | undefined>;
  add(body: string): Promise<void>;
  edit(comment: Comment, body: string): Promise<void>;
  /** Posts the remarks on the head, and returns those whose place the forge refused. */
  review(head: string, remarks: Remark[]): Promise<Remark[]>;
  /** Absent where a thread cannot be resolved. */
  setResolved?(comment: Comment, isResolved: boolean): Promise<void>;
  /** What follows the fence of a suggestion for so many lines. Absent where there are no suggestions. */
  suggestion?(lines: number): string;
}

type Variables = Record<string, string | undefined>;

/** A CI job, as its variables describe it. */
export interface Job {
  forge: string;
  number?: number;
  /** The commit that the job was started for. */
  head?: string;
  baseBranch?: string;
  /** A fork's or Dependabot's, which is given no secrets. */
  isUntrusted: boolean;
  /** The variables that it needs and does not have. */
  missing: string[];
  connect(number: number, line: Line): Forge;
}

export interface Line {
  signal: AbortSignal;
  onWait: (message: string) => void;
}

/** Undefined when the variables are not this forge's. */
export type FindJob = (env: Variables) => Job | undefined;

export function missingOf(needed: Variables): string[] {
  return Object.keys(needed).filter((name) => !needed[name]);
}
