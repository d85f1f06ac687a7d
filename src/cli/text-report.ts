import { join, relative } from 'node:path';
import picocolors from 'picocolors';
import { formatPlace, type Place } from '../base/place';
import { inert, oneLine, plural, showControls, truncate } from '../base/text';
import type { Finding } from '../findings/finding';
import { checkedInWords, comparisonInWords, rulesInWords, verdictInWords } from '../report/in-words';
import {
  findingsThatAre,
  formatCost,
  formatDuration,
  noveltyOf,
  openFindings,
  type Review,
} from '../report/review';
import type { ReviewResult } from '../review';

// A review for a person at a terminal. All text is made inert here, before any colour is put around it.

const MOST_LINES = 6;
const MOST_WIDTH = 110;

export interface Screen {
  hasColour: boolean;
  columns?: number;
  /** What to type next, a line each. */
  next: string[];
}

type Paint = (text: string) => string;
type Pen = ReturnType<typeof picocolors.createColors> & { width: number; placeOf: (place: Place) => string };

export function renderText(
  { review, root, jsonPath }: ReviewResult,
  { hasColour, columns, next }: Screen,
): string {
  const fromHere = (path: string): string =>
    showControls(relative(process.cwd(), path)).replaceAll('\n', '\\n');
  const pen: Pen = {
    ...picocolors.createColors(hasColour),
    width: Math.max(40, Math.min(columns || 100, MOST_WIDTH)),
    // Terminals open `path:line`, from the current folder.
    placeOf: ({ file, start }) =>
      formatPlace({ file: file && fromHere(join(root, file)), start, end: start }),
  };
  const open = openFindings(review);
  const inFull = open.filter(({ severity, folded }) => severity !== 'FYI' && !folded);
  const { verdict, usage, gaps, deferrals } = review;
  const tone = verdict.findings_fail ? pen.red : verdict.complete ? pen.green : pen.yellow;
  const name = verdictInWords(review);
  const facts = [`In ${review.mode} mode`, formatDuration(usage.duration_ms)];
  const saved = jsonPath ? `. Report: ${fromHere(jsonPath.replace(/json$/, 'md'))}` : '';
  const waiting = rulesInWords({
    ...review,
    rules: review.rules?.filter(({ status }) => status === 'not_yet'),
  });
  const dismissed = findingsThatAre('dismissed', review.findings).length;
  const setAside =
    dismissed > 0 ? `${plural(dismissed, 'finding')} ${dismissed > 1 ? 'are' : 'is'} dismissed.` : '';
  const sections = [
    ...inFull.map((finding) => findingLines(finding, review, pen)),
    open.filter((one) => !inFull.includes(one)).map((finding) => shortLine(finding, pen)),
    deferrals.flatMap(({ reason, toVerify, commands }) => [
      ...labelled('To confirm:', reason, pen.cyan, pen),
      ...wrapped(toVerify, pen, '  '),
      ...commands.map((command) => `  $ ${safe(command)}`),
    ]),
    waiting.length > 0 ? labelled('Rules:', waiting.join(' '), pen.cyan, pen) : [],
    gaps.flatMap(({ message }) => labelled('Incomplete:', message, pen.yellow, pen)),
    [
      ...labelled(
        `${name}:`,
        `${checkedInWords(review)} ${verdict.rationale} ${comparisonInWords(review).replace(/.$/, '$&.')} ${setAside}`,
        tone,
        pen,
      ),
      pen.dim(inert([...facts, formatCost(usage.cost_usd)].join(', ') + saved)),
      ...next.map(safe),
    ],
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function toneOf({ severity }: Finding, { red, yellow, blue }: Pen): Paint {
  return { Block: red, Nit: yellow, FYI: blue }[severity];
}

function shortLine(finding: Finding, pen: Pen): string {
  const { severity, place, title } = finding;
  return `${pen.bold(toneOf(finding, pen)(`${severity}:`))} ${safe(title)} ${pen.dim(inert(pen.placeOf(place)))}`;
}

function findingLines(finding: Finding, review: Review, pen: Pen): string[] {
  const { id, severity, title, place, rationale, details, related, fix, finder, alsoBy, quote } = finding;
  const indent = ' '.repeat(String(place.end).length + 2);
  const prose = (text: string): string[] => wrapped(text, pen, indent);
  const changed = (mark: string, code: string, paint: Paint): string[] =>
    code.split('\n').map((line) => paint(`${indent}${mark} ${codeLine(line)}`));
  const by = [finder.lens, ...alsoBy].join(', ');
  const tags = [
    `found by ${by}`,
    finding.confidence !== 'verified' && 'not verified',
    noveltyOf(finding, review),
    `id ${id}`,
  ];
  return [
    ...labelled(`${severity}:`, title, toneOf(finding, pen), pen, pen.bold),
    ...(place.file
      ? [
          `${indent.slice(1)}${pen.blue('-->')} ${inert(pen.placeOf(place))}${quote.side === 'old' ? ' (removed)' : ''}`,
        ]
      : []),
    ...snippetOf(finding, indent, pen),
    ...prose(rationale),
    ...(details.scenario ? prose(`When: ${details.scenario}`) : []),
    ...(finding.ruling?.informedBy
      ? prose(`Informed by a dismissal: ${finding.ruling.informedBy.reason}`)
      : []),
    ...related.slice(0, 3).map((one) => `${indent}See ${inert(pen.placeOf(one.place))}`),
    ...(fix.description || fix.edit ? prose(`Fix: ${fix.description}`) : []),
    ...(fix.edit
      ? [...changed('-', fix.edit.original, pen.red), ...changed('+', fix.edit.replacement, pen.green)]
      : []),
    pen.dim(indent + safe(tags.filter(Boolean).join('; '))),
  ];
}

/** The finding's lines, with a marker under what it quotes. */
function snippetOf(finding: Finding, indent: string, pen: Pen): string[] {
  const { quote, place } = finding;
  if (quote.side === 'new' && !quote.code) return [];
  const lines = (quote.side === 'old' ? quote.excerpt : quote.code).split('\n').map(codeLine);
  const quoted = quote.excerpt.split('\n').flatMap((line) => codeLine(line).trim() || []);
  const gutter = (text = ''): string => pen.blue(`${text.padStart(indent.length - 1)} |`);
  const room = pen.width - indent.length - 2;
  const rows = lines.slice(0, MOST_LINES).flatMap((line, i) => {
    const part = quoted.find((one) => line.includes(one)) ?? (lines.length === 1 ? line.trim() : '');
    // A long line is shown from just before its quote.
    const from = line.indexOf(part) + part.length > room ? Math.max(0, line.indexOf(part) - 10) : 0;
    const shown = truncate(from > 0 ? `…${line.slice(from + 1)}` : line, room);
    const at = line.indexOf(part) - from;
    const marker =
      ' '.repeat(columnsOf(shown.slice(0, at))) + '^'.repeat(columnsOf(shown.slice(at, at + part.length)));
    const row = `${gutter(quote.side === 'old' ? '-' : String(place.start + i))} ${shown}`;
    return part ? [row, `${gutter()} ${toneOf(finding, pen)(marker)}`] : [row];
  });
  return [gutter(), ...rows, ...(lines.length > MOST_LINES ? [`${gutter()} …`] : [])];
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;

function columnsOf(text: string): number {
  return [...text.replace(/\p{M}/gu, '').replace(WIDE, '  ')].length;
}

const codeLine = (line: string): string => inert(line.replace(/\r$/, '').replaceAll('\t', '    '));
const safe = (text: string): string => inert(oneLine(text));

function labelled(
  label: string,
  text: string,
  tone: Paint,
  pen: Pen,
  paint: Paint = (plain) => plain,
): string[] {
  const [first = '', ...rest] = wrapped(`${label} ${text}`, pen, '');
  return [pen.bold(tone(label)) + paint(first.slice(label.length)), ...rest.map((line) => paint(line))];
}

function wrapped(text: string, { width }: Pen, indent: string): string[] {
  const lines = safe(text).match(new RegExp(`\\S.{0,${width - indent.length - 2}}(?= |$)|\\S+`, 'g')) ?? [];
  // A break may put a CI system's log command at the start of a line.
  return lines.map((line) => indent + inert(line));
}
