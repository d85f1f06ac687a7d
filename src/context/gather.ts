import { setImmediate as nextTurn } from 'node:timers/promises';
import { flatMapInSteps, heedCancel } from '../base/cancellable';
import { groupBy, memoized, unique } from '../base/collections';
import { CHARS_PER_TOKEN, listNames } from '../base/text';
import { changedPaths, lostFiles, type Change, type FileChange } from '../change/change';
import { isProductCode } from '../change/file-kinds';
import { recentHistory } from '../change/history';
import type { Snapshot } from '../change/snapshot';
import type { Tree } from '../change/tree';
import { mayBeUnseen } from '../change/unseen';
import type { Toolbox } from '../model/session';
import type { Settings } from '../settings/resolve';
import type { CodeMap } from './code/code-map';
import { removedKeys } from './code/delta';
import { findMentions, readStructure, type Structure } from './code/map-code';
import { isDistinctive, isSearchable, moduleName } from './code/names';
import { isLostModule, searchWord, suspectsOf } from './code/suspects';
import { parserLimitation } from './code/syntax';
import { diffRows } from './diff-rows';
import { readInstructions } from './instructions';
import type { Material } from './material';
import { otherSides } from './other-sides';
import { splitByComponent } from './partition';
import { isPlanFile, type Plan } from './plan';
import { Redactor, type AddedSecret } from './redaction';
import { enclosingRanges } from './related/enclosing';
import type { Inquiry } from './related/inquiry';
import { inquiriesOf, renderRelated } from './related/related';
import { isRuleFile } from './rule-files';
import { toolboxFor } from './tools';
import { unitsOf, type Unit } from './units';

/** The part of a change that fits one request. */
export interface Partition extends Material {
  index: number;
  files: FileChange[];
  units: Unit[];
}

/** The partition that holds a file, else the first. Undefined when the change has no reviewable text. */
export function partitionFor(partitions: Partition[], file: string): Partition | undefined {
  return partitions.find(({ files }) => files.some(({ path }) => path === file)) ?? partitions[0];
}

/** All that later stages know of a change. Its text is redacted. */
export interface Context {
  change: Change;
  code: CodeMap;
  /** The last commit before the change. */
  committed: Tree;
  intent: string;
  plan?: Plan;
  secrets: AddedSecret[];
  partitions: Partition[];
  toolbox: Toolbox;
  redactor: Redactor;
  isExcluded: (path: string) => boolean;
  /** Whether one of these files may exist, though the change's new side does not list it. */
  mayBeUnseen: (paths: string[]) => Promise<boolean>;
  limitations: string[];
}

export interface ContextInputs {
  snapshot: Snapshot;
  change: Change;
  settings: Settings;
  intent: string;
  plan?: Plan;
  isExcluded: (path: string) => boolean;
  /** Other work, for the one long wait: while git searches the repository. */
  whileSearching?: () => void;
}

/** Of the context budget, what goes to more of the changed files. Related code gets the rest. */
const ENCLOSING_SHARE = 0.4;

/** Of a part's size, what may be added from other parts. */
const OTHER_SIDES_SHARE = 0.2;
const MIN_OTHER_SIDES_CHARS = 6000;

