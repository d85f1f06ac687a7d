/** The build leaves this import unbundled, so the engine and the SDK load on first use. */
export function loadEngine(): Promise<typeof import('./engine')> {
  return import('./engine.js');
}
