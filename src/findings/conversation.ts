import type { Finding, Turn } from './finding';

// What an answer does to its finding. The panel imports this, so it must not need Node.

export type Answer = NonNullable<Turn['answer']>;

export function withAnswer(finding: Finding, { text, evidence, now, fix }: Answer): Finding {
  const { place, quote, status } = finding;
  const edit =
    fix?.replacement === undefined
      ? undefined
      : { place, original: quote.code, replacement: fix.replacement };
  const fixed = fix ? { ...finding, fix: { ...finding.fix, description: fix.description, edit } } : finding;
  if (!now || status.is === 'dismissed') return fixed;
  const [result, explanation] = [now === 'withdrawn' ? 'rejected' : 'confirmed', text] as const;
  const ruled = { ...fixed, ruling: { result, explanation, evidence } };
  return now === 'withdrawn'
    ? { ...ruled, status: { is: 'rejected', reason: `Withdrawn after a question. ${text}` } }
    : { ...ruled, status: { is: 'open' }, severity: now, confidence: 'verified' };
}

export function isWithdrawn({ status, conversation = [] }: Finding): boolean {
  return status.is === 'rejected' && conversation.some(({ answer }) => answer?.now === 'withdrawn');
}

/** The program's word on an answer, which the model's own words cannot be trusted to give. */
export function outcomeOf({ now, refusal, staysAside }: Answer): string {
  if (now === 'withdrawn') return 'The finding is withdrawn.';
  return now
    ? `The finding is now ${now === 'FYI' ? 'an' : 'a'} ${now}.`
    : `The finding ${staysAside ? 'stays set aside' : 'stands'}. ${refusal ?? ''}`.trim();
}
