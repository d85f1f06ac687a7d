// The entry of dist/engine.js: all that is too heavy to load at activation. Reach it through `loadEngine`.
export { findRepository } from '../change/repository';
export { fingerprintOf, withSnapshot } from '../change/snapshot';
export { anthropicModel } from '../model/anthropic';
export { localStyleModel } from '../model/local-style';
export { asDismissed } from '../report/as-dismissed';
export { dismiss, dismissalsOnDisk, undismiss } from '../report/dismissals';
export { renderMarkdown } from '../report/markdown';
export { auditsIn, dateOf, readAudit } from '../report/store';
export { outputDirOf } from '../review/prepare';
export { review } from '../review/review';
