// Apart from the table, because the editor needs these before it loads zod.

/** Shallowest first. */
export const MODES = ['quick', 'standard', 'deep'] as const;
export type Mode = (typeof MODES)[number];

export const REVIEWERS = ['code', 'runtime', 'full'] as const;
export type Reviewers = (typeof REVIEWERS)[number];

export const TEAM_DISMISSALS = '.review/dismissed.json';
export const COMMIT_FOR_TEAM = `Commit ${TEAM_DISMISSALS} for your team. It counts for them once it is merged.`;

/** In a worktree's git folder. */
export const LATEST_REVIEW = 'review-deep/latest.json';

/** Where "Make this a rule" writes. */
export const RULES_FILE = 'REVIEW.md';
