import { flatMapInSteps } from '../base/cancellable';
import { groupBy, memoized, unique } from '../base/collections';
import type { Place } from '../base/place';
import { listNames } from '../base/text';
import { addedLines, changedPaths, type Change, type FileChange } from '../change/change';
import { isProductCode, isSource, isTest } from '../change/file-kinds';
import { isCommentLine } from '../context/code/names';
import type { Detector, LocalClaim } from './detector';
import { tablesIn, type Column, type Table } from './syntax/sql-tables';

interface Reshaped {
  file: FileChange;
  table: Table;
  added: Column[];
  /** Only required ones: old tables keep them, and then refuse every insert. */
  removed: Column[];
}

const MIGRATION = /migrat|upgrade|alembic|flyway|liquibase|(^|\/)(V\d[\d_.]*__|\d{3,}[_-])[^/]*$|\.up\.sql$/i;
const UPGRADE_WORDS = ['ALTER TABLE', 'alter table', 'DROP TABLE', 'drop table'];
/** Signs of a store that is rebuilt, versioned or upgraded by a tool. */
const SELF_UPGRADING =
  /:memory:|mem:|unlink|os\.remove|rmSync|tempfile|mkdtemp|user_version|(schema|db|database)_?version|onUpgrade|table_info|information_schema/i;
const SCHEMA_TOOL = /(^|\/)(atlas\.hcl|\.skeema|sqldef\.ya?ml|[^/]+\.sqlproj|schema\.prisma)$/;
const MAX_FILES_READ = 40;

/** Each is sought in all that the change adds. A schema with more reshaped than this is generated. */
const MAX_TABLES = 100;

const tablesOf = memoized(tablesIn);

