import { escaped, holdsWord } from '../../base/text';
import { addedLines } from '../../change/change';
import { isCommentLine, isDistinctive, isSearchable, nameInUse } from '../../context/code/names';
import type { Suspect } from '../../context/code/suspects';
import { withSyntax } from '../../context/code/syntax';
import type { Context } from '../../context/gather';
import { childrenOf, fieldOf, linesOf, type SyntaxNode } from '../../languages/nodes';
import { callWith, misfit, type Call } from './arguments';
import type { Stale } from './stale-uses';
import { identifiers } from './uses';

// Stale uses in languages whose imports do not say which definition is meant. Only a name with one meaning counts.

const QUALIFIED =
  /^(scoped_identifier|field_expression|member_(access|binding)_expression|conditional_access_expression|qualified_(identifier|name)|generic_name|template_function)$/;
const ARGUMENTS = /^argument(s|_list)$/;

/** With more users than this, a name is too common to have one meaning. */
const MAX_USERS = 25;

/** Parsing is the cost, so `mayParse` is asked before each file. */
export async function staleByName(
  suspect: Suspect,
  users: string[],
  context: Context,
  mayParse: (path: string, text: string) => boolean,
): Promise<Stale[]> {
  const { name, owner, what, before, file } = suspect;
  const { change, code } = context;
  const isCase = before.kind === 'member' && /^[A-Z]/.test(name) && isSearchable(name);
  const isNestedType = owner !== '' && before.kind === 'type';
  const hasOneMeaning = isCase || (before.kind !== 'member' && isDistinctive(name) && !isNestedType);
  if (users.length > MAX_USERS || !hasOneMeaning) return [];
  const isReshaped = what === 'reshaped';
  if (!isReshaped) {
    const isInherited = code
      .outlinesOf(file)
      .before.some((one) => one.name === owner && one.bases.length > 0);
    if ((isInherited && !isCase) || (await mayRemainAtHome(suspect, users))) return [];
  }

  const stale: Stale[] = [];
  const namesakes: (typeof before)[] = [];
  const calls: { path: string; line: number; call?: Call }[] = [];
  for (const path of users) {
    const text = await change.head.read(path);
    if (text === undefined || !mayParse(path, text)) return [];
    // As a symbol or a string, it may be defined at run time.
    if (!isReshaped && new RegExp(String.raw`((?<!:):|["'])${escaped(name)}(?!\w)`).test(text)) return [];
    const own = (await code.outlineAt(path)).filter((one) => nameInUse(one) === name || one.name === name);
    namesakes.push(...own.filter((one) => !isCase || one.owner.endsWith(owner)));
    await withSyntax(path, text, (root) => {
      for (const node of identifiers(root, text, name)) {
        const site = { path, line: linesOf(node).start };
        if (own.some(({ line }) => line === site.line)) continue;
        const given = argumentsOf(node);
        if (given) calls.push({ ...site, call: countedCall(given) });
        const isOfOwner =
          /(\w+)(\.|::)$/.exec(text.slice(Math.max(0, node.startIndex - 100), node.startIndex))?.[1] ===
          owner;
        if (isCase ? isOfOwner : given || before.kind !== 'function')
          stale.push({ ...site, sure: false, problem: 'still uses it' });
      }
    });
  }
  if (!isReshaped) return namesakes.length > 0 ? [] : stale;

  const overloads = namesakes.filter(({ kind }) => kind !== 'type');
  return calls.flatMap(({ call, ...site }) => {
    // A call that did not fit before either is a call of something else.
    if (!call || !before.parameters || misfit(call, before.parameters)) return [];
    const problems = overloads.map(({ parameters }) => parameters && misfit(call, parameters));
    return problems[0] && problems.every(Boolean) ? [{ ...site, sure: false, problem: problems[0] }] : [];
  });
}

async function mayRemainAtHome({ name, file }: Suspect, users: string[]): Promise<boolean> {
  // The author knows of it, and has brought it in from elsewhere or made it another way.
  if (addedLines(file).some(({ text }) => holdsWord(text, name) && !isCommentLine(text))) return true;
  const home = file.newLines.join('\n');
  if (!users.includes(file.path) || !holdsWord(home, name)) return false;
  // An outline may have missed it, in a file that the grammar cannot read whole.
  return (await withSyntax(file.path, home, ({ hasError }) => hasError)) === true;
}

function argumentsOf(name: SyntaxNode): SyntaxNode | undefined {
  let callee = name;
  let parent = name.parent;
  while (
    parent &&
    QUALIFIED.test(parent.type) &&
    (parent.endIndex === callee.endIndex || /^(generic|template)_/.test(parent.type))
  )
    [callee, parent] = [parent, parent.parent];
  const next = callee.nextNamedSibling;
  if (next && ARGUMENTS.test(next.type)) return next;
  // Ruby needs no brackets.
  return parent?.type === 'call' && fieldOf(parent, 'method')?.id === callee.id ? callee : undefined;
}

function countedCall(list: SyntaxNode): Call | undefined {
  const given = childrenOf(list).filter(({ type }) => type !== 'block_argument');
  return list.hasError || given.some(({ text }) => text.startsWith('...')) ? undefined : callWith(given);
}
