import '../base/zod';
import * as z from 'zod';

export const RISK_SIGNALS = [
  'schema-change',
  'stored-format',
  'public-contract',
  'async-work',
  'shared-state',
  'outside-service',
  'new-module',
  'cross-component-move',
  'deployment',
  'permissions',
  'hot-path',
  'unbounded-data',
  'dead-code',
  'missing-docs',
  'front-end',
] as const;

/** What the classifier says that a change does. It holds no findings. */
export const changeMapSchema = z.object({
  intent: z.string(),
  components: z.array(z.string()),
  changed_behaviour: z.array(z.string()),
  changed_contracts: z.array(z.string()),
  risk_signals: z.array(z.enum(RISK_SIGNALS)),
  unknowns: z.array(z.string()),
});
export type ChangeMap = z.infer<typeof changeMapSchema>;
