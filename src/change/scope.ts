import { reviewError, ReviewError } from '../base/errors';
import type { LeftOut } from './change';
import type { ReviewedContent } from './reviewed-content';

/** What to compare. */
export type Scope =
  | { kind: 'staged' | 'working' | 'uncommitted' }
  /** Without a base, the remote's default branch. `all` has the branch's uncommitted work too. */
  | { kind: 'branch' | 'all'; base?: string }
  /** A pull request's commits in this clone, for posting: from its merge base, or else `since` its last reviewed head. */
  | { kind: 'pushed'; number: number; base: string; head: string; since?: string }
  /** With `mergeBase`, from where the two diverged, as `A...B` does. */
  | { kind: 'range'; from: string; to: string; mergeBase?: boolean }
  | { kind: 'commit'; rev: string }
  | { kind: 'pr'; number: number }
  /** `name` says where the text came from. */
  | { kind: 'patch'; name: string; text: string }
  /** Files or folders: absolute, or from the repository root. */
  | { kind: 'files'; paths: string[] }
  /** For review and fix: whole texts by path, before and after one round's edits, over another scope's new side. */
  | {
      kind: 'edits';
      over: Scope;
      round: number;
      before: Record<string, string>;
      after: Record<string, string>;
    }
  /** The review fills in `last` from the ledger, with the redacted text that it keeps of those files. */
  | { kind: 'since-last'; last?: ReviewedContent & { texts: Record<string, string[]> } };

/** A scope, resolved to two git trees. */
export interface Comparison {
  /** The scope in words, to follow "there are no". */
  label: string;
  /** What to try when the change is empty. */
  emptyHint?: string;
  /** A scope that has changes, where this one has none. */
  instead?: 'uncommitted' | 'branch' | 'all';
  baseTree: string;
  headTree: string;
  /** The last commit before the change, whose rules it is judged by. */
  baseCommit: string | null;
  headCommit: string | null;
  /** Takes the place of `baseCommit` for the rules, and for what counts as committed. */
  rulesCommit?: string | null;
  /** Changed paths that are in neither tree. */
  uncopied?: LeftOut[];
  /** The trees hold only what a patch shows. */
  isDiffOnly?: true;
  /** What the author says of the change. */
  intent?: { text: string; source: 'commits' | 'pull_request' };
  limitations?: string[];
  /** What the scope leaves out of the change, for the verdict to state. */
  omitted?: string;
}

/** Someone else's change, or a model's. Nothing of it may run, and it is no part of this branch's history of reviews. */
export function isForeign({ kind }: { kind: string }): boolean {
  return ['pr', 'pushed', 'patch', 'edits'].includes(kind);
}

/** It goes on from the last review, so it answers for all that one left, even when nothing has changed. */
export function isContinuation({ kind }: { kind: string }): boolean {
  return kind === 'since-last' || kind === 'pushed';
}

/** The error for a scope with nothing in it. */
export class EmptyChange extends ReviewError {
  readonly instead: Comparison['instead'];

  constructor({ label, emptyHint, instead }: Comparison) {
    super('empty_change', reviewError('empty_change', label, emptyHint).message);
    this.instead = instead;
  }
}
