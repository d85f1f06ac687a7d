// npx tsx scripts/eval/context.ts CASES.jsonl CLONES
// Says, for each case with `evidence`, how much of it the first request holds. No model is asked.
import { estimateTokens } from '../../src/base/text';
import { reviewed } from '../../test/support/review';
import { caseSchema, cloneOf, linesShown, readRows, replay } from './cases';

async function main([list, clones]: string[]): Promise<void> {
  if (!list || !clones) throw new Error('Give a case list and a folder of clones.');
  for (const { id, repo, base, head, intent, defects } of readRows(list, caseSchema)) {
    for (const evidence of defects.flatMap((defect) => defect.evidence ?? [])) {
      const { api } = await reviewed(replay(cloneOf(repo, clones), base, head), {}, { intent });
      const [{ material }] = api.asked('lens:correctness');
      const held = `${linesShown(material, evidence)} of ${evidence.end - evidence.start + 1} evidence lines`;
      console.log(`${id}: ${held}, in ${estimateTokens(material)} tokens of material`);
    }
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
