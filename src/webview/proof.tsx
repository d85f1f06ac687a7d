import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { showControls } from '../base/text';
import type { Finding, TestRun } from '../findings/finding';
import { Output, Quote } from './code';
import { Button, Icon } from './controls';
import { Facts, Fold } from './layout';
import { PROOF_LOOKS } from './looks';
import type { Proving } from './messages';
import { ReportContext } from './report-context';
import { Prose } from './text';

const STAGES: Record<Proving['stage'], string> = {
  drafting: 'Drafting a test…',
  redrafting: 'The test does not compile or import. Drafting it once more…',
  approving:
    'Read the test in the editor, and change it if you like. It runs with your rights, on throwaway copies of the project.',
  running: 'Running the test with and without the change…',
};

const OUTCOMES: Record<TestRun['outcome'], string> = {
  passed: 'passed',
  failed_assertion: 'failed by its assertion',
  failed_otherwise: 'failed for another reason',
  timed_out: 'timed out',
  used_live_tree: 'loaded the live working tree',
};

const DETAILS: Record<NonNullable<TestRun['detail']>, string> = {
  not_loaded: 'did not compile or import',
  crashed: 'crashed',
  other_assertion: 'failed by another assertion',
  new_code: 'the code under test is not there',
  not_run: 'did not run',
  no_result: 'gave no structured result',
  not_tried: 'was not tried',
};

/** A finding's proof, or how far it has come. */
export function ProofBox({ finding: { id, title, proof } }: { finding: Finding }): JSX.Element | null {
  const report = useContext(ReportContext);
  if (report?.proving?.findingId === id) return <UnderWay {...report.proving} />;
  if (!proof) return null;

  const { title: result, ...look } = PROOF_LOOKS[proof.result];
  return (
    <div class="result">
      <div class="check">
        <Icon {...look} />
        <p>
          <strong>{result}.</strong> <Prose text={proof.explanation} />
        </p>
      </div>
      <Fold summary={<Prose text={`The test: ${proof.test_path}`} />}>
        <Quote code={proof.test_content.trimEnd()} firstLine={1} />
        <Command text={proof.command} />
      </Fold>
      {Object.entries({ 'With the change': proof.change, 'Before the change': proof.base }).map(
        ([side, run]) =>
          run.detail !== 'not_tried' && (
            <Fold summary={`${side}: ${run.detail ? DETAILS[run.detail] : OUTCOMES[run.outcome]}`}>
              <Output text={run.output} label={side} />
            </Fold>
          ),
      )}
      {report?.provable && (
        <div class="actions">
          {proof.result === 'inconclusive' ? (
            <Button
              kind="secondary"
              label="Change test command"
              subject={title}
              message={{ type: 'rerunTest', findingId: id }}
            />
          ) : (
            <Button
              kind="secondary"
              icon="new-file"
              label="Add test to project"
              subject={title}
              message={{ type: 'addTest', findingId: id }}
            />
          )}
        </div>
      )}
    </div>
  );
}

function Command({ text }: { text: string }): JSX.Element {
  return (
    <div class="command">
      <code>{showControls(text)}</code>
    </div>
  );
}

function UnderWay({ stage, draft }: Proving): JSX.Element {
  return (
    <div class="result">
      <div class="check" role="status">
        <Icon icon={draft ? 'beaker' : 'loading codicon-modifier-spin'} />
        <p>
          {draft?.isSecond && 'The first draft did not compile or import, so this is a second. '}
          {STAGES[stage]}
        </p>
      </div>
      {draft && <Facts rows={{ 'The test': draft.explanation, Command: <Command text={draft.command} /> }} />}
      <div class="actions">
        {draft && <Button kind="primary" icon="play" label="Run the test" message={{ type: 'runTest' }} />}
        {draft && <Button kind="secondary" label="Change command" message={{ type: 'setTestCommand' }} />}
        <Button kind="secondary" label="Cancel" message={{ type: 'cancelProof' }} />
      </div>
    </div>
  );
}
