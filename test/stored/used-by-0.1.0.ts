import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cite, findingAt } from '../released/scripted';
import { cleanEnv, Repository } from '../support/repository';

// The files in 0.1.0/ are what that release stored in the repository below. Never edit them, or its commits. In order:
//
// 1. A review of the staged change raised all of FINDINGS and deferred one check.
// 2. `--prove` reproduced `proven`.
// 3. `personal` was dismissed, `team` was dismissed for the team, and the team's file was committed.
// 4. A review with `--lint` raised them all again. It has those two as dismissed, and no proof.
// 5. Its deferred check was ticked as passed.

const SAMPLES = join(__dirname, '0.1.0');
/** Stands in the samples for the repository's root. */
const ROOT = '/repository';

const BEFORE = {
  '.gitignore': 'node_modules\n',
  'package.json': '{ "name": "shop", "private": true }\n',
  'eslint.config.js': "module.exports = [{ rules: { 'no-var': 'error' } }];\n",
  'cart.js': 'exports.total = (amount, discount) => amount - discount;\n',
  'stock.js': 'exports.inStock = (item) => item.count > 0;\n',
  'shipping.js': 'exports.shipping = () => 5;\n',
};

export const STAGED = {
  'cart.js': `exports.total = (amount, discount, rate = 0) => {
  const net = amount + discount;
  const tax = net * rate;
  return net + tax;
};
`,
  'stock.js': `exports.inStock = (item) => item.count > 0;

exports.reserve = (item, wanted) => {
  item.count -= wanted;
  return item;
};
`,
  'shipping.js': `exports.shipping = (net, address) => {
  var country = address.country.toUpperCase();
  if (country !== 'US') return 20;
  return net > 50 ? 0 : 5;
};
`,
};

export const INTENT = 'Add tax, reservations and shipping rates';

/** As the lenses gave them. */
export const FINDINGS = {
  standing: findingAt(STAGED, 'stock.js', 4, {
    title: 'Stock can go below zero',
    rationale: 'Reserving more than there is oversells the item.',
  }),
  proven: findingAt(STAGED, 'cart.js', 2, {
    title: 'Discount is added instead of subtracted',
    rationale: 'Every discounted order is overcharged.',
    fix: 'Subtract the discount.',
    replacement: '  const net = amount - discount;',
  }),
  nit: findingAt(STAGED, 'cart.js', 3, {
    title: 'Tax is not rounded',
    rationale: 'A total can hold a fraction of a cent.',
    severity: 'Nit',
  }),
  personal: findingAt(STAGED, 'shipping.js', 4, {
    title: 'An order of exactly 50 pays for shipping',
    rationale: 'The comparison leaves out the limit itself.',
  }),
  team: findingAt(STAGED, 'shipping.js', 2, {
    title: 'Address may have no country',
    rationale: 'Such an address throws.',
    category: 'null-access',
  }),
};

export const IDS = {
  standing: 'a8282e955841',
  proven: '692a97af4a8b',
  nit: '4d551bcfc0f4',
  personal: 'bb851b24d6b4',
  team: 'f300ab201136',
};

/** The fake API's script for both reviews. Two lenses raise `standing`, so each audit file has a duplicate. */
export const ANSWERS = {
  'lens:correctness': {
    findings: [FINDINGS.standing],
    deferrals: [
      {
        reason: "The carrier's rates cannot be read here",
        needs_verification: 'Book a parcel abroad, and compare the price.',
        recommended_commands: ['npm run book-parcel'],
        ...cite(STAGED, 'shipping.js', 3),
      },
    ],
  },
  'lens:bugs': { findings: Object.values(FINDINGS) },
};

/** The repository as it was for the first review, with nothing stored in it. */
function beforeAnyReview(root?) {
  const repository = new Repository(root).stage(BEFORE);
  commitAt(repository, '2025-01-06T09:00:00Z', 'Open the shop');
  return repository.stage(STAGED);
}

/** Commits the team's dismissals alone, so that the change stays staged. */
function commitTeamFile(repository) {
  repository.git('add', '.review/dismissed.json');
  commitAt(repository, '2025-01-06T10:30:00Z', 'Dismiss a finding', '.review/dismissed.json');
}

/**
 * The repository as 0.1.0 left it, with the very same commits and index, and every stored file in its place.
 * `audits` are oldest first. `workspaceState` is what the editor kept for it, by key.
 */
export function usedBy010(root?) {
  const repository = beforeAnyReview(root);
  const sample = (name) => readFileSync(join(SAMPLES, name), 'utf8');
  const output = readdirSync(join(SAMPLES, 'output')).sort();
  repository.write({
    '.git/review-deep/dismissed.json': sample('personal-dismissed.json'),
    '.review/dismissed.json': sample('team-dismissed.json'),
    '.review-deep/.gitignore': '*\n',
    ...Object.fromEntries(output.map((name) => [`.review-deep/${name}`, sample(`output/${name}`)])),
  });
  commitTeamFile(repository);

  const audits = output
    .filter((name) => /^\d.*\.json$/.test(name))
    .map((name) => ({
      path: repository.path(`.review-deep/${name}`),
      audit: JSON.parse(sample(`output/${name}`)),
    }));
  const state = JSON.parse(sample('workspace-state.json'));
  const last = state.lastReports[`file://${ROOT}`];
  const jsonPath = repository.path(last.jsonPath.slice(ROOT.length));
  const lastReports = { [pathToFileURL(repository.root).href]: { ...last, jsonPath } };
  return { repository, audits, workspaceState: { ...state, lastReports } };
}

/** A commit's id depends on its dates, which `Repository` leaves to the clock. */
function commitAt({ root }, date, message, ...paths) {
  const person = { NAME: 'Test', EMAIL: 'test@example.com', DATE: date };
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(person).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  execFileSync('git', ['commit', '-q', '--no-gpg-sign', '-m', message, '--', ...paths], {
    cwd: root,
    env: cleanEnv(Object.fromEntries(identity)),
  });
}
