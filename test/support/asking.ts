/** A file that shows why adding a discount is right, and a quote of it. */
export const GUARDED = { 'discounts.js': 'export const discountOf = (code) => -Math.abs(code.amount);\n' };
export const GUARD = { file: 'discounts.js', start_line: 1, excerpt: '-Math.abs(code.amount)' };

/** A reply to an `ask` request. Unless `ruling` says otherwise, it confirms the finding as it is. */
export function answering(answer, ruling = {}, fields = {}) {
  return ({ instruction }) => {
    const [, candidate_id, severity] = /<candidate id="(\S+)" severity="(\w+)"/.exec(instruction);
    const verifications = [{ candidate_id, severity, verdict: 'confirmed', evidence_grade: 'A', ...ruling }];
    return { text: JSON.stringify({ answer, verifications, ...fields }) };
  };
}
