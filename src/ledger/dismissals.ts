import '../base/zod';
import { lstat, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { reviewError } from '../base/errors';
import { readText, writeAtomically } from '../base/files';
import { parseJsonc } from '../base/jsonc';
import { CATEGORIES, isMoreSevere, SEVERITIES } from '../base/severity';
import { headerNames } from '../change/headers';
import type { Repository } from '../change/repository';
import type { Tree } from '../change/tree';
import { quotedCode } from '../findings/claim';
import { NO_REASON, titlesOf, type Finding, type Status } from '../findings/finding';
import { TEAM_DISMISSALS } from '../settings/choices';
import { exclusively, ledgerPath } from './folder';
import { keepTexts, nameOf } from './texts';

const REMEDY = 'Correct the file, or delete it to bring its findings back.';

export const dismissalSchema = z.looseObject({
  id: z.string(),
  file: z.string(),
  /** It lapses when this changes. */
  code: z.string(),
  /** Where the code was, and the name of the reviewed text. */
  at: z.object({ start: z.number().int(), end: z.number().int(), text: z.string() }).optional(),
  /** These two tell twin lines apart on a machine that does not have that text. */
  surroundings: z.string().optional(),
  headers: z.array(z.string()).optional(),
  /** It covers nothing more severe. */
  severity: z.enum(SEVERITIES),
  category: z.enum(CATEGORIES),
  kind: z.enum(['code', 'absence']).optional(),
  excerpt: z.string().optional(),
  lens_id: z.string(),
  source: z.enum(['model', 'detector', 'linter', 'carried']).optional(),
  anti_pattern: z.string().optional(),
  title: z.string(),
  other_titles: z.array(z.string()).optional(),
  reason: z.string().default(''),
  dismissed_at: z.string().default(''),
});
export type Dismissal = z.infer<typeof dismissalSchema>;

const fileSchema = z.looseObject({
  version: z.literal(1).default(1),
  dismissals: z.array(dismissalSchema).default([]),
});

const ownFile = (repository: Repository): string => ledgerPath(repository, 'dismissed.json');

export async function ownDismissals(repository: Repository): Promise<Dismissal[]> {
  return (await readFile(ownFile(repository))).dismissals;
}

export async function teamDismissals(tree: Tree): Promise<Dismissal[]> {
  return parseJsonc(TEAM_DISMISSALS, (await tree.read(TEAM_DISMISSALS)) ?? '', fileSchema, REMEDY).dismissals;
}

export interface DismissalsOnDisk {
  own: Dismissal[];
  team: Dismissal[];
}

export async function dismissalsOnDisk(repository: Repository): Promise<DismissalsOnDisk> {
  const [own, team] = await Promise.all([
    ownDismissals(repository),
    readFile(join(repository.root, TEAM_DISMISSALS)),
  ]);
  return { own, team: team.dismissals };
}

/** Whether this very finding was dismissed. 0.1.0 gave two problems on one line one id, so the words count too. */
export function isOf({ id, title }: Dismissal, finding: Finding): boolean {
  const { status } = finding;
  return (
    (status.is === 'dismissed' && status.by === id) ||
    (id === finding.id && titlesOf(finding).includes(title))
  );
}

export function dismissedBy({ id, reason }: Dismissal, status: Status): Status {
  return { is: 'dismissed', by: id, reason: reason || NO_REASON, was: undismissed(status) };
}

export function undismissed(status: Status): Status {
  return status.is === 'dismissed' ? status.was : status;
}

/** A reviewed finding under today's dismissals. The team's file may be part of the change, so it sets aside no more than the review did. */
export function underDismissals(finding: Finding, { own, team }: DismissalsOnDisk): Finding {
  if (finding.status.is === 'rejected' || finding.status.is === 'duplicate') return finding;
  const dismissal = [...own, ...(finding.status.is === 'dismissed' ? team : [])].find(
    (one) => isOf(one, finding) && !isMoreSevere(finding.severity, one.severity),
  );
  if (!dismissal && finding.status.is !== 'dismissed') return finding;
  return {
    ...finding,
    status: dismissal ? dismissedBy(dismissal, finding.status) : undismissed(finding.status),
  };
}

/** `text` is the finding's file as it was reviewed, and `textName` where git keeps that, if it does. */
export function dismissalOf(finding: Finding, reason: string, text?: string[], textName?: string): Dismissal {
  const { id, place, quote, severity, category, kind, finder, title, aliases } = finding;
  const isPlaced = text && quote.code !== '';
  return {
    id,
    file: place.file,
    code: quotedCode(finding),
    surroundings: quote.surroundings,
    ...(isPlaced && {
      at: { start: place.start, end: place.end, text: textName ?? nameOf(text) },
      headers: headerNames(text, place.start),
    }),
    severity,
    category,
    kind,
    excerpt: quote.excerpt,
    lens_id: finder.lens,
    source: finder.source,
    anti_pattern: finding.pattern,
    title,
    other_titles: aliases.length > 0 ? aliases : undefined,
    reason,
    dismissed_at: new Date().toISOString(),
  };
}

export async function addDismissal(
  repository: Repository,
  finding: Finding,
  text: string[] | undefined,
  { reason = '', forTeam = false },
): Promise<void> {
  const dismissal = dismissalOf(finding, reason, text);
  await exclusively(repository, async () => {
    if (text && dismissal.at) await keepTexts(repository, [text]);
    for (const path of [...(forTeam ? [await teamFile(repository)] : []), ownFile(repository)])
      await update(path, (all) => [
        ...all.filter((one) => one.id !== finding.id || !isOf(one, finding)),
        dismissal,
      ]);
  });
}

/** Says which files held one. Reviews honour the team's committed file until its change is committed too. */
export function removeDismissal(
  repository: Repository,
  isMeant: (one: Dismissal) => boolean,
): Promise<{ own: boolean; team: boolean }> {
  const without = (all: Dismissal[]): Dismissal[] => all.filter((one) => !isMeant(one));
  return exclusively(repository, async () => ({
    own: await update(ownFile(repository), without),
    team: await update(await teamFile(repository), without),
  }));
}

async function teamFile({ root }: Repository): Promise<string> {
  const folder = await lstat(join(root, dirname(TEAM_DISMISSALS))).catch(() => undefined);
  if (folder?.isSymbolicLink())
    throw reviewError(
      'bad_file',
      dirname(TEAM_DISMISSALS),
      'it is a symbolic link',
      'Make it a plain folder.',
    );
  return join(root, TEAM_DISMISSALS);
}

async function readFile(path: string): Promise<z.infer<typeof fileSchema>> {
  return parseJsonc(path, (await readText(path)) ?? '', fileSchema, REMEDY);
}

async function update(path: string, change: (dismissals: Dismissal[]) => Dismissal[]): Promise<boolean> {
  const file = await readFile(path);
  const dismissals = change(file.dismissals);
  if (JSON.stringify(dismissals) === JSON.stringify(file.dismissals)) return false;
  await mkdir(dirname(path), { recursive: true });
  await writeAtomically(path, `${JSON.stringify({ ...file, dismissals }, null, 2)}\n`);
  return true;
}
