import { listNames, plural } from '../base/text';
import { formatCost } from '../report/review';
import type { Forecast } from '../review';

/** What `--dry-run` prints. */
export function renderForecast(forecast: Forecast, provider: string): string {
  const {
    label,
    mode,
    files,
    lenses,
    rules,
    partitions,
    estimated_cost_usd: cost,
    likely_unread: unread,
  } = forecast;
  const parts = partitions > 1 ? `, in ${plural(partitions, 'part')}` : '';
  const lines = [
    `Dry run of the ${label}: ${mode} mode${parts}, provider ${provider}. No request was made.`,
    '',
    'Files',
    ...table(files.map(({ path, status, reason }) => [status, reason ? `${path} (${reason})` : path])),
    '',
    'Lenses (a first reading of the change may add more)',
    ...table(
      lenses.map(({ lens_id, model_tier, run, reason }) => [
        run ? 'runs' : 'skipped',
        lens_id,
        model_tier,
        reason,
      ]),
    ),
    '',
    'Rule files',
    ...(rules.length > 0
      ? table(
          rules.map(({ path, status, reason }) => [
            status.replace('_', ' '),
            reason ? `${path} (${reason})` : path,
          ]),
        )
      : ['  none']),
    '',
    `Estimated cost: ${cost === null ? 'unknown, since a model has no known price' : formatCost(cost)}`,
    ...(unread.length > 0
      ? [`The spend limit will probably leave these unread: ${listNames(unread, 20)}`]
      : []),
  ];
  return `${lines.join('\n')}\n`;
}

function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd(),
  );
}