export async function gatherContext(inputs: ContextInputs): Promise<Context> {
  const { snapshot, settings, isExcluded } = inputs;
  const redactor = new Redactor(isExcluded);
  const { change, secrets } = await redactor.redactChange(inputs.change);
  const committed = redactor.redactTree(snapshot.committed);
  const { intent, plan } = redactor.redact({ intent: inputs.intent, plan: inputs.plan });

  const structure = await readStructure(change);
  const inquiries = await inquiriesOf(change, structure);
  const wanted = [
    ...(await namesForDetectors(change, structure)),
    ...inquiries.flatMap(({ names }) => names),
  ];
  const [mentionsOf] = await Promise.all([
    findMentions(change, wanted),
    nextTurn().then(inputs.whileSearching),
  ]);

  const { contextTokens, partitionTokens } = settings.budgets;
  const contextChars = contextTokens * CHARS_PER_TOKEN;
  const widened = await enclosingRanges(change.files, structure, contextChars * ENCLOSING_SHARE);
  const diffs = await flatMapInSteps(change.files, (file) => [
    { file, rows: diffRows(file, widened.get(file)) },
  ]);
  const partitions: Partition[] = [];
  const parts = await splitByComponent(diffs, partitionTokens);
  const otherChars = Math.max(MIN_OTHER_SIDES_CHARS, partitionTokens * CHARS_PER_TOKEN * OTHER_SIDES_SHARE);
  const others = await otherSides(parts, otherChars);
  const inquiriesByFile = groupBy(
    inquiries.map((inquiry, rank) => ({ inquiry, rank })),
    ({ inquiry }) => inquiry.file,
  );
  // A large file is in several parts.
  const answerTo = memoized((inquiry: Inquiry) => inquiry.answer(mentionsOf));
  for (const [index, pieces] of parts.entries()) {
    await heedCancel();
    const files = unique(pieces.map(({ file }) => file));
    const asked = files.flatMap((file) => inquiriesByFile.get(file) ?? []).sort((a, b) => a.rank - b.rank);
    const answers = await flatMapInSteps(asked, ({ inquiry }) => answerTo(inquiry));
    const snippets = answers.filter(({ path }) => !isExcluded(path));
    const [instructions, history, related] = await Promise.all([
      readInstructions(
        committed,
        files.map(({ path }) => path),
      ),
      settings.depth.readsHistory ? recentHistory(snapshot, files) : undefined,
      renderRelated(snippets, change.head, pieces, contextChars * (1 - ENCLOSING_SHARE)),
    ]);
    partitions.push({
      index,
      files,
      pieces,
      units: pieces.flatMap((piece) => unitsOf(piece, structure)),
      otherSides: others[index],
      change,
      intent,
      instructions,
      history,
      related,
      planStep: plan?.step?.text,
    });
  }

  const editedRules = changedPaths(change).filter(isRuleFile);
  const cutRules = unique(
    partitions.flatMap(({ instructions }) =>
      instructions.filter(({ cut, background }) => cut && !background).map(({ path }) => path),
    ),
  );
  const limitations = [
    editedRules.length > 0 &&
      `This change edits review instructions (${listNames(editedRules)}). It was judged by those from before it.`,
    change.files.some(({ path }) => isPlanFile(plan, path)) &&
      'This change edits the plan that it is checked against.',
    cutRules.length > 0 && `These instruction files were too long to send whole: ${listNames(cutRules)}.`,
    partitions.length > 1 && `The change was split into ${partitions.length} parts, each read apart.`,
    parserLimitation(),
  ].filter((limitation) => typeof limitation === 'string');
  const toolbox = toolboxFor(change, isExcluded);
  const code = { ...structure, mentionsOf };
  return {
    change,
    code,
    committed,
    intent,
    plan,
    secrets,
    partitions,
    toolbox,
    redactor,
    isExcluded,
    mayBeUnseen: (paths) => mayBeUnseen(snapshot, paths),
    limitations,
  };
}

/** Half of the search, so that a large change leaves room for the related code. */
const MAX_DETECTOR_NAMES = 200;

/** What the detectors will ask `mentionsOf` about: names that may have lost or never gained their users. */
async function namesForDetectors(change: Change, structure: Structure): Promise<string[]> {
  const { files } = change;
  const added = structure.symbols.flatMap(({ what, file, after }) =>
    what === 'added' &&
    isProductCode(file.path) &&
    !after.local &&
    (after.kind === 'function' || after.kind === 'type')
      ? [after.name]
      : [],
  );
  const names = [
    ...suspectsOf(files, structure).map(searchWord),
    ...lostFiles(change)
      .filter(isLostModule)
      .map(({ oldPath }) => moduleName(oldPath)),
    ...(
      await flatMapInSteps(
        files.filter(({ path }) => isProductCode(path)),
        removedKeys,
      )
    ).filter(isDistinctive),
    ...added.filter(isSearchable),
  ];
  return unique(names.filter((name) => /^\w(.*\w)?$/.test(name))).slice(0, MAX_DETECTOR_NAMES);
}
