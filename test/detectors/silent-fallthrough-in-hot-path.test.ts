import assert from 'node:assert/strict';
import { check } from './check-pattern';

const script = (name, handler, caller = "app.post('/pay', (req, res) => {") =>
  `function ${name}(order) {\n  try {\n    return rates.of(order);\n  } catch (error) {\n    ${handler}\n  }\n}\n${caller}\n  charge(${name}(order));\n});`;
const python = (name, caught) =>
  `def ${name}(order):\n    try:\n        return rates[order]\n    except ${caught}:\n        return 0`;
const VIEW = '@app.route("/pay")\ndef pay():\n    charge(tax_for(order), fee_for(order))';
const go = (name, result) =>
  `package a\nfunc ${name}(o Order) (int, error) {\n\ttax, err := lookup(o)\n\tif err != nil {\n\t\treturn ${result}\n\t}\n\treturn tax, nil\n}\nfunc pay(w http.ResponseWriter, r *http.Request) {\n\tcharge(${name}(o))\n}`;
const java = (name, handler) =>
  `class A {\n  int ${name}(Order o) {\n    try {\n      return lookup(o);\n    } catch (Exception e) {\n      ${handler}\n    }\n  }\n  void pay() {\n    for (Order o : orders) {\n      charge(${name}(o));\n    }\n  }\n}`;

describe('silent-fallthrough-in-hot-path', () => {
  it('flags a disguised failure only when it is new and has a hot caller', async () => {
    const found = await check('silent-fallthrough-in-hot-path', {
      'a.ts': ['lead taxFor', script('taxFor', 'console.error(error);\n    return 0;')],
      'a.js': ['lead itemsOf', script('itemsOf', 'return [];', 'setInterval(() => {')],
      'tax.py': ['lead tax_for', python('tax_for', 'Exception')],
      'view.py': ['', VIEW, VIEW],
      'a.go': ['lead taxFor', go('taxFor', '0, nil')],
      'A.java': ['lead taxFor', java('taxFor', 'return 0;')],
      'distinct.ts': ['', script('feeFor', 'return null;')],
      'cold.js': ['', script('dutyFor', 'return 0;', 'once(() => {')],
      'optional.js': ['', script('cachedRate', 'return 0;')],
      'old.js': ['', script('tollFor', 'return [];'), script('tollFor', 'return {};')],
      'narrow.py': ['', python('fee_for', 'KeyError')],
      'b.go': ['', go('feeFor', '0, err')],
      'B.java': ['', java('feeFor', 'throw new IllegalStateException(e);')],
    });
    assert.match(found['tax.py'].rationale, /view\.py:3 calls it for every request/);
  });
});
