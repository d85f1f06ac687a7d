// npx tsx scripts/eval/look-ups.ts with|without CASES.jsonl CLONES [ID…]
// Counts what the correctness lens looks up, with and without the related code. It asks the model of ANTHROPIC_API_KEY.
import { noReply, type Model } from '../../src/model/model';
import { connectTo } from '../../src/model/providers/list';
import { review } from '../../src/review';
import { requestIn } from '../../test/support/review';
import { caseSchema, cloneOf, readRows, replay } from './cases';

const RELATED = /<related-code id="(\w+)">[^]*?<\/related-code[^>]*>/;

async function main([arm = '', list, clones, ...ids]: string[]): Promise<void> {
  if (!['with', 'without'].includes(arm) || !list || !clones)
    throw new Error('Give "with" or "without", a case list and a folder of clones.');
  const real = (await connectTo({ provider: 'anthropic', env: process.env })) as Model;
  const cases = readRows(list, caseSchema).filter(({ id }) => ids.length === 0 || ids.includes(id));
  const count = async ({ id, repo, base, head, intent }: (typeof cases)[number]): Promise<void> => {
    const tally = { lookUps: 0, rounds: 0 };
    const send: Model['send'] = async (request, ...rest) => {
      if (request.task !== 'lens:correctness') return { ...noReply('done'), text: '{"findings": []}' };
      const material = arm === 'with' ? request.material : request.material.replace(RELATED, '');
      const reply = await real.send({ ...request, material }, ...rest);
      tally.lookUps += reply.toolCalls.length;
      tally.rounds += Number(reply.toolCalls.length > 0);
      return reply;
    };
    const request = requestIn(replay(cloneOf(repo, clones), base, head), { intent, mode: 'quick' });
    await review(request, {
      model: { ...real, send },
      signal: new AbortController().signal,
      emit: () => undefined,
    });
    console.log(`${id}: ${tally.lookUps} look-ups in ${tally.rounds} rounds`);
  };
  for (const one of cases) await count(one);
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
