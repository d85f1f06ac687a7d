import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { showControls } from '../base/text';
import { outcomeOf } from '../findings/conversation';
import type { Finding, Turn } from '../findings/finding';
import { Quote } from './code';
import { Button, Icon, PlaceLink } from './controls';
import { host } from './host';
import { Facts } from './layout';
import { ReportContext } from './report-context';
import { Prose } from './text';

/** What has been asked of a finding, with the question that is being answered now. */
export function Conversation({
  finding: { id, title, conversation = [] },
}: {
  finding: Finding;
}): JSX.Element | null {
  const report = useContext(ReportContext);
  const pending = report?.asking?.[id];
  const turns = pending === undefined ? conversation : conversation.filter(({ answer }) => answer);
  if (turns.length === 0 && pending === undefined) return null;
  return (
    <div class="result" role="log" aria-label={`Conversation: ${showControls(title)}`}>
      {turns.map((turn, index) => (
        <Exchange key={index} turn={turn} index={index} findingId={id} canAsk={Boolean(report?.asking)} />
      ))}
      {pending !== undefined && (
        <Facts
          rows={{
            Asked: pending,
            Answer: (
              <div class="actions">
                <span class="outcome">
                  <Icon icon="loading codicon-modifier-spin" /> Reading the code…
                </span>
                <Button
                  kind="secondary"
                  label="Cancel"
                  subject={title}
                  message={{ type: 'cancelAnswer', findingId: id }}
                />
              </div>
            ),
          }}
        />
      )}
    </div>
  );
}

function Exchange(props: { turn: Turn; index: number; findingId: string; canAsk: boolean }): JSX.Element {
  const {
    turn: { question, answer },
    index: turn,
    findingId,
    canAsk,
  } = props;
  const answered = answer && (
    <>
      <Prose text={answer.text} />
      {answer.evidence.map(({ place, excerpt }, index) => (
        <div>
          <PlaceLink place={place} message={{ type: 'revealEvidence', findingId, list: turn, index }} />
          <Quote code={excerpt} />
        </div>
      ))}
      <p>
        <strong>{outcomeOf(answer)}</strong>
      </p>
    </>
  );
  const unanswered = (
    <div class="actions">
      <span class="outcome muted">None: it was cancelled, or failed.</span>
      {canAsk && <Button kind="secondary" label="Ask again" message={{ type: 'ask', findingId, question }} />}
    </div>
  );
  return <Facts rows={{ Asked: question, Answer: answered ?? unanswered }} />;
}

export function ReplyBox({
  finding: { id, title },
  onDone,
}: {
  finding: Finding;
  onDone: () => void;
}): JSX.Element {
  const [text, setText] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  const send = (type: 'ask' | 'makeRule'): void => {
    if (!text.trim()) return;
    host.postMessage({ type, findingId: id, question: text });
    onDone();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') onDone();
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send('ask');
  };
  return (
    <div class="reply">
      <textarea
        ref={box}
        rows={2}
        aria-label={`Your reply: ${showControls(title)}`}
        placeholder="Ask a question, or give the fact that it missed"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="actions">
        <button type="button" class="button primary" onClick={() => send('ask')}>
          Ask
        </button>
        <button type="button" class="button secondary" onClick={() => send('makeRule')}>
          Make this a rule
        </button>
        <button type="button" class="button secondary" onClick={onDone}>
          Close
        </button>
      </div>
    </div>
  );
}
