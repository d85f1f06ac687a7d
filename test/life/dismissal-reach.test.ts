import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dismiss, findingById } from '../../src/review';
import { finding, verdict } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { atLine, CART, cartChange, dismissIn } from '../support/review';
import { again, raising, sameAsEarlier } from './again';

const HEADER = 'export async function handler(request) {';
const handler = (call) => `${HEADER}\n  await db.${call}(request.id);\n}\n`;
const unguarded = (file) =>
  raising(finding({ kind: 'absence', file, start_line: 1, excerpt: HEADER, title: 'No access check' }));
const placesOf = ({ open }) => open.map(({ file_line }) => file_line.split(':')[0]).sort();

describe('a finding without lines of its own', () => {
  it('is dismissed in its own file, and not in another with the same words', async () => {
    const repository = stagedChange({ 'notes.md': 'Notes\n' }, { 'health.js': handler('ping') });
    const first = await again(repository, unguarded('health.js'));
    await dismissIn(first, first.open[0]);
    assert.deepEqual(placesOf(await again(repository, unguarded('health.js'))), []);
    repository.commit().stage({ 'remove.js': handler('remove') });
    assert.deepEqual(placesOf(await again(repository, unguarded('remove.js'))), ['remove.js']);
  });

  it('does not give its id to the same words in another file', async () => {
    const repository = stagedChange({ 'notes.md': 'Notes\n' }, { 'a.js': handler('wipe') });
    await again(repository, unguarded('a.js'));
    const second = await again(repository.stage({ 'b.js': handler('drop') }), unguarded('b.js'));
    assert.deepEqual(placesOf(second), ['a.js', 'b.js']);
  });

  it("is dismissed for one plan step's clause, and not for the next step's", async () => {
    const clause = 'tests cover the new code';
    const step = (number) => `### Step ${number}: Part ${number}\n\n**Done when:**\n- ${clause}\n\n`;
    const repository = cartChange({ 'plan.md': `# Plan\n\n${step(1)}${step(2)}` });
    const unmet = { 'lens:plan-conformance': { plan_clauses: [{ clause, met: false, file: '', line: 0 }] } };
    const first = await again(repository, unmet, { planStep: 'plan.md:1' });
    await dismissIn(first, first.open[0]);
    assert.deepEqual(placesOf(await again(repository, unmet, { planStep: 'plan.md:1' })), []);
    repository.commit().stage({ 'refund.js': 'export const refund = (order) => pay(-order.total);\n' });
    assert.deepEqual(placesOf(await again(repository, unmet, { planStep: 'plan.md:2' })), ['refund.js']);
  });

  it('is dismissed for the code that was removed, and not for the next removal there', async () => {
    const guards = (...lines) => ({
      'cart.js': CART.replace('  const tax', `${lines.map((line) => `  ${line}\n`).join('')}$&`),
    });
    const removed = (excerpt, line) => raising({ ...atLine(line), excerpt, title: 'A guard is removed' });
    const repository = stagedChange(
      guards('assertAdmin(user);', 'assertLogged(rate);'),
      guards('assertAdmin(user);'),
    );
    const first = await again(repository, removed('assertLogged(rate);', 8));
    await dismissIn(first, first.open[0]);
    assert.deepEqual(placesOf(await again(repository, removed('assertLogged(rate);', 8))), []);
    repository.commit().stage(guards());
    assert.deepEqual(placesOf(await again(repository, removed('assertAdmin(user);', 7))), ['cart.js']);
  });
});

describe('a dismissal', () => {
  it('needs both verifiers of a deep review to cover a Block in other words', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(atLine(6)));
    await dismissIn(first, first.open[0]);
    const verify = (request) =>
      /second verifier|Two verifiers/.test(request.instruction) ? verdict(request) : sameAsEarlier(request);
    const other = raising(atLine(6, { title: 'Items may be undefined' }));
    assert.equal((await again(repository, { ...other, verify }, { mode: 'deep' })).open.length, 1);
  });

  it('keeps no secret when its review has its text from git, as those of 0.1.0 do', async () => {
    const token = ['ghp', 'a8Kd93LmQ0zX7vB2nR5tY1wE6uI4oP9sD3fG'].join('_');
    const repository = stagedChange(
      { 'notes.md': 'Notes\n' },
      { 'c.js': `export const token = "${token}";\n` },
    );
    const first = await again(repository, null);
    const audit = JSON.parse(readFileSync(first.jsonPath, 'utf8'));
    delete audit.scope.texts;
    writeFileSync(first.jsonPath, JSON.stringify(audit));
    const texts = repository.path('.git/review-deep/texts');
    rmSync(texts, { recursive: true });

    const site = { folder: repository.root };
    const reviewed = await findingById(site, first.open[0].id);
    assert.ok(reviewed.text.join().includes(token));
    await dismiss(site, reviewed);
    assert.deepEqual(existsSync(texts) ? readdirSync(texts) : [], []);
    assert.deepEqual((await again(repository, null)).open, []);
  });
});
