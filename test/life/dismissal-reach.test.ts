import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { asTheyStand, dismiss, findingById } from '../../src/review';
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

  it('stays in its function when it is made before the text is kept, as during a review', async () => {
    const query = (name, line) => `export function ${name}(request) {\n  ${line}\n}\n\n`;
    const excerpt = 'return db.query(`select ${request.id}`);';
    const at = (start_line) => raising(finding({ file: 'q.js', start_line, excerpt }));
    const repository = stagedChange({ 'notes.md': 'Notes\n' }, { 'q.js': query('internal', excerpt) });
    const first = await again(repository, at(2));
    rmSync(repository.path('.git/review-deep/texts'), { recursive: true });
    await dismissIn(first, first.open[0]);
    repository.stage({ 'q.js': query('internal', 'return byId(request);') + query('open', excerpt) });
    assert.equal((await again(repository, at(6))).open.length, 1);
  });

  it("in the team's file does not make the change that brings it look like a pass", async () => {
    const repository = cartChange();
    const first = await again(repository, raising(atLine(6)));
    await dismissIn(first, first.open[0], { forTeam: true });
    rmSync(repository.path('.git/review-deep'), { recursive: true });
    const { review } = await again(repository.stage(), raising(atLine(6)));
    assert.equal((await asTheyStand({ folder: repository.root }))(review).verdict.result, 'NEEDS-WORK');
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
    await dismiss(site, reviewed);
    const [kept] = readdirSync(texts).map((name) => readFileSync(`${texts}/${name}`, 'utf8'));
    assert.match(kept, /^export const token/);
    assert.ok(!kept.includes(token));
    assert.deepEqual((await again(repository, null)).open, []);
  });
});
