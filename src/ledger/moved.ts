import { minBy } from '../base/collections';
import { linesAt, type Place } from '../base/place';
import { surroundingsOf } from '../change/mapping';
import type { Evidence } from '../findings/claim';
import type { Finding } from '../findings/finding';
import { wordsOf } from '../findings/same';
import type { Found, Present } from './present';

/** An earlier finding with its place, evidence and fix in this review's text. Its code is empty if it has no place there. */
export async function moved(
  finding: Finding,
  found: Found,
  texts: Record<string, string>,
  present: Present,
): Promise<Finding> {
  const { quote, ruling, fix } = finding;
  const place =
    found.lines === 'changed' ? narrowed(finding, found) : found.lines === 'same' ? found.place : undefined;
  const text = found.text ?? [];
  const code = place ? linesAt(text, place).join('\n') : '';
  const isOwnCode = finding.kind === 'code' && quote.side === 'new';

  const follow = async (evidence: Evidence[]): Promise<Evidence[]> => {
    const each = evidence.map(async (one) => {
      const now = await present.find({ place: one.place, code: one.excerpt }, texts[one.place.file]);
      // Removed code, and code whose reviewed text is not kept, has only its quote to go by.
      const at =
        now?.lines === 'same' ? now.place : now && present.sources.locate(present.renamed(one))?.place;
      return at ? [{ ...one, place: at }] : [];
    });
    return (await Promise.all(each)).flat();
  };
  const edit =
    fix.edit &&
    (await present.find(
      { place: fix.edit.place, code: fix.edit.original },
      texts[fix.edit.place.file],
      found.place.file,
    ));
  const fits = edit?.lines === 'same' && linesAt(text, edit.place).join('\n') === fix.edit?.original;
  return {
    ...finding,
    place: place ?? found.place,
    quote: {
      ...quote,
      code,
      excerpt: found.lines === 'changed' && place && isOwnCode ? code.trim() : quote.excerpt,
      surroundings: surroundingsOf(text, (place ?? found.place).start),
    },
    related: await follow(finding.related),
    ruling: ruling && { ...ruling, evidence: await follow(ruling.evidence) },
    fix: { ...fix, edit: fits && fix.edit ? { ...fix.edit, place: edit.place } : undefined },
    proof: found.lines === 'same' ? finding.proof : undefined,
    folded: undefined,
    // A note tells of one review.
    notes: [],
  };
}

/** Of the lines that replaced it, those most like it. Undefined when nothing of it is left in them. */
function narrowed({ place, quote }: Finding, { place: region, text = [] }: Found): Place | undefined {
  const size = Math.min(place.end - place.start, region.end - region.start);
  const words = wordsOf(quote.code);
  const shared = (window: Place): number =>
    [...wordsOf(linesAt(text, window).join('\n'))].filter((word) => words.has(word)).length;
  const windows = Array.from({ length: region.end - region.start - size + 1 }, (_, i) => ({
    ...region,
    start: region.start + i,
    end: region.start + i + size,
  }));
  const best = minBy(windows, (window) => -shared(window));
  return best && (windows.length === 1 || 2 * shared(best) >= words.size) ? best : undefined;
}
