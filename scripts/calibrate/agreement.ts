/** Each pair is a label and the verdict reached. Kappa is NaN where chance alone would always agree. */
export function agreementOf(pairs: [string, string][]): { agreed: number; kappa: number } {
  const agreed = pairs.filter(([label, verdict]) => label === verdict).length;
  const matches = pairs.flatMap(([label]) => pairs.filter(([, verdict]) => verdict === label)).length;
  const byChance = matches / pairs.length ** 2;
  return { agreed, kappa: (agreed / pairs.length - byChance) / (1 - byChance) };
}
