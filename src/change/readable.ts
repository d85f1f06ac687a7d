import { REDACTED, splitLines } from '../base/text';
import type { FileChange } from './change';
import { isMinified, isNotebook } from './file-kinds';
import { cellsOf } from './notebook';

// What is not text for reading is left out, and the code around it is read. Line numbers are kept.

export const BLOB = '[ELIDED:data]';
export const MINIFIED = '[ELIDED:minified]';
const LONG = 1000;

/** No person writes a longer line of code. */
const MAX_CODE_LINE = 5000;

/** Base64, hex and percent-encoding; then lists of numbers, and SVG paths. `{1000,}` would overflow the stack. */
const ENCODED = /(?<![\w+/=%-])[\w+/=%-]{1000}[\w+/=%-]*|(?<![\w+/=%\\-])(?:\\x[\da-f]{2}){250}[\\x\da-f]*/gi;
const DIGIT = String.raw`[\d., xa-fMLHVCSQTZ-]`;
const NUMBERS = new RegExp(`(?<!${DIGIT})${DIGIT}{1000}${DIGIT}*`, 'gi');

/** A line of a blob that is wrapped over many. */
const WRAPPED =
  /^\s*(?:\+\s*)?b?["']?(?:[A-Za-z\d+/=]{60,}(?:\\n)?["']?|(?:-?\d[\w.]{0,20}, ?){8,}[\w.-]*)[ ,+\\]*$/;
const MIN_WRAPPED_LINES = 100;

/** The lines as a review reads them. The same array, where that leaves them as they are. */
export function readableLines(path: string, lines: string[]): string[] {
  const read = (isNotebook(path) && cellsOf(lines)) || lines;
  const elided = read.map((line) => (line.length < LONG ? line : withoutBlobs(path, line)));
  let run = 0;
  for (let i = 0; i <= read.length; i++) {
    const line = read[i];
    if (line !== undefined && line.length < LONG && WRAPPED.test(line)) run++;
    else {
      if (run >= MIN_WRAPPED_LINES) elided.fill(BLOB, i - run, i);
      run = 0;
    }
  }
  return elided.some((line, i) => line !== lines[i]) ? elided : lines;
}

export function readableText(path: string, text: string): string {
  const lines = splitLines(text);
  const read = readableLines(path, lines);
  return read === lines ? text : read.map((line) => `${line}\n`).join('');
}

function withoutBlobs(path: string, line: string): string {
  const isData = (run: string): boolean => 4 * run.replace(/\D/g, '').length > run.length;
  const rest = line.replace(ENCODED, BLOB).replace(NUMBERS, (run) => (isData(run) ? BLOB : run));
  return rest.length > MAX_CODE_LINE && isMinified(path, [rest]) ? MINIFIED : rest;
}

const AROUND = 60;

/** A finding quotes its whole line, and a minified one may be a megabyte. */
export function aroundSecrets(file: FileChange): FileChange {
  const shortened = (line: string): string =>
    line
      .split(new RegExp(`(${REDACTED.source})`))
      .map((part) => (part.length > 4 * AROUND ? part.slice(0, AROUND) + BLOB + part.slice(-AROUND) : part))
      .join('');
  return { ...file, newLines: file.newLines.map((line) => (line.length < LONG ? line : shortened(line))) };
}
