// Secrets that are known by the name that they are assigned to.
import { anyOf, rule, type Rule } from './secret';
import { isExpression, isPassword, isToken, kindUnder, NAME_END } from './values';

const { raw } = String;

/** Sought by its end, which is rare, and only then read backwards. */
export const NAME = raw`${NAME_END}(?![\w-])(?<=(?<name>[\w.-]{1,60}))`;
export const QUOTED = raw`(?:[bru@]|""|'')?(?<quote>["'\x60])(?<value>(?:\\.|(?<=\w)''(?=\w)|(?!\k<quote>)[^\\\r\n]){4,2000})\k<quote>`;

const TYPE = raw`: ?(?:&(?:'static )?|\w{1,10}\[)?(?:str(?:ing)?|Final)[?\]]?(?: \| \w{4,9})?|(?: As)? string| \{ get; \w{3,4}; \}`;
const ASSIGNED = raw`["']?(?:\]|\[\d{0,4}\])?(?:${TYPE})?[ \t]{0,40}(?:[:?]=|=>|<-|:|=(?!>))[ \t]{0,40}`;
const NOT_A_BRANCH = raw`(?:(?<!\?[ \t]{1,20}["']?[\w.-]{1,60})|(?!["']? {0,4}:))`;
const TO_VALUE = raw`["']?,?\s{1,80}["']?value["']? ?[:=] ?`;
const TO_NAME = raw`,?\s{1,80}["']?(?:name|key)["']? ?[:=] ?["']?(?<name>[\w.-]{1,60})`;
const LINE_END = raw`(?=[ \t]{0,80}$|[ \t]{1,80}[#;])`;

/** A form with the groups `name` and `value`. */
export function named(
  form: string,
  accepts: (value: string, match: RegExpExecArray) => boolean = () => true,
): Rule {
  return rule(
    new RegExp(form, 'im'),
    (value, match) => accepts(value, match) && kindUnder(match.groups?.name ?? '', value),
  );
}

export const unquoted = (form: string): Rule => named(form, (value) => !isExpression(value));

/** The end is checked outside the regex, which would try it again after each character of each value in a long line. */
function unquotedUntil(form: string, end: RegExp): Rule {
  return named(form, (value, { input, index, 0: match }) => {
    const at = index + match.length;
    return end.test(input.slice(at, at + 100)) && !isExpression(value);
  });
}

/** Forms that mean the same in any text. */
export const assignedSecrets = anyOf(
  named(NAME + NOT_A_BRANCH + ASSIGNED + QUOTED),
  // A formatter moves a long value to the next line.
  named(raw`${NAME}${ASSIGNED}\r?\n[ \t]{1,40}${QUOTED}(?![ \t]{0,4}:)`),
  // A fallback for a setting, a setter, and a constant defined by a call.
  named(raw`${NAME}["']?[\])]? (?:\|\||\?\?|or) ${QUOTED}`),
  named(raw`${NAME}(?<=\b(?:set|with)\w{1,40})\(${QUOTED}\)`),
  named(
    raw`${NAME}(?<=(?:define|env|\.get|\.put|\.fetch|SetDefault|Property|Header)\( ?["'][\w.-]{1,60})["'], {0,40}${QUOTED}`,
  ),
  unquoted(raw`${NAME}(?<=\$\{[\w.-]{1,60}):[-=]?(?<value>[^\s?{}"']{6,200})\}`),
  // XML: an element, or one that is named by an attribute or by the element before it.
  named(
    raw`${NAME}(?:(?<=<[\w:.-]{1,60})(?: [^<>\n]{0,100})?|(?<=(?:name|key)="[\w.-]{1,60})"|<\/(?:key|name)>\s{0,80}<(?:string|value))>(?=\s{0,80}(?:<!\[CDATA\[)?(?<value>[^\s<][^<\r\n]{3,2000}?)(?:\]\]>)?\s{0,80}<\/)`,
  ),
  named(NAME + TO_VALUE + QUOTED),
  named(raw`\bvalue["']? ?[:=] ?${QUOTED}${TO_NAME}`),
  named(raw`${NAME}(?<=#define \w{1,60}|storePassword|keyPassword)[ \t]{1,40}${QUOTED}`),
  rule(
    /(?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=(?<value>[\w+/@!#%^&*~-][\w+/@!#%^&*~=-]{7,500})(?![\w.([])/,
    (value, [match]) =>
      (match.startsWith('PASS') ? /\d/.test(value) && isPassword(value) : isToken(value, 8)) && 'token',
  ),
);

/** In source code an unquoted value is a variable. Anywhere else it is the secret itself. */
export const unquotedSecrets = unquotedUntil(
  raw`${NAME}${ASSIGNED}(?<value>[^\s"'\x60]{4,2000})`,
  /^[ \t]*($|[\r\n])|^[ \t]+[#;]/,
);

export const shellSecrets = unquotedUntil(raw`${NAME}=(?<value>[^\s"'\x60;|&()]{4,2000})`, /^($|[\s;])/);

/** Forms that prose and code have too, with another meaning. */
export const settingSecrets = anyOf(
  unquoted(raw`- value: (?<value>[^\s"'\x60]{4,2000})${TO_NAME}`),
  unquoted(
    raw`${NAME}(?<=^[ \t-]{0,40}[\w.-]{1,60})${ASSIGNED}(?<value>[^\s"'\x60#]{1,100}(?: [^\s#;]{1,100}){1,12})${LINE_END}`,
  ),
  unquoted(raw`${NAME}: (?<value>[^\s"'\x60,{}]{4,2000})(?:, | ?\})`),
  unquoted(raw`${NAME}${TO_VALUE}(?<value>[^\s"'\x60]{4,2000})${LINE_END}`),
  unquoted(
    raw`${NAME}(?<=^(?:ENV )?[ \t]{0,20}[\w.-]{1,60})[ \t]{1,40}["']?(?<value>[^\s"'=:]{4,2000})["']?${LINE_END}`,
  ),
);

export const terraformDefaults = named(raw`${NAME}" \{[^{}]{0,300}?\bdefault {0,40}= ${QUOTED}`);

/** Where nothing is interpolated, `$word` is text, unless it is written as a variable of the environment. */
const dollarPassword = (opening: string): Rule =>
  rule(
    new RegExp(raw`(?:pass(?:word|wd|phrase)|pwd)${opening}(?<value>\$[a-z]{5,200}\d?)(?:["';<]|$)`, 'im'),
    (value) => /[a-z]/.test(value) && isPassword(value.slice(1), 5) && 'password',
  );

export const dollarsInStrings = dollarPassword(`(?:${ASSIGNED}["']|>|(?<=; ?\\w{3,8})=)`);
export const dollarsInSingleQuotes = dollarPassword(`${ASSIGNED}'`);
export const dollarsInSettings = dollarPassword(`${ASSIGNED}["']?`);

/** In a secret-bearing file only the names of variables may show. */
export const everyValue = rule(
  /^(?:(?:export )?[A-Za-z_][\w.]{0,39}[ \t]?=[ \t]?(?![=\r\n]|$))?(?<value>[^\r\n]+)/m,
  () => 'value',
  'possible',
);
