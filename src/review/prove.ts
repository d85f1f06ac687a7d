import { cancellable } from '../base/cancellable';
import { reviewError } from '../base/errors';
import { splitLines } from '../base/text';
import { mapToPresent } from '../change/mapping';
import { readableLines } from '../change/readable';
import { isForeign } from '../change/scope';
import { withProof, type Proof } from '../findings/finding';
import { updateLedger } from '../ledger/ledger';
import { ModelFailure } from '../model/failure';
import { loadFinding, storeFinding } from '../report/audit-finding';
import { recordProof } from '../report/store';
import { draftTest, type Draft } from '../runtime/proof/draft';
import { commandFor, runOnBothSides } from '../runtime/proof/run-test';
import { modelFor, sessionFor } from './connect';
import { withPreparedAgain } from './prepare';
import type { Reviewed } from './reports';
import type { ReviewHost, ReviewRequest } from './request';

export interface ProofRequest extends ReviewRequest {
  /** The proof is added to the ledger, and to this finding's audit file. */
  reviewed: Reviewed;
  /** The user's own, never a model's. */
  testCommand: string;
}

export interface ProofHost extends ReviewHost {
  /** Shows the test and the exact command. Gives the test's text, which the user may have edited, or undefined for no. */
  approveTest: (draft: Draft & { command: string }) => Promise<string | undefined>;
}

/** Has a model draft a test for a finding and, once the user approves, runs it on copies of both sides. */
export function prove(request: ProofRequest, host: ProofHost): Promise<Proof> {
  return cancellable(host.signal, async (signal) => {
    const [model, { finding, text, jsonPath }] = [modelFor('Proving a finding', host), request.reviewed];
    if (isForeign(request.target.scope)) throw reviewError('foreign_change', 'run');
    if (finding.status.is !== 'open') throw reviewError('no_such_finding', finding.id, 'open finding');

    return withPreparedAgain(request, { signal, model }, async (prepared) => {
      const { context, snapshot } = prepared;
      // The rest of the change may have moved on, such as by the test of another proof.
      const present = readableLines(
        finding.place.file,
        splitLines((await snapshot.head.read(finding.place.file)) ?? ''),
      );
      const { lines, place } = mapToPresent({ ...finding.quote, place: finding.place, text }, present);
      if (lines !== 'same' && finding.quote.code !== '') throw reviewError('stale_review');

      const session = sessionFor(model, prepared, request, { ...host, signal });
      const draft = await draftTest({ ...finding, place }, request.testCommand, context, session);
      if (draft instanceof ModelFailure) throw reviewError('no_test', draft.message);
      if (!draft.content) throw reviewError('no_test', `${draft.explanation} Check the finding by hand.`);
      const command = commandFor(request.testCommand, draft.path);
      const content = await host.approveTest({ ...draft, command });
      if (content === undefined) throw reviewError('cancelled');

      const proof = context.redactor.redact(
        await runOnBothSides(snapshot, { ...draft, content }, command, signal),
      );
      if (jsonPath) await recordProof(jsonPath, finding.id, proof);
      if (!prepared.memory.gap)
        await updateLedger(snapshot.repository, ({ lines: all }) => {
          for (const entry of Object.values(all).flatMap(({ entries }) => entries))
            if (entry.finding.id === finding.id)
              entry.finding = storeFinding(withProof(loadFinding(entry.finding), proof));
        });
      return proof;
    });
  });
}
