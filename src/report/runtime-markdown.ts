import { splitLines } from '../base/text';
import type { Observation } from '../findings/claim';
import { consoleLine, networkLine } from '../runtime/lane/evidence';
import { glossOf } from '../runtime/lane/wall';
import { fenced, inline } from './markdown-text';
import type { Review } from './review';

const LOG_LINES_SHOWN = 40;

export function downgradeLine({ invocation: { runtime_downgrade_reason: reason } }: Review): string {
  if (!reason) return '';
  // Programs read the token, so it is left as it is where it can hold no markup.
  const token = /^\w+(:https?:\/\/[\w.:/?&=%#+-]+)?$/.test(reason) ? reason : inline(reason);
  return `Runtime downgrade: ${token} (${glossOf(reason)})`;
}

export function observationLine({ source, index, excerpt }: Observation): string {
  const place = {
    screenshots: `screenshot ${index + 1}`,
    server_log: `line ${index + 1} of the server log`,
    console: 'the console',
    network: 'the failed requests',
  }[source];
  return `Seen in ${place}: ${inline(`\`${excerpt.trim().replaceAll('`', "'")}\``)}`;
}

export function runtimeEvidence({ runtime, invocation }: Review): string {
  if (!runtime) return '';
  const log = splitLines(runtime.server_log);
  const cut = log.length > LOG_LINES_SHOWN ? ` (the last ${LOG_LINES_SHOWN} of ${log.length} lines)` : '';
  const block = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`### ${title}`, fenced(lines.join('\n'))] : [];
  return [
    `The app at ${inline(invocation.url ?? '')} was started with:`,
    fenced(invocation.start_cmd ?? '', 'sh'),
    runtime.screenshots
      .map(({ label, file }, i) => `- Screenshot ${i + 1}, ${inline(label)}: ${inline(file)}`)
      .join('\n'),
    ...block(`Server log${cut}`, log.slice(-LOG_LINES_SHOWN)),
    ...block('Console', runtime.console.map(consoleLine)),
    ...block('Failed requests', runtime.network.map(networkLine)),
  ]
    .filter(Boolean)
    .join('\n\n');
}
