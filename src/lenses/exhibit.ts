import { joinSections, section } from '../context/material';

export const RUNTIME_LENSES = ['ui', 'backend', 'frontend'] as const;
export type RuntimeLens = (typeof RUNTIME_LENSES)[number];

export const EXHIBIT_SOURCES = ['screenshots', 'server_log', 'console', 'network'] as const;

/** What one runtime lens is shown of the running app. Its text is redacted. */
export interface Exhibit {
  /** What was done to the app. */
  circumstances: string;
  /** One entry for each screenshot, log line or row of the audit file's evidence. */
  parts: { source: (typeof EXHIBIT_SOURCES)[number]; entries: string[] }[];
  /** PNGs in base64. */
  images?: string[];
}

export function renderExhibit({ circumstances, parts }: Exhibit): string {
  return joinSections(
    section('run', circumstances),
    ...parts.map(({ source, entries }) => section(source, entries.join('\n') || '(nothing was recorded)')),
  );
}
