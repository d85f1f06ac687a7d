// A program as only the test knows it: each line has a hidden identity, and some hold planted problems.
// A version maps each file to its lines. Versions and lines are never changed in place.

export const FILES = ['cart.js', 'stock.js'];

/** The two problems that a line may hold, in a model's several wordings. One fix rewrites it, the other adds a guard. */
export const WORDINGS = {
  price: ['Price may be a string', 'Text gets concatenated', 'Amount lacks parsing', 'Sum goes wrong'],
  count: ['Quantity may be negative', 'Refund through minus one', 'No lower bound', 'Stock underflows'],
};

const textOf = (lines) => lines.map(({ text }) => `${text}\n`).join('');
export const linesOf = (version) => FILES.flatMap((file) => version[file]);
/** A file that is renamed gets a number. */
export const pathOf = (version, file) => version.paths?.[file] ?? file;
export const fileAt = (path) => path.replace(/\d+/, '');
export const filesOf = (version) =>
  Object.fromEntries(FILES.map((file) => [pathOf(version, file), textOf(version[file])]));

/** Where the line with this identity is. */
export function locate(version, id) {
  for (const file of FILES) {
    const at = version[file].findIndex((line) => line.id === id);
    if (at >= 0) return { file, at, line: version[file][at] };
  }
}

/** A problem is named `<its line's identity>:<its kind>`. */
export const lineOf = (problem) => problem.split(':')[0];
export const kindOf = (problem) => problem.split(':')[1];

export function holds(version, problem) {
  const line = locate(version, lineOf(problem))?.line;
  if (!line?.faults.includes(kindOf(problem))) return false;
  return kindOf(problem) === 'price' ? !line.text.includes('Number(') : !locate(version, `guard ${line.id}`);
}

export const problemsIn = (version) =>
  linesOf(version)
    .flatMap(({ id, faults }) => faults.map((kind) => `${id}:${kind}`))
    .filter((problem) => holds(version, problem));

/** The lines that replace the problem's line. */
export function fixOf(line, kind) {
  if (kind === 'price') return [{ ...line, text: line.text.replace('price', 'Number(price)') }];
  return [{ id: `guard ${line.id}`, text: '  assertPositive(count);', faults: [] }, line];
}

export function spliced(version, file, at, count, ...lines) {
  return { ...version, [file]: version[file].toSpliced(at, count, ...lines) };
}

export function functionsIn(version) {
  return FILES.flatMap((file) =>
    version[file].flatMap(({ text }, at, lines) => {
      const size = lines.slice(at).findIndex((line) => line.text === '}') + 2;
      return text.startsWith('export') ? { file, at, lines: lines.slice(at, at + size) } : [];
    }),
  );
}

/**
 * Whether the texts tell another story than the identities do, so that no reader could get it right: a line is edited
 * and its old text is typed elsewhere in its function, or a function leaves a file as a copy of it comes in.
 */
export function isAmbiguous(before, after) {
  const [was, is] = [functionsIn(before), functionsIn(after)];
  const heirOf = ({ file, lines }, all) => all.find((one) => one.file === file && one.lines[0] === lines[0]);
  return was.some((old) => {
    const heir = heirOf(old, is);
    if (!heir)
      return is.some(
        (one) =>
          one.file === old.file &&
          !heirOf(one, was) &&
          one.lines.slice(1, -2).some(({ text }) => old.lines.some((line) => line.text === text)),
      );
    const lacking = (a, b) =>
      a.lines.filter(({ id, text }) => !b.lines.some((line) => line.id === id && line.text === text));
    return lacking(old, heir).some(({ text }) => lacking(heir, old).some((line) => line.text === text));
  });
}

/** Makes lines, each with an identity of its own. */
export class Author {
  count = 0;

  line(text, faults = []) {
    return { id: `L${++this.count}`, text, faults };
  }

  name(stem) {
    return `${stem}${++this.count}`;
  }

  /** Three lines go before it, since two like claims any nearer are one finding by design. */
  statement(faults, text = `  charge(${this.name('order')}, price * count);`) {
    return [...[1, 2, 3].map(() => this.line(`  ${this.name('step')}();`)), this.line(text, faults)];
  }

  function(body) {
    const header = this.line(`export function ${this.name('handle')}(price, count) {`);
    return [header, ...body, this.line('}'), this.line('')];
  }
}
