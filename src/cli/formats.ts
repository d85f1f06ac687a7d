import {
  auditOf,
  briefOf,
  emptyBrief,
  renderCodeScanning,
  renderEmptySarif,
  renderMarkdown,
  renderSarif,
  type ReviewResult,
} from '../review';
import type { Format } from './options';
import { asJson, hasColour, print, printColoured } from './terminal';
import { renderText } from './text-report';

interface Writer {
  /** `next` has the commands to type next. */
  write: (result: ReviewResult, next: string[]) => void;
  /** What a program gets when there was nothing to review. Without it, the format is for people. */
  empty?: (why: string) => string;
}

export const WRITERS: Record<Format, Writer> = {
  text: {
    write: (result, next) =>
      printColoured(renderText(result, { next, hasColour: hasColour(), columns: process.stdout.columns })),
  },
  markdown: { write: ({ review, jsonPath }) => print(renderMarkdown(review, jsonPath)) },
  json: { write: ({ review }) => print(asJson(auditOf(review))), empty: () => asJson(null) },
  findings: {
    write: ({ review, jsonPath }) => print(asJson(briefOf(review, jsonPath))),
    empty: (why) => asJson(emptyBrief(why)),
  },
  sarif: { write: ({ review }) => print(renderSarif(review)), empty: renderEmptySarif },
  'code-scanning': {
    write: ({ review }) => print(renderCodeScanning(review)),
    empty: () => renderCodeScanning(),
  },
};
