import '../base/zod';
import * as z from 'zod';
import { groupBy } from '../base/collections';
import { globMatcher } from '../base/globs';
import { firstIssue } from '../base/jsonc';
import { splitLines, truncate } from '../base/text';
import type { Change } from '../change/change';
import { isLockfile, isMinified, isProse, isSecretBearing, isTest } from '../change/file-kinds';
import { NOT_A_CELL } from '../change/notebook';
import type { Tree } from '../change/tree';
import { looseEnum } from '../model/json';
import type { ToolSpec } from '../model/model';
import type { Toolbox } from '../model/session';

const MAX_LINES = 400;
const MAX_LINE_LENGTH = 400;
const MAX_MATCHES = 60;
const MAX_MATCHES_PER_FILE = 12;
const MAX_PATHS = 300;

interface Sides {
  old: Tree;
  new: Tree;
  isHidden: (path: string) => boolean;
}

function tool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input, sides: Sides) => Promise<string>,
): { spec: ToolSpec; run: (input: unknown, sides: Sides) => Promise<string> } {
  const inputSchema = { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined };
  return {
    spec: { name, description, inputSchema },
    run: async (input, sides) => {
      const parsed = schema.safeParse(input);
      return parsed.success ? run(parsed.data, sides) : `Bad input: ${firstIssue(parsed.error).cause}.`;
    },
  };
}

const pathGlob = z
  .string()
  .max(200)
  .optional()
  .describe('Only paths that match, such as `src/**` or `*.py`.');

const TOOLS = [
  tool(
    'read_file',
    `Reads up to ${MAX_LINES} numbered lines of a file, after the change (new) or before it (old).`,
    z.object({
      path: z.string().describe('From the repository root.'),
      side: looseEnum(['new', 'old']).optional(),
      start_line: z.number().optional(),
      end_line: z.number().optional(),
    }),
    async ({ path: given, side = 'new', start_line: from = 1, end_line: to }, sides) => {
      const path = given.replace(/^\.\//, '');
      if (sides.isHidden(path)) return 'This file is withheld from review.';
      const text = await sides[side].read(path);
      if (text === undefined) return `There is no such text file on the ${side} side.`;
      const lines = splitLines(text);
      const start = Math.max(1, Math.trunc(from));
      const last = Math.min(lines.length, to && to >= start ? Math.trunc(to) : Infinity);
      if (start > last) return `The file has ${lines.length} lines.`;
      const rows: string[] = [];
      let end = start - 1;
      while (end < last && rows.length < MAX_LINES) {
        const line = lines[end++] ?? '';
        if (line !== NOT_A_CELL) rows.push(`${end}  ${truncate(line, MAX_LINE_LENGTH)}`);
      }
      return `Lines ${start}-${end} of ${lines.length}:\n${rows.join('\n')}`;
    },
  ),
  tool(
    'search',
    'Finds the lines that hold a literal, case-sensitive text (not a regular expression), after the change.',
    z.object({ text: z.string().min(2).max(200), path_glob: pathGlob }),
    async ({ text, path_glob: glob }, sides) => {
      const inScope = scopeOf(glob, sides);
      const matches = (await sides.new.search([text])).filter(
        ({ path }) => inScope(path) && !isLockfile(path) && !isMinified(path),
      );
      const files = [...groupBy(matches, ({ path }) => path)].sort(([a], [b]) => rankOf(a) - rankOf(b));
      const found = await Promise.all(
        files.slice(0, MAX_MATCHES).map(async ([path, inFile]) => {
          // Checked again in the redacted text, or a search could spell a secret out.
          const lines = splitLines((await sides.new.read(path)) ?? '');
          const shown = inFile.filter(({ line }) => lines[line - 1]?.includes(text));
          return shown.map(({ line }) => `${path}:${line}: ${truncate(lines[line - 1]?.trim() ?? '', 200)}`);
        }),
      );
      const rows = found
        .flatMap((inFile) => inFile.slice(0, found.length > 1 ? MAX_MATCHES_PER_FILE : MAX_MATCHES))
        .slice(0, MAX_MATCHES);
      const more = files.length > MAX_MATCHES || found.flat().length > rows.length;
      return rows.length === 0
        ? 'No match.'
        : rows.join('\n') + (more ? '\nThere are more; narrow the text or path_glob.' : '');
    },
  ),
  tool(
    'list_files',
    'Lists file paths after the change.',
    z.object({ path_glob: pathGlob }),
    async ({ path_glob: glob }, sides) => {
      const paths = (await sides.new.paths()).filter(scopeOf(glob, sides));
      const more = paths.length > MAX_PATHS ? `\n${paths.length - MAX_PATHS} more; narrow path_glob.` : '';
      return paths.length === 0 ? 'No file matches.' : paths.slice(0, MAX_PATHS).join('\n') + more;
    },
  ),
];

function scopeOf(glob: string | undefined, { isHidden }: Sides): (path: string) => boolean {
  const matches = glob && glob !== '.' ? globMatcher([glob]) : () => true;
  return (path) => matches(path) && !isHidden(path);
}

function rankOf(path: string): number {
  return isProse(path) ? 2 : isTest(path) ? 1 : 0;
}

/** The read-only tools. They see the two redacted trees of the snapshot, less the excluded files, and nothing else. */
export function toolboxFor({ base, head }: Change, isExcluded: (path: string) => boolean): Toolbox {
  const sides = {
    old: base,
    new: head,
    isHidden: (path: string) => isSecretBearing(path) || isExcluded(path),
  };
  return {
    specs: TOOLS.map(({ spec }) => spec),
    run: async (name, input) =>
      (await TOOLS.find(({ spec }) => spec.name === name)?.run(input, sides)) ?? 'There is no such tool.',
  };
}
