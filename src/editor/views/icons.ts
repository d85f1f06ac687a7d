import * as vscode from 'vscode';
import type { Look, Tone } from '../../webview/looks';

const COLOURS: Record<Tone, string> = {
  error: 'problemsErrorIcon.foreground',
  warning: 'problemsWarningIcon.foreground',
  info: 'problemsInfoIcon.foreground',
  success: 'charts.green',
  quiet: 'descriptionForeground',
};

export function iconOf({ icon, tone }: Look): vscode.ThemeIcon {
  return new vscode.ThemeIcon(icon, tone && new vscode.ThemeColor(COLOURS[tone]));
}
