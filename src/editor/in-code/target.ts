import * as vscode from 'vscode';
import { formatPlace } from '../../base/place';
import { isForeign } from '../../change/scope';
import { isTestable, type Finding } from '../../findings/finding';
import type { Report } from '../../review';
import { plain } from '../plain-text';
import type { ShownReport } from '../records';
import type { RepositoryReview } from '../reviews';
import { chooseFrom } from '../prompts';

/** The review that some places are from. */
export interface Origin {
  root: vscode.Uri;
  texts: Report['texts'];
  /** The kind of its scope. */
  scope: string;
  /** It was not of the checked-out work, so its places open in the reviewed text. */
  isElsewhere: boolean;
  jsonPath?: string;
}

/** What a command on a finding acts on. */
export interface Target extends Origin {
  finding: Finding;
}

export const isOfOtherCode = (scope: string): boolean =>
  ['commit', 'range', 'pr', 'pushed', 'patch'].includes(scope);

/** What the manifest's menus ask of an open finding. */
export function contextOf(target: Target, isFixable: boolean): string {
  return ['open', isFixable && 'fixable', canProve(target) && 'provable'].filter(Boolean).join(' ');
}

/** A proof runs the reviewed code, which must be the user's own. */
export const canProve = ({ finding, scope }: Target): boolean =>
  isTestable(finding) && !isForeign({ kind: scope });

export function originOf(root: vscode.Uri, { review, texts, offBranch, jsonPath }: ShownReport): Origin {
  const scope = review.scope.mode;
  return { root, texts, scope, jsonPath, isElsewhere: offBranch || isOfOtherCode(scope) };
}

/** The findings of the review under way, else of the latest one. */
export function targetsOf({
  root,
  progress,
  liveTexts: texts = {},
  report,
}: Omit<RepositoryReview, 'report'> & { report?: ShownReport }): Target[] {
  if (progress) {
    const { scope, findings } = progress;
    return findings.map((finding) => ({ root, texts, scope, isElsewhere: isOfOtherCode(scope), finding }));
  }
  return report?.review.findings.map((finding) => ({ ...originOf(root, report), finding })) ?? [];
}

export function textOf({ texts }: Origin, file: string): string[] | undefined {
  return Object.hasOwn(texts, file) ? texts[file] : undefined;
}

export async function pickTarget(targets: Target[], none: string): Promise<Target | undefined> {
  if (targets.length === 0) return void vscode.window.showInformationMessage(none);
  const items = targets.map((target) => ({
    label: plain(target.finding.title),
    description: plain(`${target.finding.severity} · ${formatPlace(target.finding.place)}`),
    target,
  }));
  const options = { placeHolder: 'Choose a finding', matchOnDescription: true };
  return (await chooseFrom(items, options))?.target;
}
