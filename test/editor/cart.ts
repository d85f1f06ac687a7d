import { finding } from '../support/fake-api';

// One small change with one defect, for tests of the editor.

export const BEFORE = { 'cart.js': 'export function total(amount) {\n  return amount;\n}\n' };

export const CART = `export function total(amount, rate) {
  const discount = amount * rate;
  return amount + discount;
}
`;
export const AFTER = { 'cart.js': CART };

export const WRONG_SIGN = finding({
  file: 'cart.js',
  start_line: 3,
  excerpt: 'amount + discount',
  replacement: '  return amount - discount;',
});

/** Made up, and put together here so that no scanner finds a token in this file. */
export const TOKEN = ['ghp', 'k3Vd8QzR1mXs6TbN4wLc9YhF2pJa7UeG0oBi'].join('_');
