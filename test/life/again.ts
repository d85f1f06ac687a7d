import { verdict } from '../support/fake-api';
import { quickly } from '../support/review';

/** A review that knows the earlier ones. It is quick, so a test in which a Nit is verified asks for `STANDARD`. */
export const again = (repository, answers = {}, request = {}) =>
  quickly(repository, answers, { outputDir: undefined, ...request });

export const STANDARD = { mode: 'standard' };

export const raising = (...findings) => ({ 'lens:bugs': { findings } });
export const idsOf = (findings) => findings.map(({ id }) => id);

/** A verifier that takes each candidate for the first earlier finding that it is shown. */
export const sameAsEarlier = (request, fields?) =>
  verdict(request, {
    ...fields,
    same_as: /<earlier .*\nfinding id: (\S+)/.exec(request.instruction)?.[1] ?? '',
  });

export const OTHER = { 'other.js': 'export const other = 1;\n' };
export const BRANCH = { scope: { kind: 'branch', base: 'main' } };
export const SINCE_LAST = { scope: { kind: 'since-last' } };
export const far = (value) => `${'// a note\n'.repeat(7)}export const FAR = ${value};\n`;
export const resolvedIn = ({ review }) => idsOf(review.comparison?.resolved ?? []);
