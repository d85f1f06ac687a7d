import * as z from 'zod';
import { claimOf } from '../../src/findings/claim';
import { isOpen, type Finding } from '../../src/findings/finding';
import { quoteGate } from '../../src/findings/quote-gate';
import { Sources } from '../../src/findings/quotes';
import { verify } from '../../src/findings/verify';
import { sessionOf, withCase, type Trial } from './ask';
import { changeSchema } from './cases';
import { share } from './score';

export const claimSchema = changeSchema.extend({
  file: z.string(),
  start: z.number(),
  end: z.number(),
  claim: z.string(),
  label: z.enum(['right', 'wrong']),
});
export type Labelled = z.infer<typeof claimSchema>;
export type Ruled = Labelled & { finding: Finding };

/** Gives the verifier the claims about one change, each raised as a Block. */
export function verifyClaims(labelled: Labelled[], trial: Trial): Promise<Ruled[]> {
  return withCase(trial, async (prepared) => {
    const { context, settings, catalog } = prepared;
    const sources = await Sources.of(context.change, labelled);
    const candidates = labelled.map(({ file, start, end, claim }, i) => {
      const place = { file, start, end };
      const raised = claimOf({
        finder: { lens: 'bugs', source: 'model' },
        severity: 'Block',
        title: claim,
        place,
        excerpt: sources.codeAt(place),
      });
      return {
        ...quoteGate(raised, { sources, requirements: '', isKnownTag: () => false }),
        id: `c${i + 1}`,
      };
    });
    const models = { session: sessionOf(trial, prepared), catalog, toolbox: context.toolbox };
    const ruled = await verify(candidates, {
      context,
      settings,
      models,
      rivalsOf: () => [],
      precedents: [],
      onRuled: () => undefined,
    });
    return labelled.map((one, i) => ({ ...one, finding: ruled[i] as Finding }));
  });
}

export function renderClaims(ruled: Ruled[]): string {
  const [right = [], wrong = []] = ['right', 'wrong'].map((name) =>
    ruled.filter(({ label }) => label === name),
  );
  const isShown = ({ finding }: Ruled): boolean => isOpen(finding) && finding.severity !== 'FYI';
  return [
    `Wrong claims left as a Block: ${share(wrong, (one) => isShown(one) && one.finding.severity === 'Block')}`,
    `Wrong claims shown: ${share(wrong, isShown)}`,
    `Right claims shown: ${share(right, isShown)}`,
    ...ruled
      .filter((one) => isShown(one) !== (one.label === 'right'))
      .map(
        ({ id, finding }) =>
          `- ${id}: ${finding.status.is} ${finding.severity}. ${finding.ruling?.explanation ?? ''}`,
      ),
  ].join('\n');
}
