import type { Definition } from './definition';

/** Keywords, built-ins and everyday words. A search for one finds everything and says nothing. */
const COMMON = new Set(
  `add all and any append apply args array assert async await base bind body bool boolean break build byte call case catch
  char check class clear close code concat config const constructor content context continue copy count create ctx data date
  debug def default defer del delete describe dict each elif else end entries enum enumerate equal equals err error errorf event
  every except exception exec expect export exports extend extends false file filter final finally find float fmt for foreach format
  from func function get getattr has hasattr id import includes index info init input insert int integer interface is isinstance
  it item items join json key keys kwargs label len length let line list load log logger main make map match math max message
  method min model module name new next nil node none not null number object of open options output package params parse path
  pop print printf println private promise props public push put raise range read reduce remove replace request require resolve
  response result return round run self send set size slice some sort sorted split sprintf src start startswith state static status str
  string strip sum super switch test text that the then this throw time title tostring trim true try tuple type undefined update
  url use user util utils val value values var void warn warning while with write yield zip
  clone contains into is_empty isempty iter lock panic to_string unwrap`.split(/\s+/),
);

export function isSearchable(name: string): boolean {
  return (
    name.length >= 3 &&
    /^\w.*\w$/.test(name) &&
    !COMMON.has(name.toLowerCase()) &&
    !/^__\w+__$|^\d/.test(name)
  );
}

/** Made of several words, so that a match anywhere is unlikely to be chance. */
export function isDistinctive(name: string): boolean {
  return isSearchable(name) && /[a-z0-9][A-Z]|[A-Za-z0-9][_./:-][A-Za-z0-9]/.test(name);
}

export function isConstructor({ name, owner }: Definition): boolean {
  return /^(__init__|constructor|initialize|__construct)$/.test(name) || name === ownerName(owner);
}

/** The innermost of an owner's dotted names. */
export function ownerName(owner: string): string {
  return owner.slice(owner.lastIndexOf('.') + 1);
}

/** The word by which other code refers to a definition. */
export function nameInUse(definition: Definition): string {
  return isConstructor(definition) ? ownerName(definition.owner) : definition.name;
}

/** A file's name without folder or extension; for an index file, its folder's name. */
export function moduleName(path: string): string {
  const [file = '', folder = ''] = path.split('/').reverse();
  const stem = file.split('.')[0] ?? '';
  return /^(index|__init__|mod)$/.test(stem) ? folder : stem;
}

export function isImportLine(text: string): boolean {
  return /^\s*(import\b|from\s+\S+\s+import\b|using\s(?![^=]*\bnew\b|\()|(pub )?use\s|#\s*include|require(_relative)?\s|\}?\s*from\s+['"])|\brequire\(/.test(
    text,
  );
}

export function isCommentLine(text: string): boolean {
  return /^\s*(\/\/|\/?\*|#(?![\w[]))/.test(text);
}
