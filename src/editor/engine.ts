// The entry of dist/engine.js: all that is too heavy to load at activation. Reach it through `loadEngine`.
export { findRepository } from '../change/repository';
export { fingerprintOf, withSnapshot } from '../change/snapshot';
export { anthropicModel } from '../model/anthropic';
export { renderMarkdown } from '../report/markdown';
export { readAudit } from '../report/store';
export { review } from '../review/review';
