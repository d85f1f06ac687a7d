export interface LintResult {
  tool: string;
  rule: string;
  /** From the repository root, with forward slashes. */
  file: string;
  line: number;
  message: string;
  /** About layout or naming rather than behaviour. */
  style: boolean;
}

export interface LintReport {
  toolsRun: string[];
  toolsSkipped: { tool: string; reason: string }[];
  /** For the changed files, on changed lines or not, in a fixed order. */
  results: LintResult[];
}
