import { indentOf } from '../../base/text';
import { noted, type Finding } from '../finding';
import type { Sources } from '../quotes';
import { damageOf } from './damage';
import { coversOnlyPart, flawOf, whyUnseen } from './flaws';
import { asWholeLines } from './fragment';
import { alignments, inFileStyle } from './indentation';
import { hasText, isIndentSensitive, repeatedAbove, repeatedBelow, siteAt, type Site } from './site';
import { unwrapped } from './unwrap';

type Fit = { rows: string[] } | { withheld: string };

const IN_DOUBT = { withheld: 'its indentation is in doubt' };

/** The finding with a ready-made fix that is safe to apply: as it was given, or mended, or none. */
export async function withFittedFix(finding: Finding, sources: Sources): Promise<Finding> {
  const { fix, quote } = finding;
  if (!fix.edit) return finding;
  const { place, replacement } = fix.edit;
  const fit = await fitted(
    replacement,
    siteAt(place, sources.linesOf(place.file)),
    quote.code,
    quote.excerpt,
  );
  if ('rows' in fit)
    return { ...finding, fix: { ...fix, edit: { ...fix.edit, replacement: fit.rows.join('\n') } } };
  return noted(
    { ...finding, fix: { ...fix, edit: undefined } },
    `No ready-made fix is offered: ${fit.withheld}.`,
  );
}

/** The lines to write at a site, or why there are none. `quoted` is the finding's lines, and `excerpt` what it cites of them. */
export async function fitted(
  replacement: string,
  site: Site,
  quoted: string,
  excerpt = quoted,
): Promise<Fit> {
  const { path, above, original, below } = site;
  const unseen = whyUnseen(path, [...original, replacement].join('\n'));
  if (unseen) return { withheld: unseen };
  if (/\r/.test([...original, replacement].join('\n')))
    return { withheld: 'a line ends in a carriage return alone' };

  const textWith = (rows: string[]): string => [...above, ...rows, ...below].join('\n');
  const check = async (rows: string[]): Promise<Fit> => {
    if (rows.join('\n') === original.join('\n')) return { withheld: 'it changes nothing' };
    const withheld =
      flawOf(rows, site) ??
      (coversOnlyPart(rows, site, quoted) ? 'it covers only a part of its lines' : undefined) ??
      (await damageOf(path, textWith(original), textWith(rows)));
    return withheld ? { withheld } : { rows };
  };

  const given = asWholeLines(unwrapped(replacement.split('\n'), site), site, excerpt);
  if (!given) return { withheld: 'it covers only a part of its line' };
  // Where nothing else differs, the indentation is the fix.
  const bare = (lines: string[]): string => lines.map((line) => line.trim()).join('\n');
  if (bare(given) === bare(original)) return check(given);

  const rows = inFileStyle(given, site);
  const aligned = alignments(rows, site);
  const readings: string[][] = [];
  for (const one of aligned) {
    const own = withoutNeighbours(one, site);
    // One repeated line may be meant, unless the file would break with it.
    if (one.length - own.length === 1 && !(await damageOf(path, textWith(original), textWith(one))))
      return { withheld: 'it repeats code from outside the lines that it replaces' };
    readings.push(own, one);
  }
  const mended = await firstFit(readings, check);
  if (aligned.includes(rows) || !isIndentSensitive(path) || !indentOf(rows.find(hasText))) return mended;
  // It may mean to move its code to another block, so it is trusted only if just one of the two can be right.
  const moved = await check(withoutNeighbours(rows, site));
  if (!('rows' in moved)) return mended;
  return 'rows' in mended ? IN_DOUBT : moved;
}

async function firstFit(readings: string[][], check: (rows: string[]) => Promise<Fit>): Promise<Fit> {
  let refusal: Fit | undefined;
  for (const rows of readings) {
    const fit = await check(rows);
    if ('rows' in fit) return fit;
    refusal ??= fit;
  }
  return refusal ?? IN_DOUBT;
}

function withoutNeighbours(rows: string[], site: Site): string[] {
  const rest = rows.slice(repeatedAbove(rows, site));
  return rest.slice(0, rest.length - repeatedBelow(rest, site));
}
