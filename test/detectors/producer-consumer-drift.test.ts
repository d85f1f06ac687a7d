import { check } from './check-cases';

const fn = (name, parameters = 'a') => `export function ${name}(${parameters}) { return a; }`;
const def = (name, parameters = 'a') => `def ${name}(${parameters}):\n    return a`;
const func = (name, parameters = 'a int') => `package cart\nfunc ${name}(${parameters}) {}`;
const java = (name, body) => `package shop$;\npublic class ${name} {\n${body}\n}`;

const RENAMED = [fn('sumUp$'), fn('addUp$')];
const WIDENED = [fn('sumUp$'), fn('sumUp$', 'a, rate')];
const USER = "import { sumUp$ } from './cart.js';\nsumUp$(1);";
const PY_RENAMED = [def('sum_up$'), def('add_up$')];
const PY_WIDENED = [def('sum_up$'), def('sum_up$', 'a, rate')];
const PY_USER = 'from .cart import sum_up$\nsum_up$(1)';
const GO_USER = 'package cart\nfunc run() { SumUp$(1) }';
const STATIC = java('Cart$', 'static void sumUp$(int a) {}');
const JAVA_USER = java('Pay', 'void run() { Cart$.sumUp$(1); }');
const SENDER = ['def send():\n    return {"user_id$": 1}', 'def send():\n    return {"account_id$": 1}'];

