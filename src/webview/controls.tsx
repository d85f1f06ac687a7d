import type { JSX } from 'preact';
import { showControls } from '../base/text';
import { host } from './host';
import type { PanelMessage } from './messages';

export type Tone = 'error' | 'warning' | 'info' | 'success' | 'quiet';

/** A codicon and its colour. */
export interface Look {
  icon: string;
  tone?: Tone;
}

/** Decoration only: words beside it must say the same. */
export function Icon({ icon, tone }: Look): JSX.Element {
  return <span class={`codicon codicon-${icon}`} data-tone={tone} aria-hidden="true" />;
}

interface ButtonProps {
  label: string;
  message: PanelMessage;
  kind?: 'primary' | 'secondary' | 'toolbar';
  icon?: string;
  /** Tells apart buttons with the same label, for a screen reader. */
  subject?: string;
}

export function Button({ label, message, kind = 'toolbar', icon, subject }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-label={subject && `${label}: ${showControls(subject)}`}
      onClick={() => host.postMessage(message)}
    >
      {icon && <Icon icon={icon} />}
      {label}
    </button>
  );
}

export function PlaceLink({ place, message }: { place: string; message: PanelMessage }): JSX.Element {
  return (
    <button type="button" class="link" title="Show in the editor" onClick={() => host.postMessage(message)}>
      {showControls(place)}
    </button>
  );
}
