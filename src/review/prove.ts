import { cancellable } from '../base/cancellable';
import { reviewError } from '../base/errors';
import { isForeign } from '../change/scope';
import type { Proof } from '../findings/finding';
import { ModelFailure } from '../model/failure';
import { readAudit, recordProof } from '../report/store';
import { openFindings } from '../report/summary';
import { draftTest, type Draft } from '../runtime/proof/draft';
import { commandFor, runOnBothSides } from '../runtime/proof/run-test';
import { withReviewed } from './again';
import { sessionFor } from './connect';
import type { ReviewHost, ReviewRequest } from './request';

export interface ProofRequest extends ReviewRequest {
  /** The review that holds the finding. The proof is added to it. */
  auditPath: string;
  findingId: string;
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
    const { model } = host;
    if (!model) throw reviewError('needs_model', 'Proving a finding');
    if (isForeign(request.target.scope)) throw reviewError('foreign_change', 'run');
    const audit = await readAudit(request.auditPath);
    const open = openFindings(audit);
    const finding = open.find(({ id }) => id === request.findingId);
    if (!finding)
      throw reviewError(
        'bad_option',
        'The finding',
        request.findingId,
        `the id of an open one: ${open.map(({ id }) => id).join(', ') || 'there is none'}`,
      );

    return withReviewed(request, audit, signal, async (prepared) => {
      const { context, snapshot } = prepared;
      const draft = await draftTest(
        finding,
        request.testCommand,
        context,
        sessionFor(model, prepared, request, { ...host, signal }),
      );
      if (draft instanceof ModelFailure) throw reviewError('no_test', draft.message);
      if (!draft.content) throw reviewError('no_test', `${draft.explanation} Check the finding by hand.`);
      const command = commandFor(request.testCommand, draft.path);
      const content = await host.approveTest({ ...draft, command });
      if (content === undefined) throw reviewError('cancelled');

      const proof = context.redactor.redact(
        await runOnBothSides(snapshot, { ...draft, content }, command, signal),
      );
      await recordProof(request.auditPath, finding.id, proof);
      return proof;
    });
  });
}
