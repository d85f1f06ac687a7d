import { check } from '../detectors/check-cases';

const renamed = (text) => [text, text.replace(/(load_?)rate/i, '$1Share')];
const reshaped = (text, [before, after]) => [text, text.replace(before, after)];
const added = (text) => [null, text];

describe('stale uses, by name alone', () => {
  // prettier-ignore
  check('producer-consumer-drift', {
    'a renamed Rust function': [{ 'a.rs': renamed('pub fn load_rate$() {}'), 'b.rs': 'fn f() { a::load_rate$(); }' }, 'lead Block a.rs:1 b.rs:1'],
    'a Rust method with another argument': [{ 'a.rs': reshaped('impl A {\n    pub fn load_rate$(&self) {}\n}', ['&self', '&self, id: u8']), 'b.rs': 'fn f() { a.load_rate$(); }' }, 'lead Block a.rs:2 b.rs:1'],
    'a removed enum case': [{ 'a.cs': reshaped('enum Kind$ {\n  Flat,\n  Tiered,\n}', ['  Tiered,\n', '']), 'b.cs': 'class B { object k = Kind$.Tiered; }' }, 'lead Block a.cs:3 b.cs:1'],
    'a renamed C# method': [{ 'a.cs': renamed('class A { public void LoadRate$() {} }'), 'b.cs': 'class B { void F() { a?.LoadRate$(); } }' }, 'lead Block a.cs:1 b.cs:1'],
    'a C function with another argument': [{ 'a.c': reshaped('int load_rate$(int a) { return 1; }', ['int a', 'int a, int b']), 'b.c': 'int f(void) { return load_rate$(1); }' }, 'lead Block a.c:1 b.c:1'],
    'a renamed Ruby method': [{ 'a.rb': renamed('def load_rate$\nend'), 'b.rb': 'shop.load_rate$' }, 'lead Block a.rb:1 b.rb:1'],
    'a Ruby keyword that is gone': [{ 'a.rb': reshaped('def load_rate$(id, fresh: false)\nend', [', fresh: false', '']), 'b.rb': 'load_rate$(1, fresh: true)' }, 'lead Block a.rb:1 b.rb:1'],
    'a renamed PHP method': [{ 'a.php': renamed('<?php class A { static function loadRate$() {} }'), 'b.php': '<?php A::loadRate$();' }, 'lead Block a.php:1 b.php:1'],
    "a Svelte file's import": [{ 'a.js': renamed('export function loadRate$() {}'), 'B.svelte': "<script>\nimport { loadRate$ } from './a.js';\n</script>" }, 'proof Block a.js:1 B.svelte:2'],
    'a name that another type has too': [{ 'a.cs': renamed('class A { public void LoadRate$() {} }'), 'b.cs': 'class B { void LoadRate$() {} void F() { LoadRate$(); } }' }],
    'a method that is now made at run time': [{ 'a.rb': ['def load_rate$\nend', '# moved'], 'b.rb': 'attr_reader :load_rate$\nshop.load_rate$' }],
    'a new argument with a default': [{ 'a.cpp': reshaped('int load_rate$(int a) { return 1; }', ['int a', 'int a, int b = 0']), 'b.cpp': 'int f() { return load_rate$(1); }' }],
  });
});

describe('a constant that repeats another', () => {
  const twins = (ending, text) => [
    { [`a.${ending}`]: text, [`b.${ending}`]: added(text) },
    `lead Nit b.${ending}:1 a.${ending}:1`,
  ];
  // prettier-ignore
  check('duplicate-shape-constants', {
    'in Rust': twins('rs', 'const PLANS: &[&str] = &["free$", "team$", "firm$"];'),
    'in Ruby': twins('rb', "PLANS = ['free$', 'team$', 'firm$'].freeze"),
    'in C#': twins('cs', 'enum Plan { Free$, Team$, Firm$ }'),
  });
});

describe('new code that only tests reach', () => {
  const files = {
    'Shop/A.cs': added('class A { public void SweepRates$() {} }'),
    'Shop.Tests/B.cs': added('class B { void F() { a.SweepRates$(); } }'),
  };
  // prettier-ignore
  check('silent-wiring', {
    'in a C# program': [{ ...files, 'Shop/Program.cs': 'new A();' }, 'lead Block Shop/A.cs:1 Shop.Tests/B.cs:1'],
    'in a C# library': [files],
  });
});
