import { unique } from '../base/collections';
import { listNames } from '../base/text';
import { changedPaths, type Change, type FileChange } from '../change/change';
import { recentHistory } from '../change/history';
import type { Snapshot } from '../change/snapshot';
import type { Tree } from '../change/tree';
import type { Toolbox } from '../model/session';
import type { Settings } from './config';
import { diffRows } from './diff-rows';
import { isRuleFile, readInstructions } from './instructions';
import type { Material } from './material';
import { splitByComponent } from './partition';
import type { Plan } from './plan';
import { Redactor, type AddedSecret } from './redaction';
import { toolboxFor } from './tools';

/** The part of a change that fits one request. */
export interface Partition extends Material {
  index: number;
  files: FileChange[];
}

/** All that later stages know of a change. Its text is redacted. */
export interface Context {
  change: Change;
  /** The last commit before the change. */
  committed: Tree;
  intent: string;
  plan?: Plan;
  secrets: AddedSecret[];
  partitions: Partition[];
  toolbox: Toolbox;
  redactor: Redactor;
  limitations: string[];
}

export interface ContextInputs {
  snapshot: Snapshot;
  change: Change;
  settings: Settings;
  intent: string;
  plan?: Plan;
  isExcluded: (path: string) => boolean;
}

export async function gatherContext(inputs: ContextInputs): Promise<Context> {
  const { snapshot, settings } = inputs;
  const redactor = new Redactor();
  const { change, secrets } = await redactor.redactChange(inputs.change);
  const committed = redactor.redactTree(snapshot.committed);
  const { intent, plan } = redactor.redact({ intent: inputs.intent, plan: inputs.plan });

  const diffs = change.files.map((file) => ({ file, rows: diffRows(file) }));
  const partitions = await Promise.all(
    splitByComponent(diffs, settings.budgets.partitionTokens).map(
      async (pieces, index): Promise<Partition> => {
        const files = unique(pieces.map(({ file }) => file));
        const instructions = await readInstructions(
          committed,
          files.map(({ path }) => path),
        );
        const history = settings.mode === 'deep' ? await recentHistory(snapshot, files) : undefined;
        return { index, files, pieces, change, intent, instructions, history, planStep: plan?.step?.text };
      },
    ),
  );

  const editedRules = changedPaths(change).filter(isRuleFile);
  const cutRules = unique(
    partitions.flatMap(({ instructions }) =>
      instructions.filter(({ cut, background }) => cut && !background).map(({ path }) => path),
    ),
  );
  const limitations = [
    editedRules.length > 0 &&
      `This change edits review instructions (${listNames(editedRules)}). It was judged by those from before it.`,
    cutRules.length > 0 && `These instruction files were too long to send whole: ${listNames(cutRules)}.`,
    partitions.length > 1 && `The change was split into ${partitions.length} parts, each read apart.`,
  ].filter((limitation) => limitation !== false);
  const toolbox = toolboxFor(change, inputs.isExcluded);
  return { change, committed, intent, plan, secrets, partitions, toolbox, redactor, limitations };
}
