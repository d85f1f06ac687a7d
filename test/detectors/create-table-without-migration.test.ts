import assert from 'node:assert/strict';
import { check } from './check-pattern';

const create = (table, more = '') =>
  `CREATE TABLE IF NOT EXISTS ${table} (\n  id INTEGER,\n  price DECIMAL(8, 2)${more}\n)`;
const ARCHIVED = ',\n  archived INTEGER';
const grown = (table, quote, extra = '') => [
  `${quote(create(table, ARCHIVED))}\n${extra}`,
  quote(create(table)),
];
const query = (table) => `run("SELECT id FROM ${table} WHERE archived = 0")`;
const sql = (text) => `${text};`;
const backticks = (text) => `db.exec(\`${text}\`)`;
const python = (text) => `db.execute("""${text}""")`;
const java = (text) =>
  `run(${text
    .split('\n')
    .map((line) => `"${line}"`)
    .join('\n + ')});`;
const checkTables = (files) => check('create-table-without-migration', files);

describe('create-table-without-migration', () => {
  it('flags columns that existing databases never get', async () => {
    const found = await checkTables({
      'a.ts': ['proof notes', ...grown('notes', backticks, query('notes'))],
      'a.js': ['proof tags', ...grown('tags', backticks, query('tags'))],
      'a.py': ['proof users', ...grown('users', python, query('users'))],
      'a.go': ['proof jobs', ...grown('jobs', backticks, query('jobs'))],
      'A.java': ['proof items', ...grown('items', java, query('items'))],
      'unused.sql': ['lead posts', ...grown('posts', sql)],
      'memory.py': ['lead rows', ...grown('rows', python, `${query('rows')}\nconnect(":memory:")`)],
      'lost.sql': ['lead carts', create('carts'), create('carts', ',\n  owner TEXT NOT NULL')],
    });
    assert.equal(found['A.java'].title, 'Table `items` gains `archived` with no migration');
    assert.match(found['a.py'].related[0].file_line, /^a\.py:6/);
  });

  it('leaves migrated, rebuilt, new and test tables alone', () =>
    checkTables({
      'a.ts': ['', ...grown('notes', backticks, backticks('ALTER TABLE notes ADD COLUMN archived INTEGER'))],
      'a.py': ['', ...grown('users', python)],
      'migrations/0002.py': ['', 'op.add_column("users", Column("archived"))'],
      'a.go': ['', ...grown('jobs', backticks, backticks('DROP TABLE IF EXISTS jobs'))],
      'A.java': ['', java(create('items', ARCHIVED))],
      'test/a.js': ['', ...grown('tags', backticks)],
      'a.sql': ['', create('posts', ', -- net, not gross\n  PRIMARY KEY (id)'), create('posts')],
    }));
});
