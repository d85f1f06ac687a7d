import { finding, verdict } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { cite, findingAt } from './scripted';

// One review with every kind of finding. The files in 0.1.0/ are what that release made of it, so it must not change.

const BEFORE = {
  'plan.md': `### Step 2: Discounts
- **Done when:** totals take a discount; refunds are logged
- **Files:** \`cart.js\`, \`refund.js\`, \`storage.js\`
`,
  'cart.js': `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`,
  'checkout.js': `import { total } from './cart.js';

export const charge = (card, items) => card.charge(total(items));
`,
  'refund.js': `export function refund(order, user) {
  if (order.owner !== user.id) throw new Error('Not your order');
  order.refunded = true;
  return order;
}
`,
};

// In two parts, so that no scanner takes this file for a leak.
const MADE_UP_KEY = ['AKIA', 'Q7RZ3M5XW2KD9TBN'].join('');

const AFTER = {
  'cart.js': `export function total(items, discount = 0, rate = 0) {
  const gross = items.reduce((sum, item) => sum + item.price, 0);
  const net = gross + discount;
  const tax = net * rate;
  const shipping = net > 50 ? 0 : 5;
  const fee = items.length * 0.1;
  const x = tax + shipping + fee;
  return net + x;
}
`,
  'refund.js': `export function refund(order, user) {
  order.refunded = true;
  console.info('Refunded', order.id, user.id);
  return order;
}
`,
  'storage.js': `export const accessKeyId = '${MADE_UP_KEY}';\n`,
};

export const richChange = () => stagedChange(BEFORE, AFTER);

export const RICH_FLAGS = [
  '--prompt',
  'Apply the discount, and show it on the receipt',
  '--plan-step',
  'plan.md:2',
];

/** The ids that 0.1.0 gave. */
const IDS = {
  block: 'a26f3c67588f',
  nit: 'eded71b483ad',
  fyi: 'db0fb93effc7',
  absence: 'c95e842e25de',
  removedCode: '3f373c759bd6',
  rejected: 'c9ceff25425f',
  inconclusive: '3fced6bba086',
  misquoted: 'b0b280980fdc',
  secret: '2ca520e9e047',
};

const inCart = (line, fields) => findingAt(AFTER, 'cart.js', line, fields);

const WRONG_SIGN = inCart(3, {
  title: 'Discount is added instead of subtracted',
  rationale: 'Every discounted order is overcharged.',
  impact: 'high',
  root_cause: 'The sign is wrong.',
  scenario: 'A cart of 10 with a discount of 2.',
  expected: 'The net is 8.',
  actual: 'The net is 12.',
  related: [cite(BEFORE, 'checkout.js', 3)],
  fix: 'Subtract the discount.',
  replacement: '  const net = gross - discount;',
});

const RULINGS = {
  [IDS.block]: { evidence: [cite(AFTER, 'cart.js', 8)] },
  [IDS.rejected]: {
    verdict: 'rejected',
    explanation: 'The rate has a default.',
    evidence: [cite(AFTER, 'cart.js', 1)],
  },
  [IDS.inconclusive]: { verdict: 'inconclusive', evidence_grade: 'C', explanation: 'No rule says which.' },
};

export const RICH_ANSWERS = {
  'lens:correctness': {
    findings: [
      WRONG_SIGN,
      finding({
        kind: 'absence',
        title: 'The receipt never shows the discount',
        rationale: 'The intent asks for it, and nothing prints it.',
        category: 'missing-requirement',
        actionability: 'needs-discussion',
        file: 'cart.js',
        start_line: 8,
        excerpt: 'show it on the receipt',
      }),
    ],
    deferrals: [
      {
        reason: 'The card terminal shows the total',
        needs_verification: 'Pay on a real terminal, and compare the amounts.',
        recommended_commands: ['npm run terminal'],
        file: 'cart.js',
        start_line: 8,
        end_line: 8,
      },
    ],
  },
  'lens:bugs': {
    findings: [
      { ...WRONG_SIGN, rationale: 'A discount raises the price.' },
      inCart(4, { title: 'Rate may be undefined', rationale: 'The tax is NaN.', category: 'null-access' }),
      inCart(5, { title: 'Free shipping starts above 50', rationale: 'Exactly 50 pays.', severity: 'Nit' }),
      inCart(6, {
        title: 'Fee is not rounded',
        rationale: 'Three items give 0.30000000000000004.',
        severity: 'Nit',
      }),
      inCart(2, {
        title: 'Coupons are counted twice',
        rationale: 'The loop runs again.',
        severity: 'Nit',
        excerpt: 'for (const coupon of coupons) apply(coupon);',
      }),
    ],
  },
  'lens:security': {
    findings: [
      findingAt(BEFORE, 'refund.js', 2, {
        title: 'Ownership check was removed',
        rationale: 'Anyone can refund any order.',
        category: 'security',
        impact: 'critical',
      }),
    ],
  },
  'lens:test-quality': {
    findings: [{ ...WRONG_SIGN, severity: 'Nit', rationale: 'A test of the discount would fail.' }],
    test_gaps: ['No test gives a discount.'],
  },
  'lens:style': {
    findings: [
      inCart(7, {
        title: 'Name says nothing',
        rationale: 'Call it extras.',
        severity: 'FYI',
        category: 'style',
      }),
    ],
  },
  'lens:plan-conformance': {
    plan_clauses: [
      { clause: 'totals take a discount', met: true, file: 'cart.js', line: 1 },
      { clause: 'refunds are logged', met: true, file: 'refund.js', line: 3 },
    ],
  },
  verify: (request) => ({
    verifications: verdict(request).verifications.map((one) => ({ ...one, ...RULINGS[one.candidate_id] })),
  }),
};
