import type { Settings } from './resolve';

/** The system prompt, the tools, the schema and the longest instruction of a lens. */
export const FIXED_TOKENS = 7000;
const LEAST_PART_TOKENS = 1000;

/** Shrinks the parts of a request until they fit a model's context, with room left for look-ups. */
export function fittedTo(contextSize: number | undefined, settings: Settings): Settings {
  if (!contextSize) return settings;
  const { budgets, depth } = settings;
  const replyTokens = Math.min(budgets.replyTokens, Math.floor(contextSize / 4));
  const share = (part: number): number =>
    Math.floor(Math.max(0, contextSize - replyTokens - FIXED_TOKENS) * part);
  return {
    ...settings,
    budgets: {
      ...budgets,
      replyTokens,
      partitionTokens: Math.min(budgets.partitionTokens, Math.max(LEAST_PART_TOKENS, share(0.5))),
      contextTokens: Math.min(budgets.contextTokens, share(0.2)),
    },
    depth: {
      ...depth,
      candidatesPerRequest: Math.min(depth.candidatesPerRequest, Math.ceil(contextSize / 4000)),
    },
  };
}
