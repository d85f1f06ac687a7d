import type { Parser, Tree } from '@vscode/tree-sitter-wasm';
import { heedCancel, isTurnDue } from '../../base/cancellable';

/** Code takes about a microsecond for each character. Text that the grammar cannot follow, such as a template, can take minutes. */
const allowedMicroseconds = ({ length }: string): number => 1_000_000 + 4 * length;

/** Pauses to hear a cancel, and gives up on a text that takes too long. It frees the parser and the similar tree. */
export async function parseInSteps(parser: Parser, text: string, similar?: Tree): Promise<Tree | undefined> {
  try {
    // Processor time, so that a busy machine gives up on no more than an idle one.
    for (let left = allowedMicroseconds(text); left > 0; await heedCancel()) {
      const start = process.cpuUsage();
      const tree = parser.parse(text, similar, { progressCallback: isTurnDue });
      if (tree) return tree;
      left -= process.cpuUsage(start).user;
    }
    return undefined;
  } finally {
    parser.delete();
    similar?.delete();
  }
}
