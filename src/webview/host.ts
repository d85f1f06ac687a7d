import type { PanelMessage } from './messages';

interface Host {
  postMessage(message: PanelMessage): void;
  setState(state: { reportId: string }): void;
}

declare function acquireVsCodeApi(): Host;

/** The editor hands this out only once. */
export const host = acquireVsCodeApi();
