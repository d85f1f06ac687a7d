import { remember } from '../base/collections';
import { truncate } from '../base/text';
import type { Repository } from '../change/repository';
import { Redactor } from '../context/redaction';
import { dismissalOf } from '../ledger/dismissals';
import { readKept } from '../ledger/texts';
import { loadFinding } from '../report/audit-finding';
import type { Comment, Forge } from './forge';
import type { Memory } from './memory';
import type { Posted } from './remarks';

/** An id may come first, and must where the thread does not say which finding is meant. */
const COMMAND = /^\s*\/dismiss(?:\s+`?([0-9a-f]{12}(?:-\w+)*)`?(?=\s|$))?(?:\s+([^]*))?$/i;

export interface Dismissed {
  dismissals: Memory['dismissals'];
  /** The replies that were not honoured, and why. */
  ignored: { by: string; why: string }[];
}

/** A dismissal lasts for as long as its comment does, so deleting that undoes it. */
export async function dismissedIn(
  comments: Comment[],
  {
    posted,
    memory,
    forge,
    repository,
  }: { posted: Posted[]; memory?: Memory; forge: Forge; repository: Repository },
): Promise<Dismissed> {
  const { dismissals, ignored }: Dismissed = { dismissals: [], ignored: [] };
  const rights = new Map<string, Promise<boolean | undefined>>();
  for (const { id: comment, author: by, body, thread } of comments) {
    const [isCommand, named, reason = ''] = COMMAND.exec(body) ?? [];
    if (!isCommand || !by) continue;
    const known = memory?.dismissals.find((one) => one.comment === comment && one.by === by);
    if (known) {
      dismissals.push(known);
      continue;
    }
    const above = posted.filter((one) => thread && one.comment.thread === thread && one.comment.id < comment);
    const ids = named ? [named] : above.map(({ findingId }) => findingId);
    const meant =
      memory?.entries.filter(({ finding, resolved }) => !resolved && ids.includes(finding.id)) ?? [];
    const about = posted.filter(({ findingId }) => ids.includes(findingId));
    if (meant.length === 0 && about.length > 0) {
      // With a memory, its finding has been resolved since.
      if (!memory && about.some(({ state }) => state !== 'resolved'))
        ignored.push({ by, why: 'the summary that it relied on is gone. Run the job again' });
      continue;
    }

    const mayDismiss = await remember(rights, by, () => forge.canWrite(by));
    const [entry] = meant;
    if (mayDismiss === false) ignored.push({ by, why: 'it takes write access' });
    else if (!mayDismiss) ignored.push({ by, why: "the job's token may not ask who has write access" });
    else if (
      !entry ||
      (!named && above.filter(({ state }) => state !== 'resolved').length > 1) ||
      meant.length > 1
    )
      ignored.push({ by, why: "it does not say which finding. Put that finding's id before the reason" });
    else {
      const finding = loadFinding(entry.finding);
      const textName = entry.texts[finding.place.file];
      const text = await readKept(repository, textName, finding.place.file);
      const why = truncate(new Redactor().redact(reason.trim()), 500);
      dismissals.push({ ...dismissalOf(finding, why, text, textName), comment, by });
    }
  }
  return { dismissals, ignored };
}
