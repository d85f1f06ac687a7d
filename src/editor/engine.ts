// The entry of dist/engine.js: the part of the engine that runs on the extension host, loaded on first use by `loadEngine`.
export { decodeText } from '../base/decode';
export {
  asTheyStand,
  dismiss,
  findRepository,
  fingerprintOf,
  fixedText,
  isEmpty,
  latestReport,
  ledgerFolder,
  openReport,
  parseSteps,
  pastReviews,
  renderMarkdown,
  renderSarif,
  requestFrom,
  tick,
  undoDismissal,
  writeFixes,
  writeNewFile,
} from '../review';