export const createTableWithoutMigration: Detector = async ({ change }) => {
  const suspects = (await flatMapInSteps(change.files, reshapedTables)).slice(0, MAX_TABLES);
  if (suspects.length === 0) return [];
  const paths = await change.head.paths();
  if (paths.some((path) => SCHEMA_TOOL.test(path))) return [];
  const names = suspects.flatMap(({ added, removed }) => [...added, ...removed].map(({ name }) => name));
  const matches = await change.head.search(unique([...UPGRADE_WORDS, ...names]), { wholeWord: true });
  const changed = new Set(changedPaths(change));
  const upgraders = [...groupBy(matches, ({ path }) => path)]
    .filter(
      ([path, found]) =>
        !isTest(path) &&
        (MIGRATION.test(path) ||
          (isSource(path) && found.some(({ text }) => /(alter|drop) table/i.test(text)))),
    )
    .map(([path]) => path)
    .sort((a, b) => Number(changed.has(b)) - Number(changed.has(a)));
  const upgrades = await Promise.all(
    upgraders
      .slice(0, MAX_FILES_READ)
      .map(async (path) => ({ path, text: (await change.head.read(path)) ?? '' })),
  );
  // A project with migrations may have one that no text search can tie to the column.
  const mayUpgrade =
    upgraders.length > MAX_FILES_READ ||
    paths.some((path) => MIGRATION.test(path)) ||
    upgrades.some(({ text }) => /drop table|alter table[^;\n]*([{%]|["'`]\s*\+)/i.test(text));

  return flatMapInSteps(suspects, (suspect) => {
    const { file, table } = suspect;
    const isUnmigrated = (column: Column): boolean =>
      !upgrades.some(({ path, text }) =>
        path !== file.path && MIGRATION.test(path) && changed.has(path)
          ? hasWord(text, table.name) && hasWord(text, column.name)
          : alters(text, table, column),
      );
    const added = suspect.added.filter(isUnmigrated);
    const removed = suspect.removed.filter(isUnmigrated);
    return added.length + removed.length > 0
      ? [claimAbout({ file, table, added, removed }, change, mayUpgrade)]
      : [];
  });
};

function reshapedTables(file: FileChange): Reshaped[] {
  const { path, oldLines, newLines } = file;
  if (!isProductCode(path) || !oldLines.some((text) => /create\s+table/i.test(text))) return [];
  const lower = ({ name }: Table | Column): string => name.toLowerCase();
  const columnsByTable = (lines: string[]): Map<string, Column[]> =>
    new Map(
      [...groupBy(tablesOf(lines), lower)].map(([name, twins]) => [
        name,
        twins.flatMap(({ columns }) => columns),
      ]),
    );
  const before = columnsByTable(oldLines);
  const after = columnsByTable(newLines);
  const namesOf = memoized((columns: Column[]) => new Set(columns.map(lower)));
  const without = (columns: Column[], others: Column[] = []): Column[] =>
    columns.filter((column) => !namesOf(others).has(lower(column)));
  const lost = new Map(
    [...before].map(([name, old]) => [
      name,
      without(old, after.get(name)).filter(({ required }) => required),
    ]),
  );
  const drops = newLines.join('\n').matchAll(/drop\s+table\s+(?:if\s+exists\s+)?(?:\w+\.)?\W?(\w+)/gi);
  const rebuilt = new Set([...drops].map(([, name]) => name?.toLowerCase()));
  return tablesOf(newLines).flatMap((table) => {
    const old = before.get(lower(table)) ?? [];
    const added = without(table.columns, old);
    const removed = lost.get(lower(table)) ?? [];
    return old.length > 0 && added.length + removed.length > 0 && !rebuilt.has(lower(table))
      ? [{ file, table, added, removed }]
      : [];
  });
}

function alters(text: string, table: Table, column: Column): boolean {
  return [
    ...text.matchAll(/alter\s+table\b((?!(?:alter|create)\s+table|\b(?:select|insert)\b)[^;]){0,1000}/gi),
  ].some(([statement]) =>
    // A statement built at run time takes its column from a string elsewhere in the file.
    /[{%]|["'`]\s*\+\s*\w/.test(statement.split('\n')[0] ?? '') &&
    new RegExp(`["'\`]${column.name}["'\`]`).test(text)
      ? true
      : hasWord(statement, table.name) && hasWord(statement, column.name),
  );
}

function claimAbout(
  { file, table, added, removed }: Reshaped,
  change: Change,
  mayUpgrade: boolean,
): LocalClaim {
  const uses = queriesOf(change, table, added);
  const isCertain =
    table.ifNotExists && uses.length > 0 && !mayUpgrade && !SELF_UPGRADING.test(file.newLines.join('\n'));
  const columns = listNames((added.length > 0 ? added : removed).map(({ name }) => `\`${name}\``));
  const line = added[0]?.line ?? table.start;
  return {
    strength: isCertain ? 'certain' : 'lead',
    lens: 'bugs',
    severity: isCertain ? 'Block' : 'Nit',
    category: 'contract',
    antiPattern: 'create-table-without-migration',
    title: `Table \`${table.name}\` ${added.length > 0 ? 'gains' : 'loses'} ${columns} with no migration`,
    rationale: `Only a new database runs this CREATE TABLE, and no ALTER TABLE or migration was found for ${columns}. ${
      added.length > 0
        ? 'On an existing one, queries that use the new shape fail.'
        : 'An existing one still demands a value, so inserts fail.'
    }`,
    fix: `Add a new migration, or an \`ALTER TABLE ${table.name}\` at startup, that upgrades existing databases.`,
    place: { file: file.path, start: line, end: added.length > 0 ? line : table.end },
    related: uses.slice(0, 3),
  };
}

/** Added lines that name a new column inside a query on the table. */
function queriesOf({ files }: Change, table: Table, columns: Column[]): Place[] {
  const query = new RegExp(String.raw`\b(from|into|update|join)\s+\W?${table.name}\b`, 'i');
  const column = new RegExp(String.raw`\b(${columns.map(({ name }) => name).join('|')})\b`, 'i');
  return files
    .filter(({ path }) => columns.length > 0 && isProductCode(path))
    .flatMap((file) =>
      addedLines(file)
        .filter(({ text }) => column.test(text) && !isCommentLine(text))
        .filter(({ line }) => query.test(file.newLines.slice(Math.max(0, line - 3), line + 2).join('\n')))
        .filter(({ line }) => !tablesOf(file.newLines).some(({ start, end }) => start <= line && line <= end))
        .map(({ line }) => ({ file: file.path, start: line, end: line })),
    );
}

function hasWord(text: string, word: string): boolean {
  return new RegExp(String.raw`\b${word}\b`, 'i').test(text);
}
