/** What to compare. */
export type Scope = { kind: 'staged' } | { kind: 'working' } | { kind: 'uncommitted' };
