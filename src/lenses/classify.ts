import { joinSections, renderDiff, section } from '../context/material';
import { isTest } from '../change/file-kinds';
import { rowsWithLines } from '../context/diff-rows';
import type { Partition } from '../context/gather';
import type { Piece } from '../context/partition';
import type { ModelFailure } from '../model/failure';
import { strictSchemaOf } from '../model/json';
import type { ModelSession } from '../model/session';
import type { Catalog } from './catalog';
import { changeMapSchema, RISK_SIGNALS, type ChangeMap } from './change-map';

const SCHEMA = strictSchemaOf(changeMapSchema);
const TEST_ROWS = 15;

/** A signal rests on changed lines outside tests, so the classifier reads those, and only the start of a test. */
function changedRows({ file, rows }: Piece): Piece {
  const changed = rowsWithLines(rows).flatMap(({ isChanged, text }, i) =>
    isChanged && /\w/.test(text) ? `${rows[i]?.endsWith(`+ ${text}`) ? '+' : '-'} ${text.trim()}` : [],
  );
  return { file, rows: isTest(file.path) ? changed.slice(0, TEST_ROWS) : changed };
}

export function classify(
  { intent, pieces }: Partition,
  catalog: Catalog,
  session: ModelSession,
): Promise<ChangeMap | ModelFailure> {
  return session.ask({
    task: 'classify',
    tier: 'haiku',
    effort: 'low',
    system: catalog.prompts.classify,
    material: joinSections(section('intent', intent), renderDiff(pieces.map(changedRows))),
    instruction: 'Write the change map of this diff.',
    replySchema: SCHEMA,
    read: (json) => {
      const { risk_signals: given } = json as { risk_signals?: unknown };
      if (!Array.isArray(given)) return undefined;
      const named = given.map((signal) => String(signal).toLowerCase());
      return changeMapSchema.safeParse({
        ...(json as object),
        risk_signals: RISK_SIGNALS.filter((signal) => named.includes(signal)),
      }).data;
    },
  });
}
