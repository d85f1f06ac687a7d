import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';
import { check } from './check-cases';

const added = (text) => [null, text];
const UTIL = 'export function pad() {}\nfunction trim() {}\nexport const a = 1, b = 2;';
const inScript = (line, others = {}) => ({ 'util.js': UTIL, 'a.js': added(line), ...others });
const inPython = (line, others = {}) => ({
  'pyproject.toml': '[project]',
  'shop$/__init__.py': '',
  'shop$/util.py': 'def pad(): pass',
  'shop$/a.py': added(line),
  ...others,
});
const GO = { 'go.mod': 'module example.com/shop$', 'util/util.go': 'package util' };
const RUST = { 'Cargo.toml': '[package]', 'src/util.rs': 'pub fn pad() {}' };
const PHP = {
  'composer.json': '{"autoload": {"psr-4": {"Shop\\\\": "src/"}}}',
  'src/Cart.php': '<?php class Cart {}',
};

describe('a new import', () => {
  // prettier-ignore
  check('producer-consumer-drift', {
    'a file that does not exist': [inScript("import { pad } from './utils.js';"), 'proof Block a.js:1'],
    'a file in another case': [inScript("const { pad } = require('./Util');"), 'proof Block a.js:1'],
    'a dynamic import of no file': [inScript("export const load = () => import('./gone.js');"), 'proof Block a.js:1'],
    'a name that the module lacks': [inScript("import {\n  pad,\n  padLeft,\n} from './util.js';"), 'proof Block a.js:3'],
    'a name that it does not export': [inScript("export { trim } from './util.js';"), 'proof Block a.js:1'],
    'a default that it lacks': [inScript("import util from './util.js';"), 'proof Block a.js:1'],
    'a name that CommonJS lacks': [{ 'u.js': 'exports.pad = 1;', 'a.js': added("import { padLeft } from './u.js';") }, 'proof Block a.js:1'],
    'a required key, which may be optional, as a lead': [{ 'u.js': 'module.exports = { port: 1 };', 'a.js': added("const { debug } = require('./u');\nconst host = require('./u').host;") }, 'lead Block a.js:1', 'lead Block a.js:2'],
    'a name that only a comment exports': [inScript("import { old } from './u.js';", { 'u.js': 'export const a = 1; /* export const old = 1; */' }), 'proof Block a.js:1'],
    'an export after a string that looks like a comment': [inScript("import { b, t } from './u.js';", { 'u.js': "export const glob = `\n/*.js\n`;\nexport const b = 1;\n/** c */\nexport const s = 'a //b', t = 2;" })],
    'a name that another file adds to the module': [{ 'u.ts': 'export interface A {}', 'more.d.ts': "declare module './u' { interface Extra {} }", 'a.ts': added("import type { Extra } from './u';") }],
    'a default from declarations, which may describe CommonJS': [{ 'u.d.ts': 'export declare function pad(): void;', 'a.ts': added("import u from './u';") }],
    'a style sheet with no ending': [inScript("import './style';", { 'style.scss': 'a {}' })],
    'an ignored addon': [inScript("require('./addon');", { '.gitignore': '*.node' })],
    'a file that `rootDirs` may bring': [{ 'tsconfig.json': '{"compilerOptions": {"rootDirs": ["src", "types"]}}', 'types/words.ts': '1;', 'src/a.ts': added("import './words';") }],
    "a file in another app's static folder": [{ 'core/static/js/u$.js': UTIL, 'shop/static/js/a.js': added("import { pad } from './u$.js';") }],
    'a virtual mock': [{ 'a.test.js': added("jest.mock('./native', () => ({}), { virtual: true });\nrequire('./native');") }],
    "a template's placeholders": [inScript("import A from './{{name}}';\nimport B from './<%= name %>';")],
    "a component's script": [{ 'util.ts': UTIL, 'A.vue': added('<template />\n<script setup>\nimport { pad } from "./utils";\n</script>') }, 'proof Block A.vue:3'],
    'a folder that is not there, as a lead': [inScript("import x from './lib/x.js';"), 'lead Block a.js:1'],
    'names, folders, styles and packages that are there': [
      inScript("import { pad, b } from './util';\nimport ui from './ui';\nimport './a.css?inline';\nimport { t } from './typed.js';\nimport fs from 'fs';", {
        'ui/index.tsx': 'export default 1;',
        'a.css': 'p {}',
        'typed.ts': 'export type t = 1;',
      }),
    ],
    'a name through `export *`': [inScript("import { far } from './all.js';", { 'all.js': "export * from 'far';" })],
    'what is ignored, generated or optional': [
      inScript("import a from './local.js';\nimport b from './$types';\nimport c from './api.gen';\ntry { require('./extra'); } catch {}".replace('$', '+'), { '.gitignore': 'local.js' }),
    ],
    'the edited source of a long import': [inScript('', { 'a.js': ["import {\n  pad,\n} from './util.js';", "import {\n  pad,\n} from './utils.js';"] }), 'proof Block a.js:3'],
    'a file that moved away from its import': [{ 'util.js': UTIL, 'a.js': ["import './util.js'; // moved$", null], 'sub/a.js': added("import './util.js'; // moved$") }, 'proof Block sub/a.js:1'],
    'a slip in a name that sounds built': [{ 'build-urls.js': '1;', 'a.js': added("import './build-url.js';") }, 'proof Block a.js:1'],
    'a slip behind an alias, as a lead': [{ 'package.json': '{}', 'src/util.js': UTIL, 'src/a.js': added("import { pad } from '@/utils';") }, 'lead Block src/a.js:1'],
    'what a bundler or JSDoc provides': [{
      'w.ts': 'export const a = 1;', 'logo@2x.png': 'x', 't.js': '/** @typedef {{}} Options */\nexport {};', 'c.js': "module.exports = {...require('x')};", 'l.js': 'const a = 1;\nconst b = 2;\nexport { a, // {@link b}\n  b };',
      'a.ts': added("import W from './w?worker';\nimport logo from './logo.png';\nimport type { Options } from './t.js';\nimport { far } from './c.js';\nimport { b } from './l.js';"),
    }],
    'imports that expect to fail': [inScript("if (has) require('./one');\nimport('./two.js').catch(none);\nassert.throws(() => require('./three'));")],
    'an old import on an edited line': [{ 'a.js': ["import { a } from './made.js';", "import { a, b } from './made.js';"] }],

    'a Python module that does not exist': [inPython('from .utils import pad'), 'proof Block shop$/a.py:1'],
    'a Python name that does not exist': [inPython('from shop$.util import pad_left'), 'proof Block shop$/a.py:1'],
    'a module that its package lacks': [inPython('from . import utils'), 'proof Block shop$/a.py:1'],
    'Python modules that exist, or may': [inPython('import os.path\nfrom . import util\nfrom ._version import v\nfrom shop$.util import pad\ntry:\n    from .fast import pad\nexcept ImportError:\n    pass')],

    "a script's neighbour that is nearly there, as a lead": [{ 'util.py': 'def pad(): pass', 'a.py': added('from utils import pad') }, 'lead Block a.py:1'],
    'a module of a package that is shown to be its own': [inPython('from shop$.util import pad\nfrom shop$.prices import rate'), 'proof Block shop$/a.py:2'],
    'a folder named like an installed package': [{ 'redis$/__init__.py': '', 'a.py': added('from redis$ import Redis\nfrom redis$.asyncio import Pool') }],
    'a name that a package under src lacks': [{ 'pyproject.toml': '[build-system]', 'src/shop$/__init__.py': '', 'src/shop$/util.py': 'def pad(): pass', 'tests/a.py': added('from shop$.util import pad_left') }, 'proof Block tests/a.py:1'],
    'a name that a package lacks, where another import shows it to be meant': [{ 'shop$/__init__.py': '', 'shop$/util.py': 'def pad(): pass', 'b.py': 'from shop$.util import pad', 'a.py': added('from shop$.util import pad_left') }, 'proof Block a.py:1'],
    'an inner package named like a standard one, as a lead': [{ 'pyproject.toml': '', 'app/email$/__init__.py': '', 'app/email$/utils.py': 'def send(): pass', 'app/a.py': added('from email$.utils import parseaddr') }, 'lead Block app/a.py:1'],
    "the tests' package named like a standard one, as a lead": [inPython('from http$.client import HTTPConnection', { 'tests/http$/__init__.py': '', 'tests/http$/client.py': 'fake = 1', 'tests/b.py': 'from http$.client import fake' }), 'lead Block shop$/a.py:1'],
    'a part of a namespace that another package may bring': [{ 'acme$/__init__.py': "__import__('pkg_resources').declare_namespace(__name__)", 'acme$/a.py': 'x = 1', 'm.py': 'from acme$.a import x', 'b.py': added('from acme$.billing import y') }],
    'a module that Rust may build, as a lead': [inPython('from . import native', { 'Cargo.toml': '[package]' }), 'lead Block shop$/a.py:1'],
    'a module that setup.py may build': [inPython('from .speedups import pad', { 'setup.py': "setup(ext_modules=[Extension('shop$.speedups', ['s.c'])])" })],
    'a Go package that is generated and ignored': [{ ...GO, '.gitignore': '*.pb.go', 'a.go': added('package a\nimport "example.com/shop$/api"') }],
    'a Rust name that a derive may make': [{ ...RUST, 'src/u.rs': '#[derive(Clone, Builder)]\npub struct Config;', 'src/a.rs': added('use crate::u::ConfigBuilder;') }],
    'a Go package that does not exist': [{ ...GO, 'a.go': added('package a\nimport (\n\t"fmt"\n\t"example.com/shop$/util"\n\t"example.com/shop$/utils"\n)') }, 'proof Block a.go:5'],
    'a Java class that is nearly there, as a lead': [{ 'src/main/java/s/Cart.java': 'class Cart {}', 'src/main/java/A.java': added('import s.Carts;\nimport s.Cart;\nimport s.Invoice;\nclass A {}') }, 'lead Block src/main/java/A.java:1'],
    'a Rust module with no file': [{ ...RUST, 'src/lib.rs': added('mod util;\nmod utils;\n#[path = "util.rs"]\nmod other;') }, 'proof Block src/lib.rs:2'],
    'a Rust name that does not exist': [{ ...RUST, 'src/a.rs': added('use crate::util::{\n    pad,\n    pad_left as left,\n};') }, 'proof Block src/a.rs:3'],
    'a header that is nearly there, as a lead': [{ 'util.h': 'int a;', 'a.c': added('#include "utils.h"\n#include "util.h"\n#include "zlib.h"') }, 'lead Block a.c:1'],
    'a Ruby file that does not exist': [{ 'util.rb': '1', 'a.rb': added("require_relative 'util'\nrequire_relative 'utils'") }, 'proof Block a.rb:2'],
    'a PHP file that does not exist': [{ ...PHP, 'a.php': added("<?php\nrequire __DIR__ . '/src/Carts.php';\nrequire __DIR__ . '/vendor/autoload.php';") }, 'proof Block a.php:2'],
    'a PHP class that is nearly there, as a lead': [{ ...PHP, 'src/A.php': added('<?php\nuse Shop\\Cart;\nuse Shop\\Carts;') }, 'lead Block src/A.php:3'],
    'a Ruby file that the change deletes': [{ 'lost$.rb': ['puts "only here"', null], 'a.rb': "require_relative 'lost$'" }, 'proof Block a.rb:1 lost$.rb:1'],
  });

  const IMPORT = { 'a.js': "import { pad } from './util.js';\n" };

  it("may name the repository's own package, whose entry is built", async () => {
    const before = { 'package.json': '{"main": "lib/index.js"}', '.gitignore': 'lib\n' };
    const repository = stagedChange(before, { 'test/a.js': "require('..');\n" });
    assert.deepEqual((await reviewed(repository, null)).all, []);
  });

  it('may lead through a link', async () => {
    const repository = stagedChange({ 'real.js': UTIL }, IMPORT);
    symlinkSync('real.js', repository.path('util.js'));
    assert.deepEqual((await reviewed(repository.stage(), null)).all, []);
  });

  it('fails for a file that was left unstaged, and is resolved once that is staged', async () => {
    const repository = stagedChange({ 'b.js': '1;\n' }, IMPORT).write({ 'util.js': UTIL });
    const review = () => reviewed(repository, null, { outputDir: undefined });
    assert.equal((await review()).open.length, 1);
    repository.stage();
    assert.deepEqual((await review()).open, []);
  });

  it('is not judged in a patch that comes without its repository', async () => {
    const text = `--- a/a.js\n+++ b/a.js\n@@ -1 +1,2 @@\n one();\n+${IMPORT['a.js']}`;
    const scope = { kind: 'patch', name: 'a.patch', text };
    assert.deepEqual((await reviewed(stagedChange({ 'b.js': '1;\n' }, {}), null, { scope })).all, []);
  });
});
