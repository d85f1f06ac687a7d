import type { Severity } from '../base/severity';
import type { Mode } from './choices';

/** What a mode does. Nothing else in the engine asks for a mode by name. */
export interface Depth {
  /** Without it, only the standing lenses marked `quick` run, and specialists with a hard trigger. */
  everyStandingLens: boolean;
  /** The classifier and escalations may add lenses. */
  modelsAddLenses: boolean;
  /** Every specialist whose gate is open runs, with the adversarial and cross-component lenses. */
  everySpecialist: boolean;
  everyLensLooksUp: boolean;
  readsHistory: boolean;
  /** How many changed lines one request of a sweeping lens goes through. */
  linesPerSweep: number;
  verifies: Severity[];
  candidatesPerRequest: number;
  /** A Block gets a second verifier, and a third where they disagree. */
  secondOpinion: boolean;
}

const STANDARD: Depth = {
  everyStandingLens: true,
  modelsAddLenses: true,
  everySpecialist: false,
  everyLensLooksUp: false,
  readsHistory: false,
  linesPerSweep: 800,
  verifies: ['Block', 'Nit'],
  candidatesPerRequest: 24,
  secondOpinion: false,
};

export const DEPTHS: Record<Mode, Depth> = {
  quick: {
    ...STANDARD,
    everyStandingLens: false,
    modelsAddLenses: false,
    linesPerSweep: 2000,
    verifies: ['Block'],
  },
  standard: STANDARD,
  deep: {
    ...STANDARD,
    everySpecialist: true,
    everyLensLooksUp: true,
    readsHistory: true,
    linesPerSweep: 300,
    candidatesPerRequest: 6,
    secondOpinion: true,
  },
};
