// The sample repository: a small shop, and a staged change with defects planted in it.

/** Made up, and put together here so that no scanner finds a token in this file. */
const FAKE_TOKEN = ['ghp', 'x7Qm2LpV9sKd4RtB8nWc3YfH6jZa1UeG5oNi'].join('_');

export const INTENT = 'Apply discount codes at checkout, and send a receipt for each order';

export const COMMITTED = {
  'README.md': '# Sample shop\n\nA small repository to try Review Deep on. Its staged change has defects.\n',
  'src/cart.js': `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function total(items) {
  return subtotal(items);
}
`,
  'src/invoice.js': `import { subtotal } from './cart.js';

export function invoice(order) {
  return { customer: order.customer, net: subtotal(order.items) };
}
`,
  'src/checkout.js': `import { total } from './cart.js';

export async function checkout(order, payments) {
  const amount = total(order.items);
  await payments.charge(order.customer, amount);
  return { paid: amount };
}
`,
};

export const STAGED = {
  'src/cart.js': `const DISCOUNTS = { WELCOME: 0.1, LOYAL: 0.2 };

export function listPrice(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function total(items, code) {
  const amount = listPrice(items);
  const discount = amount * (DISCOUNTS[code] ?? 0);
  return amount + discount;
}
`,
  'src/checkout.js': `import { total } from './cart.js';
import { sendReceipt } from './receipts.js';

export async function checkout(order, payments) {
  const amount = total(order.items, order.discountCode);
  payments.charge(order.customer, amount);
  await sendReceipt(order.customer, amount);
  return { paid: amount };
}
`,
  'src/refunds.js': `export async function refundAll(orders, payments) {
  const refunded = [];
  let refund;
  for (const order of orders) {
    try {
      refund = await payments.refund(order.customer, order.paid);
    } catch {}
    refunded.push({ order: order.id, reference: refund.id });
  }
  return refunded;
}
`,
  'src/receipts.js': `const TOKEN = '${FAKE_TOKEN}';

export async function sendReceipt(customer, amount) {
  try {
    await fetch('https://receipts.example.com/send', {
      method: 'POST',
      headers: { authorization: \`Bearer \${TOKEN}\` },
      body: JSON.stringify({ to: customer.email, amount }),
    });
  } catch {}
}
`,
};
