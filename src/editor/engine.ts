// The entry of dist/engine.js: all that is too heavy to load at activation. Reach it through `loadEngine`.
export { findRepository } from '../change/repository';
export { fingerprintOf, withSnapshot } from '../change/snapshot';
export { asDismissed } from '../report/as-dismissed';
export { dismiss, dismissalsOnDisk, undismiss } from '../report/dismissals';
export { renderMarkdown } from '../report/markdown';
export { renderSarif } from '../report/sarif';
export { auditsIn, outputDirOf, readAudit } from '../report/store';
export { dateOf } from '../report/timestamp';
export { requestFrom } from '../review/request';
export { fixedText } from '../runtime/fix/edits';
export { writeNewFile } from '../runtime/proof/run-test';
export { decodeText } from '../base/decode';
export { parseSteps } from '../context/plan-parser';
