import type { ObjectStore } from '../object-store';
import type { Comparison, Scope } from '../scope';
import { allChanges, branchChanges, commitChanges, pushedChanges, rangeChanges } from './commits';
import { editChanges } from './edits';
import { fileChanges } from './files';
import { patchChanges } from './patch';
import { pullRequestChanges } from './pull-request';
import { changesSince } from './since-last';
import { uncommittedChanges } from './uncommitted';

export function resolveScope(scope: Scope, store: ObjectStore): Promise<Comparison> {
  switch (scope.kind) {
    case 'staged':
    case 'working':
    case 'uncommitted':
      return uncommittedChanges(scope.kind, store);
    case 'branch':
      return branchChanges(scope.base, store);
    case 'all':
      return allChanges(scope.base, store);
    case 'pushed':
      return pushedChanges(scope, store);
    case 'range':
      return rangeChanges(scope, store);
    case 'commit':
      return commitChanges(scope.rev, store);
    case 'pr':
      return pullRequestChanges(scope.number, store);
    case 'patch':
      return patchChanges(scope, store);
    case 'files':
      return fileChanges(scope.paths, store);
    case 'edits':
      return resolveScope(scope.over, store).then((reviewed) => editChanges(scope, reviewed, store));
    case 'since-last':
      return changesSince(scope, store);
  }
}
