import '../base/zod';
import * as z from 'zod';
import { unique } from '../base/collections';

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

/** One map for a change that was classified in parts. */
export function joinChangeMaps(maps: ChangeMap[]): ChangeMap | null {
  if (maps.length === 0) return null;
  const all = <T>(listOf: (map: ChangeMap) => T[]): T[] => unique(maps.flatMap(listOf));
  return {
    intent: all((map) => [map.intent]).join(' '),
    components: all((map) => map.components),
    changed_behaviour: all((map) => map.changed_behaviour),
    changed_contracts: all((map) => map.changed_contracts),
    risk_signals: all((map) => map.risk_signals),
    unknowns: all((map) => map.unknowns),
  };
}
