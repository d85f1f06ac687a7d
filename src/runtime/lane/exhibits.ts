import { plural, splitLines, truncate } from '../../base/text';
import type { Exhibit, RuntimeLens } from '../../lenses/exhibit';
import { MAX_SHOTS, type Capture } from './capture';
import { consoleLine, networkLine, type RuntimeEvidence } from './evidence';
import type { Scrubber } from './scrubber';

const MAX_LOG_CHARS = 60_000;
const MAX_PAGE_CHARS = 6000;
const MAX_ROW_CHARS = 1500;
const MAX_ROWS = 50;

/** The evidence as it is kept and shown, and what had to be left out. Text is redacted before it is cut. */
export async function evidenceOf(
  log: string,
  seen: Capture | undefined,
  scrubber: Scrubber,
): Promise<{ evidence: RuntimeEvidence; limitations: string[] }> {
  const limitations: string[] = [];
  const tidy = (text: string, most = MAX_ROW_CHARS): string => truncate(scrubber.scrub(text), most);
  const firstRows = <Row>(name: string, rows: Row[] = []): Row[] => {
    const distinct = [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
    if (distinct.length > MAX_ROWS)
      limitations.push(`Only the first ${MAX_ROWS} of ${plural(distinct.length, name)} were kept.`);
    return distinct.slice(0, MAX_ROWS);
  };
  const wholeLog = await scrubber.scrubLog(log);
  if (wholeLog.length > MAX_LOG_CHARS)
    limitations.push(`Only the last ${MAX_LOG_CHARS} characters of the server log were kept.`);
  if (seen?.shotsLeftOut) limitations.push(`Only ${MAX_SHOTS} screenshots were taken.`);
  const evidence = {
    server_log: wholeLog.slice(-MAX_LOG_CHARS),
    console: firstRows('console message', seen?.console).map(({ level, text, location }) => ({
      level,
      text: tidy(text),
      location: tidy(location),
    })),
    network: firstRows('failed request', seen?.network).map((row) => ({
      ...row,
      url: tidy(row.url),
      error: tidy(row.error),
    })),
    screenshots: (seen?.shots ?? []).map(({ label, url, text }, i) => ({
      label: tidy(label),
      file: `screenshot-${i + 1}.png`,
      url: tidy(url),
      text: tidy(text, MAX_PAGE_CHARS),
    })),
  };
  return { evidence, limitations };
}

/** Each lens gets one kind of evidence, and none of the others. */
export function exhibitsOf(
  evidence: RuntimeEvidence,
  pictures: Buffer[],
  circumstances: string,
): Record<RuntimeLens, Exhibit> {
  const pages = evidence.screenshots.map(
    ({ label, url, text }, i) => `Screenshot ${i + 1}: ${label}, at ${url}\n${text}\n`,
  );
  return {
    ui: {
      circumstances,
      parts: [{ source: 'screenshots', entries: pages }],
      images: pictures.map((png) => png.toString('base64')),
    },
    backend: { circumstances, parts: [{ source: 'server_log', entries: splitLines(evidence.server_log) }] },
    frontend: {
      circumstances,
      parts: [
        { source: 'console', entries: evidence.console.map(consoleLine) },
        { source: 'network', entries: evidence.network.map(networkLine) },
      ],
    },
  };
}
