import { createContext } from 'preact';
import type { PanelState } from './messages';

export type Report = Extract<PanelState, { view: 'report' }>;

/** The report that a card belongs to. There is none while a review runs. */
export const ReportContext = createContext<Report | undefined>(undefined);
