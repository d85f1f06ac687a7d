// npm run generate. Writes the files that derive from the source. A test fails when one is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import manifest from '../package.json';
import { commandLine } from '../src/cli/options';
import { auditSchema } from '../src/report/audit';
import { commonFirst, type Setting } from '../src/settings/setting';
import { BUDGETS, SETTINGS } from '../src/settings/table';
import { teamConfigSchema } from '../src/settings/team';

const root = join(__dirname, '..');

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
}

function schemaFile(title: string, schema: z.ZodType, extra = {}): string {
  // As input, the audit schema allows unknown keys, which later releases add.
  return asJson({ title, ...extra, ...jsonSchemaOf(schema) });
}

function editorSetting({ schema, description, default: usual = '', editor, team }: Setting, index: number) {
  // The settings editor would show zod's bound on whole numbers, and has no form for an object with `propertyNames`.
  const shape = JSON.stringify(jsonSchemaOf(schema), (key, value) =>
    ['$schema', 'propertyNames'].includes(key) || value === Number.MAX_SAFE_INTEGER ? undefined : value,
  );
  return {
    order: index + 1,
    scope: editor,
    ...JSON.parse(shape),
    default: usual,
    markdownDescription: description + (team ? ' What you set wins over `.review/config.json`.' : ''),
  };
}

const rows = commonFirst(SETTINGS);
const properties = Object.fromEntries(
  rows
    .filter(([, { editor }]) => editor)
    .map(([name, row], i) => [`reviewDeep.${name}`, editorSetting(row, i)]),
);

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
    Object.entries(properties).map(([name, setting]) => [
      code(name) + (setting.scope === 'machine' ? ' †' : ''),
      code(setting.default),
      setting.markdownDescription + oneOf(setting.enum),
    ]),
  ),
  flags: table(
    ['Flag', 'Meaning'],
    commandLine().options.map(({ flags, description, argChoices, defaultValue }) => [
      code(flags),
      description + (defaultValue ? ` Default: ${JSON.stringify(defaultValue)}.` : '') + oneOf(argChoices),
    ]),
  ),
  budgets: table(
    ['Budget', 'Default', 'Meaning'],
    Object.entries(BUDGETS).map(([name, row]) => [
      code(name),
      row.default === undefined ? 'none' : code(row.default),
      row.description,
    ]),
  ),
  team: table(
    ['Key', 'In an override', 'Meaning'],
    rows
      .filter(([, { team }]) => team)
      .map(([name, { team, description }]) => [code(name), team === 'path' ? 'yes' : 'no', description]),
  ),
};

/** The page, with what stands between each pair of `<!-- name -->` marks written anew. */
function settingsPage(): string {
  const page = readFileSync(join(root, 'docs', 'settings.md'), 'utf8').replaceAll('\r\n', '\n');
  return page.replace(/(<!-- (\w+) -->).*?\1/gs, (_, mark, name) => `${mark}\n\n${TABLES[name]}\n\n${mark}`);
}

export const GENERATED = {
  'package.json': asJson({
    ...manifest,
    contributes: { ...manifest.contributes, configuration: { title: manifest.displayName, properties } },
  }),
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
