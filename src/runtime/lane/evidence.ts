import '../../base/zod';
import * as z from 'zod';

/** What the running app showed. All of its text is redacted. */
export const runtimeEvidenceSchema = z.object({
  server_log: z.string().describe('Standard output and error of the start command.'),
  console: z.array(
    z.object({
      level: z.enum(['exception', 'error', 'warning']),
      text: z.string(),
      location: z.string().describe('`<url>:<line>`, or empty.'),
    }),
  ),
  network: z
    .array(
      z.object({
        method: z.string(),
        url: z.string(),
        status: z.number().nullable().describe('Null when no answer came.'),
        error: z.string(),
      }),
    )
    .describe('Failed requests only.'),
  screenshots: z.array(
    z.object({
      label: z.string(),
      file: z.string().describe("A PNG, relative to the audit file's folder, with forward slashes."),
      url: z.string(),
      text: z.string().describe("The page's text at that moment."),
    }),
  ),
});
export type RuntimeEvidence = z.infer<typeof runtimeEvidenceSchema>;

export function consoleLine({ level, text, location }: RuntimeEvidence['console'][number]): string {
  return `${level}: ${text}${location && ` (${location})`}`;
}

export function networkLine({ method, url, status, error }: RuntimeEvidence['network'][number]): string {
  return [method, url, status, error].filter(Boolean).join(' ');
}
