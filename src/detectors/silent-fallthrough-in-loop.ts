import { groupBy, memoized, remember } from '../base/collections';
import type { ErrorRules } from '../languages/language';
import { childrenOf, fieldOf, linesOf, nodesOfType, type SyntaxNode } from '../languages/nodes';
import type { Detector } from './detector';
import {
  dotted,
  endsProgram,
  holdersOf,
  identifiersIn,
  isBlock,
  isLogging,
  namesIn,
  type Guard,
} from './syntax/guards';
import { newSwallows, type Swallow } from './syntax/new-swallows';

interface Fallthrough extends Swallow {
  name: string;
  handlerLine: number;
  /** The variable outlives an iteration, so it holds the last one's value. */
  isStale: boolean;
  isCertain: boolean;
}

interface Assignment {
  name: string;
  node: SyntaxNode;
  value: string;
}

const LEAVES = /^[ \t]*(return|continue|next|retry|break|throw|raise|goto)\b(?! *[=.])/m;
const LOOP = /^((for|for_in|foreach|enhanced_for|while|do)_statement|for_range_loop|for|while|until)$/;
const ASSIGNMENTS = [
  'assignment',
  'assignment_expression',
  'assignment_statement',
  'short_var_declaration',
  'variable_declarator',
  'var_spec',
  'init_declarator',
];
const CONDITIONAL =
  /^(if|switch|match|try|while|assert|expression_switch|type_switch)_|^(ternary|conditional)_expression$|^(boolean_operator|if|unless|case|conditional)(_modifier)?$/;
const NO_VALUE = /^(null|undefined|None|nil|nullptr|default|)$/;

export const silentFallthroughInLoop: Detector = async ({ change }) =>
  (await newSwallows(change, LEAVES, fallthroughOf)).map(
    ({ file: { path: file }, name, handlerLine, end, isStale, isCertain }) => ({
      strength: isCertain ? 'certain' : 'lead',
      lens: 'bugs',
      severity: isCertain ? 'Block' : 'Nit',
      category: 'error-handling',
      antiPattern: 'silent-fallthrough-in-loop',
      title: `The loop swallows an error and still uses \`${name}\``,
      rationale: `When the step that sets \`${name}\` fails, the iteration goes on, and line ${end} reads ${
        isStale ? 'the value of an earlier iteration, or none at all' : 'an empty value'
      }.`,
      fix: `Skip the item with \`continue\`, pass the error on, or give \`${name}\` a fallback in the handler.`,
      place: { file, start: handlerLine, end: handlerLine },
      related: [{ file, start: end, end }],
    }),
  );

