import type { Place } from '../base/place';
import { listNames, plural } from '../base/text';
import { changedPaths, changedPlaces, type FileChange } from '../change/change';
import { filesOutside } from '../context/plan';
import type { Detector } from './detector';

/** A lead: that a file is not listed is certain, but the step may well need the edit. */
export const outsidePlanFiles: Detector = ({ plan, change }) => {
  if (!plan?.step) return [];
  const outside = filesOutside(plan, changedPaths(change));
  // The claim needs a line to quote, so binary and excluded files are named only beside a reviewed one.
  const [first, ...others] = change.files.filter(({ path }) => outside.includes(path));
  if (!first) return [];
  return [
    {
      strength: 'lead',
      lens: 'plan-conformance',
      severity: 'Block',
      category: 'missing-requirement',
      title: `Step ${plan.id} does not list ${listNames(outside, 2)}`,
      rationale: `The step's Files are ${listNames(plan.step.files)}. The change also touches ${plural(outside.length, 'other file')}: ${listNames(outside, 20)}.`,
      fix: 'Move that work to its own step, or add the files to this one.',
      place: firstEdit(first),
      ...(first.status === 'deleted' && { side: 'old' as const }),
      related: others.filter(({ status }) => status !== 'deleted').map(firstEdit),
    },
  ];
};

function firstEdit(file: FileChange): Place {
  const start = changedPlaces(file)[0]?.start ?? 1;
  return { file: file.path, start, end: start };
}
