import { showControls } from '../base/text';
import type { Finding } from '../findings/finding';
import { editAsDiff, fenced } from '../report/markdown-text';
import type { Comment, Forge, Remark } from './forge';
import type { Anchor } from './shown-lines';
import { withoutMarkers, words } from './words';

// A finding's comment. Only a marker at the very start of our own comment counts, and no quoted text can stand there.

const MARKED = /^<!-- review-deep:finding (\S+)(?: (resolved|dismissed) -->\s+.*| -->)\s+/;
const MOST_EDIT_CHARS = 10_000;

export interface Posted {
  comment: Comment;
  findingId: string;
  state: 'open' | 'resolved' | 'dismissed';
}

export function postedIn(own: Comment[]): Posted[] {
  return own.flatMap((comment) => {
    const [, findingId, state = 'open'] = MARKED.exec(comment.body) ?? [];
    return findingId && comment.thread ? { comment, findingId, state: state as Posted['state'] } : [];
  });
}

/** The comment's body under a new state, which one line announces. */
export function restated({ comment, findingId }: Posted, state: Posted['state'], line: string): string {
  const opening = state === 'open' ? `${findingId} -->` : `${findingId} ${state} -->\n${line}`;
  return `<!-- review-deep:finding ${opening}\n\n${comment.body.replace(MARKED, '')}`;
}

/** Undefined for a finding outside the diff. */
export function remarkOf(
  finding: Finding,
  anchorOf: (place: Finding['place']) => Anchor | undefined,
  forge: Forge,
): Remark | undefined {
  const { id, severity, title, place, fix, finder } = finding;
  const edit = fix.edit && editAsDiff(fix.edit).length < MOST_EDIT_CHARS ? fix.edit : undefined;
  const atEdit = edit && anchorOf(edit.place);
  const suggestion =
    atEdit?.place.start === edit?.place.start &&
    atEdit?.place.end === edit?.place.end &&
    edit &&
    canSuggest(edit.replacement)
      ? forge.suggestion?.(edit.place.end - edit.place.start + 1)
      : undefined;
  const anchor = suggestion ? atEdit : anchorOf(place);
  const paragraphs = [
    `<!-- review-deep:finding ${id} -->`,
    `**${severity}: ${words(title, 200)}**`,
    ...explanationOf(finding),
    edit &&
      (suggestion ? fenced(edit.replacement, suggestion) : withoutMarkers(fenced(editAsDiff(edit), 'diff'))),
    `<sub>From the ${words(finder.lens)} lens, id \`${id}\`. If it is wrong, reply \`/dismiss\` with the reason.</sub>`,
  ];
  return anchor && { ...anchor, body: paragraphs.filter(Boolean).join('\n\n') };
}

export function explanationOf({ rationale, details: { scenario }, fix }: Finding): string[] {
  return [
    words(rationale),
    scenario && `When: ${words(scenario)}`,
    fix.description && `Fix: ${words(fix.description)}`,
  ].filter(Boolean);
}

/** A suggestion is applied to the letter, so one that would have to be altered to be safe is shown as a diff. */
function canSuggest(code: string): boolean {
  return withoutMarkers(showControls(code)) === code && !/^\s*\/[a-z]|```/im.test(code);
}
