// Reads an audit record as another program would, with nothing of ours.

const RANKS = ['Block', 'Nit', 'FYI', 'critical', 'high', 'medium', 'low'];

export function allFindings(audit) {
  return [...audit.lens_verdicts.flatMap((lens) => lens.findings), ...audit.set_aside];
}

/** Most severe first, then by place. */
export function openFindings(audit, severity) {
  const rank = (finding) => 10 * RANKS.indexOf(finding.severity) + RANKS.indexOf(finding.impact);
  return allFindings(audit)
    .filter((finding) => finding.status === 'open' && (!severity || finding.severity === severity))
    .sort(
      (a, b) =>
        rank(a) - rank(b) ||
        a.file_line.localeCompare(b.file_line, 'en', { numeric: true }) ||
        a.id.localeCompare(b.id),
    );
}
