import type { JSX } from 'preact';
import { showControls, splitLines } from '../base/text';
import type { Observation } from '../findings/claim';
import type { Review } from '../report/review';
import { glossOf } from '../runtime/lane/wall';
import { Output, Quote } from './code';
import { Button, Icon } from './controls';
import { host } from './host';
import { Fold, Meta, Section } from './layout';
import type { Report } from './report-context';

const SOURCES: Record<Observation['source'], string> = {
  screenshots: 'Screenshot',
  server_log: 'Server log, line',
  console: 'Console message',
  network: 'Failed request',
};

/** What the running app showed. */
export function RuntimeEvidence({
  review: { runtime, invocation },
  screenshots,
}: Report): JSX.Element | null {
  if (!runtime) return null;
  const logs = {
    'Server log': runtime.server_log.trim() ? splitLines(runtime.server_log.trimEnd()) : [],
    Console: runtime.console.map(
      ({ level, text, location }) => `${level}: ${text}${location && ` (${location})`}`,
    ),
    'Failed requests': runtime.network.map(({ method, url, status, error }) =>
      [method, url, '→', status, error].filter(Boolean).join(' '),
    ),
  };
  // With no page loaded, an empty console would read as a clean one.
  const shown = Object.entries(logs).filter(
    ([name, lines]) => name === 'Server log' || lines.length > 0 || runtime.screenshots.length > 0,
  );
  return (
    <Section
      title="The running app"
      hint={showControls(invocation.url ?? '')}
      look={{ icon: 'browser', tone: 'quiet' }}
    >
      {runtime.screenshots.length > 0 && (
        <div class="screenshots">
          {runtime.screenshots.map(({ label, url }, index) => (
            <figure>
              {screenshots[index] ? (
                <button
                  type="button"
                  title="Open at full size"
                  onClick={() => host.postMessage({ type: 'openScreenshot', index })}
                >
                  <img src={screenshots[index]} alt={`Screenshot: ${showControls(label)}`} />
                </button>
              ) : (
                <p class="reason">This screenshot is missing from the audit folder, or too large to show.</p>
              )}
              <figcaption class="muted">
                <Meta items={[`${index + 1}. ${label}`, url]} />
              </figcaption>
            </figure>
          ))}
        </div>
      )}
      {shown.map(([name, lines]) => (
        <Fold
          summary={
            <>
              {name}
              <span class="badge">{lines.length}</span>
            </>
          }
        >
          <Output text={lines.join('\n')} label={name} />
        </Fold>
      ))}
    </Section>
  );
}

export function Observations({ observed }: { observed: Observation[] }): JSX.Element {
  return (
    <>
      {observed.map(({ source, index, excerpt }) => (
        <div>
          <span class="muted">
            {SOURCES[source]} {index + 1}
          </span>
          {excerpt && <Quote code={excerpt} />}
        </div>
      ))}
    </>
  );
}

export function Downgrade({
  review,
  repeatable,
}: {
  review: Review;
  repeatable: boolean;
}): JSX.Element | null {
  const { runtime_downgraded: isDowngraded, runtime_downgrade_reason: reason } = review.invocation;
  if (!isDowngraded) return null;
  return (
    <div class="notice" data-kind="downgrade">
      <Icon icon="lock" tone="warning" />
      <p>
        <strong>The running app was not reviewed,</strong> because {glossOf(reason ?? '')}. Check it by hand,
        or retry with an exercise script that logs in.
      </p>
      {repeatable && <Button kind="secondary" label="Retry" message={{ type: 'retry' }} />}
    </div>
  );
}
