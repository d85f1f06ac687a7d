import { finding, mendedBy, verdict } from '../support/fake-api';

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

export const NIT = finding({
  title: 'The rate has no unit',
  severity: 'Nit',
  rationale: 'A caller who passes 10 for ten percent gets ten times the amount.',
  file: 'cart.js',
  start_line: 1,
  excerpt: 'total(amount, rate)',
});

export const DEFERRAL = {
  reason: 'Rounding depends on the payment provider',
  needs_verification: 'Charge a discounted order in the sandbox, and compare it with the receipt.',
  recommended_commands: ['npm run checkout -- --rate 0.15'],
  file: 'cart.js',
  start_line: 2,
  end_line: 2,
};

/** A Nit whose fix only adds a line. */
export const NO_GUARD = finding({
  title: 'The rate may be missing',
  severity: 'Nit',
  rationale: 'Without a rate, the total is NaN.',
  file: 'cart.js',
  start_line: 2,
  excerpt: 'const discount = amount * rate;',
  replacement: '  if (!rate) return amount;\n  const discount = amount * rate;',
});

/**
 * A verifier that finds the candidate with this title mended by the excerpt. It confirms the others.
 * `repeats` maps a candidate's title to that of the earlier finding which it is the same as.
 */
export function verifier({ mended, by, repeats = {} }) {
  return (request) => ({
    verifications: request.candidateIds.flatMap((id) => {
      const one = { ...request, candidateIds: [id] };
      const block = request.instruction.split(`<candidate id="${id}"`)[1].split('</candidate>')[0];
      const [, title] = /^title: (.*)$/m.exec(block);
      const same_as = new RegExp(`^finding id: (\\S+)\ntitle: ${repeats[title]}$`, 'm').exec(block)?.[1];
      return (title === mended ? mendedBy('cart.js', by)(one) : verdict(one, { same_as })).verifications;
    }),
  });
}
