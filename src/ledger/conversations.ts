import '../base/zod';
import * as z from 'zod';
import { readText, writeAtomically } from '../base/files';
import { parseJsonc } from '../base/jsonc';
import { SEVERITIES } from '../base/severity';
import type { Repository } from '../change/repository';
import { withAnswer } from '../findings/conversation';
import { titlesOf, type Finding, type Turn } from '../findings/finding';
import { exclusively, ledgerPath } from './folder';

const place = z.object({ file: z.string(), start: z.number(), end: z.number() });

const turnSchema: z.ZodType<Turn> = z.object({
  question: z.string(),
  review: z.string(),
  code: z.string(),
  answer: z
    .object({
      text: z.string(),
      evidence: z.array(
        z.object({
          place,
          excerpt: z.string(),
          isRemoved: z.literal(true).optional(),
          site: z.string().optional(),
        }),
      ),
      now: z.enum([...SEVERITIES, 'withdrawn']).optional(),
      was: z.enum(SEVERITIES).optional(),
      refusal: z.string().optional(),
      fix: z.object({ description: z.string(), replacement: z.string().optional() }).optional(),
      knew: z.array(z.string()),
      texts: z.record(z.string(), z.string()).optional(),
      staysAside: z.boolean().optional(),
      byAgent: z.boolean().optional(),
    })
    .optional(),
});

const fileSchema = z.object({
  version: z.literal(1, 'a later release wrote it, so update Review Deep').default(1),
  /** The latest is last. */
  conversations: z
    .array(z.object({ id: z.string(), title: z.string(), turns: z.array(turnSchema) }))
    .default([]),
  /** What the questions about each review have cost. */
  spent: z.array(z.object({ review: z.string(), usd: z.number(), tokens: z.number() })).default([]),
});
export type Conversations = z.infer<typeof fileSchema>;

export const NO_CONVERSATIONS: Conversations = { version: 1, conversations: [], spent: [] };

const MOST = 500;

const pathIn = (repository: Repository): string => ledgerPath(repository, 'conversations.json');

export async function readConversations(repository: Repository): Promise<Conversations> {
  const path = pathIn(repository);
  return parseJsonc(
    path,
    (await readText(path)) ?? '',
    fileSchema,
    'Restore it, or delete it to forget its conversations.',
  );
}

/** An id may pass to another problem on the same line, so the words count too. */
export function conversationOf(
  finding: Finding,
  { conversations }: Conversations,
): Conversations['conversations'][number] | undefined {
  return conversations.findLast(({ id, title }) => id === finding.id && titlesOf(finding).includes(title));
}

/** Adds a turn, in place of any that went unanswered. */
export function saveTurn(
  repository: Repository,
  finding: Finding,
  turn: Turn,
  cost = { usd: 0, tokens: 0 },
): Promise<void> {
  return exclusively(repository, async () => {
    const all = await readConversations(repository);
    const before = conversationOf(finding, all);
    const turns = [...(before?.turns.filter(({ answer }) => answer) ?? []), turn];
    const conversations = [
      ...all.conversations.filter((one) => one !== before),
      { id: finding.id, title: finding.title, turns },
    ];
    const spent = cost.tokens > 0 ? [...all.spent, { review: turn.review, ...cost }] : all.spent;
    const kept: Conversations = {
      version: 1,
      conversations: conversations.slice(-MOST),
      spent: spent.slice(-MOST),
    };
    await writeAtomically(pathIn(repository), JSON.stringify(kept));
  });
}

/** A review's finding with its conversation, and with what the answers in that review made of it. */
export function underConversation(finding: Finding, reviewId: string, all: Conversations): Finding {
  const turns = conversationOf(finding, all)?.turns;
  if (!turns) return finding;
  const answers = turns.flatMap(({ review, answer }) => (review === reviewId && answer) || []);
  return answers.reduce(withAnswer, { ...finding, conversation: turns });
}
