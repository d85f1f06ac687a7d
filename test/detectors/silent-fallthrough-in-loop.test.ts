import assert from 'node:assert/strict';
import { check } from './check-pattern';

const python = (handler, { above = 'pass', use = 'save(row, rate)' } = {}) =>
  `def run(rows):\n    for row in rows:\n        ${above}\n        try:\n            rate = lookup(row)\n        except KeyError:\n            ${handler}\n        ${use}`;
const script = (handler, { outside = 'let rate;', inside = '', use = 'save(row, rate);' } = {}) =>
  `${outside}\nfor (const row of rows) {\n  ${inside}\n  try {\n    rate = lookup(row);\n  } catch (error) {\n    ${handler}\n  }\n  ${use}\n}`;
const java = (handler) =>
  `class A {\n  void run() {\n    Rate rate = null;\n    for (Row row : rows) {\n      try {\n        rate = lookup(row);\n      } catch (IOException e) {\n        ${handler}\n      }\n      save(row, rate);\n    }\n  }\n}`;
const go = (handler) =>
  `package a\nfunc run() {\n\tfor _, row := range rows {\n\t\trate, err := lookup(row)\n\t\tif err != nil {\n\t\t\t${handler}\n\t\t}\n\t\tsave(row, rate)\n\t}\n}`;
const checkLoops = (files) => check('silent-fallthrough-in-loop', files);

describe('silent-fallthrough-in-loop', () => {
  it('flags a value read after its failure was swallowed', async () => {
    const found = await checkLoops({
      'a.py': ['proof rate', python('log.warning("no rate")')],
      'lost-continue.py': ['proof rate', python('pass'), python('continue')],
      'given.py': ['lead rate', python('pass').replace('(rows)', '(rows, rate)')],
      'later-step.py': [
        'lead rate',
        python('pass').replace('lookup(row)', 'lookup(row)\n            warm(row)'),
      ],
      'counted.py': ['lead rate', python('failed += 1')],
      'a.ts': ['proof rate', script('console.warn(error);')],
      'a.js': ['proof rate', script('', { outside: '', inside: 'let rate;', use: 'save(rate.value);' })],
      'passed-on.js': ['lead rate', script('', { outside: '', inside: 'let rate;' })],
      'explained.js': ['lead rate', script('// Carry the last rate forward.')],
      'A.java': ['proof rate', java('e.printStackTrace();')],
      'a.go': ['lead rate', go('log.Println(err)')],
    });
    assert.match(found['a.py'].related[0].file_line, /^a\.py:8/);
  });

  it('leaves handled failures and old faults alone', () =>
    checkLoops({
      'skips.py': ['', python('continue')],
      'exits.py': ['', python('sys.exit(1)')],
      'fallback.py': ['', python('rate = 1')],
      'default.py': ['', python('pass', { above: 'rate = 1' })],
      'checked.py': ['', python('pass', { above: 'rate = None', use: 'if rate: save(rate)' })],
      'attribute.py': ['', python('pass', { use: 'save(row.rate, rate=1)' })],
      'old.py': ['', python('print("b")'), python('print("a")')],
      'throws.ts': ['', script('throw error;')],
      'optional.ts': ['', script('', { inside: 'let rate;', use: 'save(rate ?? 1);' })],
      'unused.js': ['', script('', { use: 'save(row);' })],
      'A.java': ['', java('continue;')],
      'skips.go': ['', go('continue')],
      'fatal.go': ['', go('log.Fatal(err)')],
    }));
});

describe('silent-fallthrough-in-loop, in any language', () => {
  const python = (use) =>
    `def run(orders):\n    for order in orders:\n        try:\n            label = make(order)\n        except OSError:\n            print("failed")\n        ${use}`;
  const braces = (open, header, assignment, handler, use, close = '') =>
    `${open} {\n  ${header} {\n    try {\n      ${assignment};\n    } ${handler}\n    ${use};\n  }\n}${close}`;

  it('takes a call for logging only if it is, and knows the newer languages', () =>
    check('silent-fallthrough-in-loop', {
      'a.py': ['proof label', python('print_label(label)')],
      'b.py': ['proof label', python('self.log.append(label)')],
      'c.py': ['proof label', python('printer.send(label)')],
      'd.py': ['', python('print(label)')],
      'e.py': ['', python('self.logger.info("%s", label)')],
      'a.cs': [
        'proof label',
        braces(
          'class A { void Run() { Label label = null; if (on)',
          'foreach (var order in orders)',
          'label = Make(order)',
          'catch (Exception e) { _logger.LogError(e, "failed"); }',
          'Print2(label)',
          '}}',
        ),
      ],
      'a.cpp': [
        'proof label',
        braces(
          'void run() { Label *label = nullptr; if (on)',
          'for (auto &order : orders)',
          'label = make(order)',
          'catch (...) { std::cerr << "failed"; }',
          'send(label)',
          '}',
        ),
      ],
      'a.php': [
        'proof $label',
        braces(
          '<?php function run($orders)',
          'foreach ($orders as $order)',
          '$label = make($order)',
          'catch (Exception $e) { $this->logger->error($e); }',
          'send($label)',
        ),
      ],
      'b.php': [
        '',
        braces(
          '<?php function run($orders)',
          'foreach ($orders as $order)',
          '$label = make($order)',
          'catch (Exception $e) { $label = none(); }',
          'send($label)',
        ),
      ],
      'a.rb': [
        'lead label',
        'orders.each do |order|\n  begin\n    label = make(order)\n  rescue IOError\n    warn "failed"\n  end\n  send_off(label)\nend',
      ],
      'b.rb': [
        '',
        'orders.each do |order|\n  begin\n    label = make(order)\n  rescue IOError\n    next\n  end\n  send_off(label)\nend',
      ],
    }));
});