function fallthroughOf(guard: Guard, { assignmentDeclares }: ErrorRules): Fallthrough | undefined {
  const { statement, attempt, handler, reactions, following, error } = guard;
  const holders = holdersOf(statement);
  const loop = holders.find((one) => !isBlock(one));
  if (!loop || !isLoop(loop)) return undefined;
  // A handler that sets a flag or calls a helper may well steer what follows.
  if (!reactions.every((one) => isLogging(one) || isBookkeeping(one))) return undefined;
  // An attempt that leaves the iteration is a retry or a search: what follows is the path for failure.
  if (LEAVES.test(attempt.text)) return undefined;
  const clauses = childrenOf(statement).filter(({ type }) => /^(else|finally|ensure)(_clause)?$/.test(type));
  const scope = holders.at(-1) ?? loop;

  for (const { name, node, value } of assignmentsIn(attempt)) {
    const isOwn =
      node.type.endsWith('_declarator') ||
      statement.childForFieldName('initializer')?.type === 'short_var_declaration';
    if (isOwn || name === '_' || name === error || !/[([]/.test(value)) continue;
    const mentions = indexOf(loop).mentions.get(name) ?? [];
    const read = mentions.find(({ startIndex }) => startIndex >= statement.endIndex);
    const user = read && following.find((one) => holds(one, read));
    if (!read || !user || isLogging(user) || isChecked(read, user)) continue;
    if ([user, ...clauses].flatMap(assignmentsIn).some((one) => one.name === name)) continue;
    const between = following.filter(({ endIndex }) => endIndex <= user.startIndex);
    if (between.some(({ text }) => /\b(return|continue|break|throw|raise)\b/.test(text))) continue;
    if (error && [...between, user].flatMap(namesIn).includes(error) && !/\berr\b.*=/.test(user.text))
      continue;

    const earlier = (indexOf(scope).assignments.get(name) ?? []).filter(
      (one) => one.node.endIndex <= node.startIndex,
    );
    const resets = earlier.filter((one) => holds(loop, one.node));
    if (resets.some((one) => !NO_VALUE.test(one.value))) continue;
    // What is read before it is set, or feeds its own update, is state that the loop carries on purpose.
    const priorMentions = mentions.filter(({ startIndex }) => startIndex < node.endIndex);
    if (priorMentions.length > resets.length + 1) continue;
    const isStale = resets.length === 0 && !error;
    const perItem = dependsOnItem(loop, attempt);
    // A poll or a reload keeps its last good value by design.
    const namedAbove = (indexOf(scope).mentions.get(name) ?? []).filter(
      ({ endIndex }) => endIndex <= loop.startIndex,
    );
    const isGiven =
      namedAbove.length > earlier.length - resets.length || (!assignmentDeclares && earlier.length === 0);
    const hasDefault = (isStale && isGiven) || earlier.some((one) => !NO_VALUE.test(one.value));
    if (hasDefault && !perItem) continue;

    const isHarmed = isStale
      ? perItem && !hasDefault
      : /^([.[]|->)/.test(user.text.slice(read.endIndex - user.startIndex));
    // With more steps below it, the handler may be meant for those alone.
    const isLastStep = node.parent?.id === childrenOf(attempt).at(-1)?.id;
    return {
      name,
      start: linesOf(attempt).start,
      end: linesOf(read).start,
      handlerLine: linesOf(handler).start,
      isStale,
      // Where errors are values, a usable result may come along with one.
      isCertain:
        !error && isHarmed && isLastStep && reactions.every(isLogging) && !/\/\/|#|\/\*/.test(handler.text),
    };
  }
  return undefined;
}

function isLoop({ type, parent }: SyntaxNode): boolean {
  return type === 'do_block'
    ? /^(each|map|times|loop|find_each)/.test(fieldOf(parent, 'method')?.text ?? '')
    : LOOP.test(type);
}

interface Index {
  mentions: Map<string, SyntaxNode[]>;
  assignments: Map<string, Assignment[]>;
}

const indexesIn = memoized<SyntaxNode['tree'], Map<number, Index>>(() => new Map());

/** The names of a loop or a function, which each handler in it asks about. */
function indexOf(scope: SyntaxNode): Index {
  return remember(indexesIn(scope.tree), scope.id, () => ({
    mentions: groupBy(identifiersIn(scope), ({ text }) => text),
    assignments: groupBy(assignmentsIn(scope), ({ name }) => name),
  }));
}

/** Counts the failure or adds it to a list. */
function isBookkeeping(statement: SyntaxNode): boolean {
  return (
    !endsProgram(statement) &&
    /^[\w.]+(\s*(\+\+|\+=|<<|\[\] =|= append\()|\.(push(_back)?|append|add)\()/i.test(dotted(statement))
  );
}

function assignmentsIn(scope: SyntaxNode): Assignment[] {
  return nodesOfType(scope, ASSIGNMENTS).flatMap((node) => {
    const target = fieldOf(node, 'left', 'name', 'declarator');
    const value =
      fieldOf(node, 'right', 'value') ?? (node.child(1)?.type === '=' ? node.lastNamedChild : undefined);
    if (
      !target ||
      /\.|->|::|\w\[/.test(target.text) ||
      !/^:?=$/.test(node.childForFieldName('operator')?.text ?? '=')
    )
      return [];
    return namesIn(target).map((name) => ({ name, node, value: value?.text ?? '' }));
  });
}

/** The read is a test of the value, or runs only after some test. */
function isChecked(read: SyntaxNode, user: SyntaxNode): boolean {
  return (
    /\?[?.]|\?->|&\.|&&|\|\||\.(HasValue|GetValueOrDefault|has_value|value_or)\b/.test(user.text) ||
    holdersOf(read).some((holder) => holds(user, holder) && CONDITIONAL.test(holder.type))
  );
}

function dependsOnItem(loop: SyntaxNode, attempt: SyntaxNode): boolean {
  const fields = ['left', 'name', 'initializer', 'initialize', 'init', 'declarator', 'parameters', 'pattern'];
  // PHP's `foreach` names no part of its header.
  const header =
    loop.type === 'foreach_statement' && !fieldOf(loop, 'left')
      ? [childrenOf(loop)[1]]
      : fields.map((field) => fieldOf(loop, field));
  const used = namesIn(attempt);
  return header.flatMap(namesIn).some((name) => used.includes(name));
}

function holds(outer: SyntaxNode, inner: SyntaxNode): boolean {
  return outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}
