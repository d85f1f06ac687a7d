import type { Redactor } from '../../context/redaction';

const NAME = String.raw`(?<![a-z])((cookie)s?|authorization|x[-_]api[-_]key|x[-_][\w-]{1,20}[-_]token)`;
/** As in a header, an object or a list of pairs. */
const SEPARATOR = String.raw`((?:\\?["']?[ \t]*(?:=>|[:=])|["'],(?= ?b?["']))[ \t]*)`;
const VALUE = String.raw`(\[[^\]]{0,4000}\]|\{[^}]{0,4000}\}|"(?:\\.|[^"\\\n])*"|b?'[^'\n]*'|[^\n]+)`;
const HEADER = new RegExp(NAME + SEPARATOR + VALUE, 'gi');
const QUERY_SECRET =
  /([?&#;][\w.-]{0,30}(?:token|secret|password|api[_-]?key|signature|session(?:_?id)?)=)[^\s&#"']+/gi;

/** A shorter value, such as `en` or `true`, is no secret and occurs everywhere. */
const MIN_SECRET_LENGTH = 8;

/** Hides what a running app gives away beyond the secrets of source code: cookies and credentials in headers and URLs. */
export class Scrubber {
  private readonly cookies = new Set<string>();

  constructor(private readonly redactor: Redactor) {}

  /** These are then hidden wherever they occur. */
  learnCookies(cookies: { value: string }[]): void {
    for (const { value } of cookies) if (value.length >= MIN_SECRET_LENGTH) this.cookies.add(value);
  }

  /** Lines keep their numbers. */
  scrub(text: string): string {
    const withoutHeaders = text
      .replace(HEADER, (_, name: string, cookie: string | undefined, separator: string, value: string) => {
        const hidden = value.replace(/[^\n]+/g, `[REDACTED:${cookie ? 'cookie' : 'authorization'}]`);
        return name + separator + hidden;
      })
      .replace(QUERY_SECRET, '$1[REDACTED:token]');
    return this.redactor.redact(
      [...this.cookies].reduce((rest, value) => rest.replaceAll(value, '[REDACTED:cookie]'), withoutHeaders),
    );
  }

  /** With the slower rules for whole files too. */
  async scrubLog(log: string): Promise<string> {
    return this.redactor.redactFile('server.log', this.scrub(log));
  }
}
