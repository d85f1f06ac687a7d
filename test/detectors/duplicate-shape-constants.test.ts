import { check } from './check-pattern';

const kept = (text) => ['', text, text];
const COLUMNS = 'COLUMNS = ["id", "sku", "qty"]';
const MOVED = 'SIZES = ("small", "medium", "large")';

describe('duplicate-shape-constants', () => {
  it('flags a new copy of a list, enum or dimension, and nothing that merely resembles one', () =>
    check('duplicate-shape-constants', {
      'export.py': kept(`${COLUMNS}\nEMBEDDING_DIM = 384\nTIMEOUT = 30\n${MOVED}`),
      'load.py': ['lead FIELDS', 'FIELDS = [\n    "id",  # key\n    "sku",\n    "qty",\n]'],
      'index.py': ['lead EMBEDDING_DIM', 'EMBEDDING_DIM = 384'],
      'a.ts': kept('export enum State { Open, Paid, Shipped }'),
      'b.ts': ['lead Status', 'enum Status {\n  Open,\n  Paid,\n  Shipped,\n}'],
      'a.js': kept("export const HEADER = ['day', 'low', 'high'];"),
      'b.js': ['lead HEADER', "const HEADER = ['day', 'high', 'low'];"],
      'a/a.go': kept('package a\nvar Columns = []string{"id", "sku", "qty"}'),
      'b/b.go': ['lead columns', 'package b\nvar columns = []string{"id", "sku", "qty"}'],
      'A.java': kept('class A {\n  static final String[] COLUMNS = {"id", "sku", "qty"};\n}'),
      'B.java': [
        'lead NAMES',
        'class B {\n  static final List<String> NAMES = List.of("id", "sku", "qty");\n}',
      ],
      'C.java': ['', 'class C {\n  static final String[] COLUMNS = {"id", "sku", "price"};\n}'],
      'c/c.go': ['', 'package c\nvar path = join("id", "sku", "qty")'],
      'other-language.ts': ['', "const COLUMNS = ['id', 'sku', 'qty'];"],
      'subset.js': ['', "const HEADER = ['day', 'low'];"],
      'setting.py': ['', 'TIMEOUT = 30'],
      'tests/test_export.py': ['', COLUMNS],
      'migrations/0001.py': ['', COLUMNS],
      'from.py': ['', 'pass', MOVED],
      'to.py': ['', `import os\nimport sys\nimport json\nimport collections\n${MOVED}`],
    }));
});
