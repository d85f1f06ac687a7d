import '../base/zod';
import * as z from 'zod';
import { distance, parsePlace } from '../base/place';
import { findingSchema, type Finding } from './finding';
import { quotedCode } from './quoted-code';
import type { Sources } from './quotes';
import { shareHalfTheirWords } from './similarity';

export const comparisonSchema = z.object({
  previous: z.string().describe("The timestamp of this branch's last review."),
  new: z.array(z.string()).describe('Ids of open findings that it did not have.'),
  persisting: z.array(z.string()),
  resolved: z
    .array(findingSchema.pick({ id: true, severity: true, title: true, file_line: true }))
    .describe('Its open findings whose code has changed since, or that a verifier has now rejected.'),
});
export type ReviewComparison = z.infer<typeof comparisonSchema>;

export interface Previous {
  timestamp: string;
  open: Finding[];
  /** False when this review reads other text, so that absent code proves nothing. */
  comparable: boolean;
}

/** New, persisting and resolved. A finding that merely was not repeated is none of them. */
export function compareWith(previous: Previous, findings: Finding[], sources: Sources): ReviewComparison {
  const whereNow = (finding: Finding): ReturnType<Sources['locate']> => {
    const { file, start, end } = parsePlace(finding.file_line);
    const located = sources.locate({
      file,
      start_line: start,
      end_line: end,
      excerpt: quotedCode(finding),
    });
    return located?.side === finding.side ? located : undefined;
  };
  const earlier = previous.open.map((finding) => ({ finding, place: whereNow(finding)?.place }));
  const isHeir = (now: Finding, { finding, place }: (typeof earlier)[number]): boolean => {
    const here = parsePlace(now.file_line);
    const sameWords = shareHalfTheirWords(now.title, finding.title);
    if (now.id === finding.id) return true;
    return place
      ? distance(place, here) === 0 && (now.category === finding.category || sameWords)
      : sameWords && here.file === parsePlace(finding.file_line).file;
  };

  const open = findings.filter(({ status }) => status === 'open');
  const persisting = open.filter((now) => earlier.some((one) => isHeir(now, one)));
  const resolved = earlier.filter((one) => {
    const heirs = findings.filter((now) => isHeir(now, one));
    return heirs.length > 0
      ? heirs.every(({ status }) => status === 'rejected')
      : previous.comparable && !one.place;
  });
  return {
    previous: previous.timestamp,
    new: open.filter((now) => !persisting.includes(now)).map(({ id }) => id),
    persisting: persisting.map(({ id }) => id),
    resolved: resolved.map(({ finding: { id, severity, title, file_line } }) => ({
      id,
      severity,
      title,
      file_line,
    })),
  };
}
