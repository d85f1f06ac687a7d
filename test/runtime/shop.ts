import { finding } from '../support/fake-api';
import { stagedChange } from '../support/repository';

// A real Node project, with an installed dependency, whose staged change breaks discounts.

export const BEFORE =
  "const round = require('round');\n\nexports.total = (amount, discount) => round(amount - discount);\n";
export const AFTER = `const round = require('round');

exports.total = (amount, discount, fee = 0) => {
  const net = amount + discount;
  return round(net + fee);
};
`;

export function shop(before = {}, after = {}) {
  const files = {
    'package.json': '{}\n',
    '.gitignore': 'node_modules\n',
    'cart.js': BEFORE,
    'pay.js': 'exports.limit = 100;\n',
  };
  return stagedChange({ ...files, ...before }, { 'cart.js': AFTER, ...after }).write({
    'node_modules/round/index.js': 'module.exports = Math.round;\n',
  });
}

export const WRONG_SIGN = finding({
  file: 'cart.js',
  start_line: 4,
  excerpt: 'const net = amount + discount;',
});

export const TEST_COMMAND = `"${process.execPath}" --test {file}`;

/** A `prove` answer: a test that asserts the given call. */
export function drafted(call = 'total(10, 2), 8', prelude = '') {
  const content = `${prelude}const assert = require('node:assert');
const { total } = require('../cart');

require('node:test')('a discount lowers the total', () => {
  assert.equal(${call}, 'review-deep finding');
});
`;
  return {
    text: JSON.stringify({ explanation: 'It takes 2 off 10.', path: 'test/discount.test.js', content }),
  };
}

/** A `fix` answer: each `[old, new, file]` is an edit for the request's first finding. */
export function fixes(...edits) {
  return ({ instruction }) => {
    const finding_id = /^id: (.*)$/m.exec(instruction)[1];
    return {
      text: JSON.stringify({
        edits: edits.map(([old_text, new_text, file = 'cart.js']) => ({
          finding_id,
          file,
          old_text,
          new_text,
        })),
      }),
    };
  };
}

/** All that a review must leave alone. */
export function stateOf(repository) {
  return ['status --porcelain', 'ls-files --stage', 'for-each-ref', 'diff'].map((command) =>
    repository.git(...command.split(' ')),
  );
}
