// Keys that every visitor's browser or app receives by design.
import { lineBefore, type Secret } from './secret';

const PUBLIC_NAME =
  /(?:\b(?:VITE|REACT_APP|VUE_APP|GATSBY)_|public_?|publishable|anon_?key|site_?key)\w{0,60}\W{1,8}$/i;
const PUBLIC_VALUE = /^(pk_(live|test)_|pk\.|phc_|sb_publishable_|pubkey-|NRJS-)/;
const GOOGLE_CLIENT = /firebase|maps|current_key|google_api_key"|geo\.API_KEY/i;
const FIREBASE_CONFIG = /firebase|auth_?Domain|messaging_?Sender_?Id|storage_?Bucket|GCM_SENDER_ID/i;

function isPublic(text: string, { kind, grade, start, end }: Secret): boolean {
  if (kind !== 'google-key' && !(grade === 'likely' && /^(token|jwt)$/.test(kind))) return false;
  const before = lineBefore(text, start);
  const name = PUBLIC_NAME.exec(before)?.[0];
  if ((name && !/secret|password/i.test(name)) || PUBLIC_VALUE.test(text.slice(start, end))) return true;
  if (kind !== 'google-key') return false;
  // The same shape is secret when it is for a paid API, so the key must be the config's own.
  const isPlainName = /\bapi_?key\W{1,8}$|<string>$/i.test(before);
  const around = text.slice(Math.max(0, start - 500), end + 500);
  return GOOGLE_CLIENT.test(before) || (isPlainName && FIREBASE_CONFIG.test(around));
}

export function gradePublicKeys(text: string, secrets: Secret[]): Secret[] {
  return secrets.map((secret) => (isPublic(text, secret) ? { ...secret, grade: 'public' } : secret));
}
