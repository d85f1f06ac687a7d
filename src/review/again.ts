import { reviewError } from '../base/errors';
import type { Scope } from '../change/scope';
import type { Audit } from '../report/audit';
import { withPrepared, type Prepared } from './prepare';
import type { ReviewRequest } from './request';

/** A scope with the same new side. Each review moves what "last" means, so since-last cannot be resolved twice. */
export function repeatable(scope: Scope): Scope {
  return scope.kind === 'since-last' ? { kind: 'uncommitted' } : scope;
}

/** Prepares a reviewed change once more, for work on its findings. Refuses if its content has changed since. */
export function withReviewed<T>(
  request: ReviewRequest,
  audit: Audit,
  signal: AbortSignal,
  job: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const target = { ...request.target, scope: repeatable(request.target.scope) };
  return withPrepared(
    { ...request, target, policy: { ...request.policy, lint: false } },
    signal,
    (prepared) => {
      const { fingerprint, head } = prepared.snapshot;
      if (![fingerprint, head.id].includes(audit.scope.fingerprint)) throw reviewError('stale_review');
      return job(prepared);
    },
  );
}
