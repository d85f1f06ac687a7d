import { cancellable } from '../base/cancellable';
import { reviewError } from '../base/errors';
import { splitLines } from '../base/text';
import { mapToPresent } from '../change/mapping';
import { readableLines } from '../change/readable';
import { isForeign } from '../change/scope';
import { withProof, type Finding, type Proof } from '../findings/finding';
import { updateLedger } from '../ledger/ledger';
import { ModelFailure } from '../model/failure';
import { loadFinding, storeFinding } from '../report/audit-finding';
import { recordProof } from '../report/store';
import { runOnBothSides } from '../runtime/proof/both-sides';
import { commandFor } from '../runtime/proof/command';
import { draftTest, newTestPaths, type Draft } from '../runtime/proof/draft';
import { findCommand } from '../runtime/proof/project';
import { modelFor, sessionFor } from './connect';
import { withPreparedAgain, type Prepared } from './prepare';
import type { Reviewed } from './reports';
import type { ReviewHost, ReviewRequest } from './request';

export interface ProofRequest extends ReviewRequest {
  /** The proof is added to the ledger, and to this finding's audit file. */
  reviewed: Reviewed;
  /** The user's own, never a model's. Without one, the project's runner is found. */
  testCommand?: string;
  /** A test to run again, as with another command. No model is asked. */
  draft?: Draft;
}

interface TestToApprove extends Draft {
  /** The exact command, and what it was made from. */
  command: string;
  testCommand: string;
  /** It replaces a draft that did not compile or import. */
  isSecond: boolean;
}

export interface ProofHost extends ReviewHost {
  /** Shows the test and the exact command. Gives the test's text, which the user may have edited, or undefined for no. */
  approveTest: (draft: TestToApprove) => Promise<string | undefined>;
}

/** Has a model draft a test for a finding and, once the user approves, runs it on copies of both sides. */
export function prove(request: ProofRequest, host: ProofHost): Promise<Proof> {
  return cancellable(host.signal, async (signal) => {
    const model = modelFor('Proving a finding', host);
    const { finding } = request.reviewed;
    if (isForeign(request.target.scope)) throw reviewError('foreign_change', 'run');
    if (finding.status.is !== 'open') throw reviewError('no_such_finding', finding.id, 'open finding');

    return withPreparedAgain(request, { signal, model }, async (prepared) => {
      const { context, snapshot } = prepared;
      const present = await asItIsNow(request.reviewed, prepared);
      const project = { tree: snapshot.head, root: snapshot.repository.root };
      const testCommand = request.testCommand ?? (await findCommand(project, finding.place.file));
      if (!testCommand) throw reviewError('no_test_command', finding.place.file);

      const session = sessionFor(model, prepared, request, { ...host, signal });
      const run = async (draft: Draft, isSecond = false): Promise<Proof | undefined> => {
        const command = await commandFor(project, testCommand, draft.path);
        const content = await host.approveTest({ ...draft, command: command.line, testCommand, isSecond });
        signal.throwIfAborted();
        if (content === undefined) return undefined;
        const proof = await runOnBothSides(snapshot, { ...draft, content }, command, signal);
        return context.redactor.redact({ ...proof, test_command: testCommand });
      };

      const draft = request.draft ?? (await draftTest(present, testCommand, context, session));
      if (draft instanceof ModelFailure) throw reviewError('no_test', draft.message);
      if (!draft.content) throw reviewError('no_test', `${draft.explanation} Check the finding by hand.`);
      // A stored draft may have been edited, or added to the project since.
      if (!(await newTestPaths(context))(draft.path))
        throw reviewError(
          'bad_file',
          draft.path,
          'this is no place for a new test',
          'Ask for another draft.',
        );
      let proof = await run(draft);
      if (!proof) throw reviewError('cancelled');

      if (proof.change.detail === 'not_loaded' && !request.draft) {
        host.emit({ type: 'redrafting' });
        const second = await draftTest(present, testCommand, context, session, proof);
        // With no second draft, or a no to it, the first run stands.
        if (!(second instanceof ModelFailure) && second.content) proof = (await run(second, true)) ?? proof;
      }
      await keep(proof, request.reviewed, prepared);
      return proof;
    });
  });
}

/** The rest of the change may have moved on, such as by the test of another proof. */
async function asItIsNow({ finding, text }: Reviewed, { snapshot }: Prepared): Promise<Finding> {
  const { file } = finding.place;
  const present = readableLines(file, splitLines((await snapshot.head.read(file)) ?? ''));
  const { lines, place } = mapToPresent({ ...finding.quote, place: finding.place, text }, present);
  if (lines !== 'same' && finding.quote.code !== '') throw reviewError('stale_review');
  return { ...finding, place };
}

async function keep(proof: Proof, { finding, jsonPath }: Reviewed, prepared: Prepared): Promise<void> {
  if (jsonPath) await recordProof(jsonPath, finding.id, proof);
  if (prepared.memory.gap) return;
  await updateLedger(prepared.snapshot.repository, ({ lines }) => {
    for (const entry of Object.values(lines).flatMap(({ entries }) => entries))
      if (entry.finding.id === finding.id)
        entry.finding = storeFinding(withProof(loadFinding(entry.finding), proof));
  });
}
