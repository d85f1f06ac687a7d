// npm run generate. Writes the files that derive from the source. A test fails when one is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import manifest from '../package.json';
import { commandLine } from '../src/cli/options';
import { budgetsSchema, DEFAULT_BUDGETS, teamConfigSchema } from '../src/context/config';
import { auditSchema } from '../src/report/audit';

const root = join(__dirname, '..');

function schemaFile(title: string, schema: z.ZodType, extra = {}): string {
  // As input, the audit schema allows unknown keys, which later releases add.
  return `${JSON.stringify({ title, ...extra, ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }) }, null, 2)}\n`;
}

function table(header: string[], rows: string[][]): string {
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(row).join('\n');
}

const code = (value: unknown): string =>
  value === '' ? '' : `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``;
const oneOf = (choices?: readonly string[]): string =>
  choices ? ` One of ${choices.map(code).join(', ')}.` : '';

const TABLES = {
  settings: table(
    ['Setting', 'Default', 'Meaning'],
    Object.entries(manifest.contributes.configuration.properties).map(([name, setting]) => [
      code(name) + (setting.scope === 'machine' ? ' †' : ''),
      code(setting.default),
      (setting.markdownDescription ?? setting.description) + oneOf(setting.enum),
    ]),
  ),
  flags: table(
    ['Flag', 'Meaning'],
    commandLine().options.map(({ flags, description, argChoices }) => [
      code(flags),
      `${description}.${oneOf(argChoices)}`,
    ]),
  ),
  budgets: table(
    ['Budget', 'Default', 'Meaning'],
    Object.entries(budgetsSchema.shape).map(([name, { description }]) => [
      code(name),
      code(DEFAULT_BUDGETS[name]),
      description,
    ]),
  ),
};

/** The page, with what stands between each pair of `<!-- name -->` marks written anew. */
function settingsPage(): string {
  const page = readFileSync(join(root, 'docs', 'settings.md'), 'utf8').replaceAll('\r\n', '\n');
  return page.replace(/(<!-- (\w+) -->).*?\1/gs, (_, mark, name) => `${mark}\n\n${TABLES[name]}\n\n${mark}`);
}

export const GENERATED = {
  'media/schemas/audit.schema.json': schemaFile('Review Deep audit file', auditSchema),
  'media/schemas/config.schema.json': schemaFile('Review Deep team config', teamConfigSchema, {
    allowComments: true,
    allowTrailingCommas: true,
  }),
  'docs/settings.md': settingsPage(),
};

if (require.main === module) {
  for (const [path, text] of Object.entries(GENERATED)) writeFileSync(join(root, path), text);
}
