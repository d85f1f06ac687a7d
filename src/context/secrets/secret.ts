/**
 * Surest first. `certain`: nothing else looks like it. `public`: a key that is meant to be shipped, so never more
 * than a lead. `likely`: worth asking about. `possible`: hidden, but not reported.
 */
export const GRADES = ['certain', 'public', 'likely', 'possible'] as const;

/** A secret, by its offsets in a text. */
export interface Secret {
  kind: string;
  start: number;
  end: number;
  grade: (typeof GRADES)[number];
}

/**
 * One way of finding secrets. Its time must be linear in the text, so in a regex every repetition that
 * can be followed by a failure has an upper bound.
 */
export type Rule = (text: string) => Secret[];

/** The secret is the group `value`, or else the whole match. `kindOf` turns a match down by giving no kind. */
export function rule(
  regex: RegExp,
  kindOf: (value: string, match: RegExpExecArray) => string | false | undefined,
  grade: Secret['grade'] = 'likely',
): Rule {
  const everywhere = new RegExp(regex, `${regex.flags}dg`);
  return (text) => {
    const secrets: Secret[] = [];
    everywhere.lastIndex = 0;
    for (let match = everywhere.exec(text); match; match = everywhere.exec(text)) {
      const [start, end] = match.indices?.groups?.value ?? [match.index, match.index + match[0].length];
      const kind = kindOf(text.slice(start, end), match);
      if (kind) secrets.push({ kind, start, end, grade });
    }
    return secrets;
  };
}

export const anyOf =
  (...rules: Rule[]): Rule =>
  (text) =>
    rules.flatMap((find) => find(text));

/** The guesses that overlap no secret. One that did would blur its bounds, by which it is told from others. */
export function apartFrom(secrets: Secret[], guesses: Secret[]): Secret[] {
  const isTaken = new Uint8Array(guesses.reduce((last, { end }) => Math.max(last, end), 0));
  for (const { start, end } of secrets) isTaken.fill(1, start, end);
  return guesses.filter(({ start, end }) => !isTaken.subarray(start, end).includes(1));
}

/** The end of the line up to an offset. */
export function lineBefore(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - 200), offset);
  return before.slice(before.lastIndexOf('\n') + 1);
}
