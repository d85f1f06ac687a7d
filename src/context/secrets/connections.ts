// Secrets in what opens a connection: URLs, connection strings, headers and commands.
import { NAME, named, QUOTED, unquoted } from './assignments';
import { isLogin } from './encoded';
import { anyOf, lineBefore, rule, type Rule } from './secret';
import { isExpression, isIdentifier, isPassword, isToken } from './values';

const { raw } = String;

const FIELD = '(?:server|data source|host|user(?: id|name)?|uid|database|driver|dsn|accountname|endpoint)';
/** Code can have `a = b; c = d;` too, so with spaces the field must open a string. */
const OTHER_FIELD = new RegExp(
  raw`(?:(?:^|[^\w.])${FIELD}=[^;,]{1,200}|["']${FIELD} =[^;]{1,200});|jdbc:|:\d{4},`,
  'i',
);

function isInConnectionString(value: string, { input, index, 0: match }: RegExpExecArray): boolean {
  const after = input.slice(index + match.length, index + match.length + 100).split('\n', 1)[0];
  return !isExpression(value) && OTHER_FIELD.test(`${lineBefore(input, index)} ${after};`);
}

const password = (regex: RegExp, kind = 'password'): Rule =>
  rule(regex, (value) => isPassword(value, 3) && kind);

/** After a flag's space there may be the next word of a sentence. */
const isArgument = (value: string): boolean =>
  !/^[a-z]+[.,:]?$|^[A-Z_]+$|^[-[<]/.test(value) && !isExpression(value);

export const connectionSecrets = anyOf(
  // Up to the last `@`, since people do not encode one in a password.
  password(/:\/\/[^\s:/@"'`]{0,100}:(?!\d{2,5}\?)(?<value>[^\s/"'`]{3,200})@[\w[]/, 'url-password'),
  // One with a slash could also be a port and a path, so it must look made by a machine.
  rule(
    /:\/\/[^\s:/@"'`]{0,100}:(?![\dA-Z_]{1,8}\/[a-z@])(?<value>[^\s@"'`]{8,200})@[\w[]/,
    (value) => value.includes('/') && isToken(value, 8) && 'url-password',
  ),
  password(/["'`=\s][\w.-]{1,40}:(?<value>[^\s/"'`]{3,200})@(?:tcp|unix)\(/, 'url-password'),
  password(/jdbc:oracle:\w{1,8}:\w{1,40}\/(?<value>[^\s@"']{3,200})@/, 'url-password'),
  unquoted(raw`${NAME}(?<=(?:\w[?&]|&amp;)[\w.-]{1,60})=(?<value>[^\s&#"'\x60<>\\;,)]{4,2000})`),
  rule(/[?&](?:sig|key|X-Amz-Signature)=(?<value>[\w%+/=-]{24,500})/, (value) => isToken(value) && 'token'),

  named(
    raw`${NAME} ?= ?(?<value>[^\s;"'\x60{](?:(?!<\/)[^;"'\x60\r\n]){3,500})(?=[;"'\x60]|<\/|$)`,
    isInConnectionString,
  ),
  // ODBC's braces also look like a template's.
  named(
    raw`${NAME}=\{(?<value>[^}\r\n]{6,200})\}`,
    (value, match) =>
      !/^[a-z_.]+\d?$/i.test(value) && !isIdentifier(value) && isInConnectionString(value, match),
  ),
  unquoted(raw`${NAME}(?<=\b(?:host|port|user|dbname)=[^\s,;]{1,100} password)=(?<value>[^\s"'\x60]{6,200})`),
  rule(
    new RegExp(
      raw`(?:IDENTIFIED (?:WITH \w{1,30} )?BY|(?:WITH|LOGIN|ENCRYPTED|(?:ALTER|CREATE) (?:USER|ROLE) \S{1,60}) PASSWORD) ${QUOTED}`,
      'i',
    ),
    (value) => isPassword(value) && 'password',
  ),

  rule(
    /\b(?:Bearer|Basic|Authorization["']?: ["']?(?:[Tt]oken|Bot|Api-?[Kk]ey)) (?<value>[\w+/.~=-]{8}[\w+/.~=-]*)/,
    (value) => (isToken(value, 20) || isLogin(value)) && 'authorization',
  ),
  rule(
    new RegExp(raw`${NAME}["']?(?<=auth["']?) ?[:=] ?["']?(?<value>[\w+/]{8,500}={0,2})`, 'i'),
    (value) => isLogin(value) && 'authorization',
  ),
  unquoted(raw`${NAME}(?<=["'][\w-]{1,60}): (?<value>[\w+/.~=-]{16,2000})["']`),

  named(raw`${NAME}(?<=(?:^|\s)--?[\w.-]{1,60})[ =](?<value>[^\s"'\x60]{4,2000})`, isArgument),
  named(raw`${NAME}(?<=--[\w-]{1,60})(?:["'],)? ${QUOTED}`, (value) => !/^-| /.test(value)),
  rule(
    /\b(?:(?:mysql|mariadb)\w{0,5} (?:[^\r\n]{0,200}? )?-p|(?:docker login|sshpass) (?:[^\r\n]{0,200}? )??-p ?|sqlcmd (?:[^\r\n]{0,200}? )?-P ?|redis-cli (?:[^\r\n]{0,200}? )?-a )["']?(?<value>[^\s"'`]{4,200})/,
    (value) => isPassword(value, 4) && 'password',
  ),
  password(/\becho ["']?[\w.-]{1,40}:(?<value>[^\s"'`]{3,200})["']? ?\| ?(?:sudo )?chpasswd/),
  rule(
    /\bcurl\s(?:[^\n]|(?<=\\\r?)\n){0,300}?(?<=\s)(?:-u ?|--user[ =])["']?[^\s:"']{1,100}:(?<value>[^\s"'`]{3,200})/,
    (value) => isPassword(value, 3) && 'password',
  ),
);