describe('producer-consumer-drift', () => {
  // prettier-ignore
  check('producer-consumer-drift', {
    'TypeScript: a renamed export, at every site': [{ 'cart.ts': RENAMED, 'a.ts': USER, 'b.ts': "import * as cart from './cart';\ncart.sumUp$(1);" }, 'proof Block cart.ts:1 a.ts:1 a.ts:2 b.ts:2'],
    'TypeScript: an everyday name': [{ 'cart.ts': [fn('format'), fn('show')], 'a.ts': "import { format } from './cart';" }, 'proof Block cart.ts:1 a.ts:1'],
    'TypeScript: too few arguments, under an alias': [{ 'cart.ts': WIDENED, 'a.ts': "import { sumUp$ as up } from './cart';\nup(1);" }, 'proof Block cart.ts:1 a.ts:2'],
    'TypeScript: a lost export keyword': [{ 'cart.ts': [fn('sumUp$'), fn('sumUp$').slice(7)], 'a.ts': USER }, 'proof Block cart.ts:1 a.ts:1 a.ts:2'],
    'TypeScript: a name dropped from an index': [{ 'cart.ts': ["export { a, sumUp$ } from './x';", "export { a } from './x';"], 'a.ts': USER }, 'proof Block cart.ts:1 a.ts:1 a.ts:2'],
    'TypeScript: a deleted module': [{ 'cart.ts': [fn('sumUp$'), null], 'a.ts': USER }, 'proof Block a.ts:1 cart.ts:1'],
    'TypeScript: a renamed method': [{ 'cart.ts': ['export class Cart {\nsumUp$() {}\n}', 'export class Cart {\naddUp$() {}\n}'], 'a.ts': "import { Cart } from './cart';\nconst cart = new Cart();\ncart.sumUp$();" }, 'lead Block cart.ts:2 a.ts:3'],
    'TypeScript: a move with a re-export': [{ 'cart.ts': [fn('sumUp$'), "export { sumUp$ } from './sum';"], 'sum.ts': [null, fn('sumUp$')], 'a.ts': USER }],
    'TypeScript: a move behind export *': [{ 'cart.ts': [fn('sumUp$'), "export * from './sum';"], 'sum.ts': [null, fn('sumUp$')], 'a.ts': USER }],
    'TypeScript: a module that becomes a folder': [{ 'cart.ts': [fn('sumUp$'), null], 'cart/index.ts': [null, fn('sumUp$')], 'a.ts': "import { sumUp$ } from './cart';" }],
    'TypeScript: a renamed default export': [{ 'cart.ts': RENAMED.map((text) => text.replace('export', 'export default')), 'a.ts': "import sumUp$ from './cart';\nsumUp$(1);" }],
    'TypeScript: a namesake, a comment and a string': [{ 'cart.ts': RENAMED, 'a.ts': "import { sumUp$ } from 'lib';\nsumUp$('sumUp$'); // sumUp$" }],
    'TypeScript: an optional parameter': [{ 'cart.ts': [fn('sumUp$'), fn('sumUp$', 'a, rate?: number')], 'a.ts': USER }],
    'TypeScript: a shadowed import': [{ 'cart.ts': WIDENED, 'a.ts': "import { sumUp$ } from './cart';\nrun((sumUp$) => sumUp$(1));" }],
    'JavaScript: a removed CommonJS export': [{ 'cart.js': ['exports.sumUp$ = () => 1;', 'exports.addUp$ = () => 1;'], 'a.js': "const cart = require('./cart');\ncart.sumUp$();" }, 'proof Block cart.js:1 a.js:2'],
    'JavaScript: too few arguments, as a lead': [{ 'cart.js': WIDENED, 'a.js': USER }, 'lead Block cart.js:1 a.js:2'],
    'JavaScript: a parameter that the body tests': [{ 'cart.js': [fn('sumUp$'), 'export function sumUp$(a, rate) { return rate ?? a; }'], 'a.js': USER }],
    'Python: a renamed function': [{ 'cart.py': PY_RENAMED, 'a.py': PY_USER }, 'proof Block cart.py:1 a.py:1 a.py:2'],
    'Python: a renamed keyword': [{ 'cart$.py': [def('sum_up$', 'a, tax=0'), def('sum_up$', 'a, rate=0')], 'a.py': 'import cart$\ncart$.sum_up$(1, tax=2)\ncart$.sum_up$(1)' }, 'proof Block cart$.py:1 a.py:2'],
    'Python: a wider constructor': [{ 'cart.py': ['class Cart$:\n  def __init__(self): pass', 'class Cart$:\n  def __init__(self, a): pass'], 'a.py': 'from .cart import Cart$\nCart$()' }, 'proof Block cart.py:2 a.py:2'],
    'Python: a key that is still read': [{ 'send.py': SENDER, 'a.py': 'bill(event.get("user_id$"))' }, 'lead Block send.py:2 a.py:1'],
    'Python: a key that other code supplies': [{ 'send.py': SENDER, 'a.py': 'bill(event["user_id$"])', 'b.py': 'event["user_id$"] = 2' }],
    'Python: a move that is imported back': [{ 'cart.py': [def('sum_up$'), 'from .sums import sum_up$'], 'sums.py': def('sum_up$'), 'a.py': PY_USER }],
    'Python: a guarded import': [{ 'cart.py': PY_RENAMED, 'a.py': 'try:\n  from .cart import sum_up$\nexcept ImportError:\n  pass' }],
    'Python: a decorator that supplies the argument': [{ 'cart.py': PY_WIDENED.map((text) => `@inject\n${text}`), 'a.py': PY_USER }],
    'Python: spread arguments': [{ 'cart.py': PY_WIDENED, 'a.py': 'from .cart import sum_up$\nsum_up$(1, **more)' }],
    'Go: a renamed function, in and outside its package': [{ 'go.mod': 'module shop$', 'cart/cart.go': [func('SumUp$'), func('AddUp$')], 'cart/a.go': GO_USER, 'main.go': 'package main\nimport "shop$/cart"\nfunc main() { cart.SumUp$(1) }' }, 'proof Block cart/cart.go:2 cart/a.go:2 main.go:3'],
    'Go: too few arguments': [{ 'cart.go': [func('SumUp$'), func('SumUp$', 'a, b int')], 'a.go': GO_USER }, 'proof Block cart.go:2 a.go:2'],
    'Go: a move within the package': [{ 'cart.go': [func('SumUp$'), 'package cart'], 'sum.go': [null, func('SumUp$')], 'a.go': GO_USER }],
    'Go: a twin for another platform': [{ 'cart_linux.go': [func('SumUp$'), func('SumUp$', 'a, b int')], 'cart_windows.go': func('SumUp$'), 'a_windows.go': GO_USER }],
    'Go: a variadic parameter': [{ 'cart.go': [func('SumUp$'), func('SumUp$', 'a int, b ...int')], 'a.go': GO_USER }],
    'Java: a renamed static method': [{ 'shop$/Cart$.java': [STATIC, STATIC.replace('sumUp', 'addUp')], 'shop$/Pay.java': JAVA_USER }, 'proof Block shop$/Cart$.java:3 shop$/Pay.java:3'],
    'Java: too few arguments on an instance': [{ 'shop$/Cart$.java': [STATIC, STATIC.replace('int a', 'int a, int b')], 'shop$/Pay.java': java('Pay', 'void run(Cart$ cart) { cart.sumUp$(1); }') }, 'lead Block shop$/Cart$.java:3 shop$/Pay.java:3'],
    'Java: a deleted class': [{ 'shop$/Cart$.java': [STATIC, null], 'web/Pay.java': 'package web;\nimport shop$.Cart$;' }, 'proof Block web/Pay.java:2 shop$/Cart$.java:1'],
    'Java: an overload that still fits': [{ 'shop$/Cart$.java': [STATIC, java('Cart$', 'static void sumUp$(int a, int b) {}\nstatic void sumUp$(long a) {}')], 'shop$/Pay.java': JAVA_USER }],
    'Java: a method pulled up': [{ 'shop$/Cart$.java': [STATIC, java('Cart$ extends Base', '')], 'shop$/Base.java': [null, java('Base', 'static void sumUp$(int a) {}')], 'shop$/Pay.java': JAVA_USER }],
  });
});
