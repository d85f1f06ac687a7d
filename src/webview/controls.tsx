import type { JSX } from 'preact';
import { formatPlace, type Place } from '../base/place';
import { showControls } from '../base/text';
import { host } from './host';
import type { Look } from './looks';
import type { PanelMessage } from './messages';

/** Decoration only: words beside it must say the same. */
export function Icon({ icon, tone }: Look): JSX.Element {
  return <span class={`codicon codicon-${icon}`} data-tone={tone} aria-hidden="true" />;
}

/** The second click of a double click is left out: another button may have moved under it. */
function sending(message: PanelMessage): (event: MouseEvent) => void {
  return ({ detail }) => void (detail < 2 && host.postMessage(message));
}

interface ButtonProps {
  label: string;
  message: PanelMessage;
  kind?: 'primary' | 'secondary' | 'toolbar';
  icon?: string;
  /** Tells apart buttons with the same label, for a screen reader. */
  subject?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
}

export function Button(props: ButtonProps): JSX.Element {
  const { label, message, kind = 'toolbar', icon, subject, pressed } = props;
  return (
    <button
      type="button"
      class={`button ${kind}`}
      aria-label={subject && `${label}: ${showControls(subject)}`}
      aria-pressed={pressed}
      onClick={sending(message)}
    >
      {icon && <Icon icon={icon} />}
      {label}
    </button>
  );
}

export function PlaceLink({ place, message }: { place: Place | string; message: PanelMessage }): JSX.Element {
  return (
    <button type="button" class="link" title="Show in the editor" onClick={sending(message)}>
      {showControls(typeof place === 'string' ? place : formatPlace(place))}
    </button>
  );
}
