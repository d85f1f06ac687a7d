import * as vscode from 'vscode';
import type { Estimate } from '../../review';
import { saveSetting, setting } from '../settings';

const REVIEW = 'Review';
const ALWAYS = 'Always at this size';

/** Asks before a review that is dear, or that draws on an allowance of requests. */
export async function confirmCost(
  likely: Estimate,
  warning: string | undefined,
  byRequest?: boolean,
): Promise<boolean> {
  const { usd, requests, tokens } = likely;
  if (byRequest && requests <= setting('askAboveRequests')) {
    if (warning) void vscode.window.showWarningMessage(warning);
    return true;
  }
  const size = `${requests} requests and ${(Math.ceil(tokens / 1000) * 1000).toLocaleString('en-US')} tokens`;
  const detail = [
    'Nothing has been sent yet.',
    byRequest && 'Copilot bills by request or by token, and each look-up by the model is a request.',
    warning ?? 'To spend less, stage a part of the change or use quick mode.',
  ];
  const answer = await vscode.window.showWarningMessage(
    byRequest
      ? `This review may take about ${size}.`
      : `This review may cost about $${(usd ?? 0).toFixed(2)}.`,
    { modal: true, detail: detail.filter(Boolean).join(' ') },
    ...(byRequest ? [REVIEW, ALWAYS] : [REVIEW]),
  );
  if (answer === ALWAYS) await saveSetting('askAboveRequests', Math.ceil(requests / 5) * 5);
  return answer !== undefined;
}
