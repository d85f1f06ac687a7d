import { Repository } from '../../test/support/repository';
import { replay } from '../eval/cases';

const FILES = 5000;
const FUNCTIONS_PER_FILE = 10;

const LINES_PER_CHANGED_FILE = 25;

const pathOf = (n: number): string => `src/area${n % 50}/module${n}.ts`;

/** About 110 lines. Each file calls two others, so that every change has users and callees to find. */
function sourceOf(n: number, edited = false): string {
  const left = (n + 1) % FILES;
  const right = (n * 7 + 3) % FILES;
  const functions = Array.from({ length: FUNCTIONS_PER_FILE }, (_, i) => {
    const added = [
      `  const surcharge${i} = priceOrder${right}x${i}(order, rate) * ${n}.5;`,
      `  if (surcharge${i} > limit) return limit;`,
      `  const rounded = Math.round(surcharge${i} * 100) / 100;`,
      `  order.notes.push(\`surcharge of \${rounded} for line ${i}\`);`,
      '  total += rounded;',
    ];
    return [
      `export function priceOrder${n}x${i}(order: Order, rate: number, limit = 1000): number {`,
      `  let total = priceOrder${left}x${i}(order, rate);`,
      '  for (const line of order.lines) {',
      '    if (line.quantity <= 0) continue;',
      '    total += line.quantity * line.unitPrice * (1 + rate);',
      '  }',
      ...(edited && i % 2 === 0 ? added : []),
      '  return Math.min(total, limit);',
      '}',
      '',
    ].join('\n');
  });
  const imports = [left, right].map((other) => {
    const names = Array.from({ length: FUNCTIONS_PER_FILE }, (_, i) => `  priceOrder${other}x${i},\n`).join(
      '',
    );
    return `import {\n${names}} from '../area${other % 50}/module${other}';\n`;
  });
  return [...imports, "import type { Order } from '../order';\n", ...functions].join('\n');
}

/** 5,000 TypeScript files, committed and packed as a clone's are. */
export function largeRepository(): Repository {
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, n) => [pathOf(n), sourceOf(n)]));
  const repository = new Repository().commit({ ...files, '.gitignore': '.review-deep\n' });
  repository.git('gc', '--quiet');
  return repository;
}

/** Stages a change of this many added lines, and nothing else. Returns the changed paths. */
export function stageChange(repository: Repository, lines: number): string[] {
  const numbers = Array.from({ length: lines / LINES_PER_CHANGED_FILE }, (_, i) => i * 23);
  repository.git('reset', '--hard', '--quiet');
  repository.stage(Object.fromEntries(numbers.map((n) => [pathOf(n), sourceOf(n, true)])));
  return numbers.map(pathOf);
}

/** A commit of a clone, staged on its parent in a fresh repository. */
export function realChange(clone: string, commit: string): Repository {
  try {
    return replay(clone, `${commit}^`, commit);
  } catch (error) {
    throw new Error(
      `${clone} has no commit ${commit} with a parent. Fetch its history, or give --clone and --commit.`,
      { cause: error },
    );
  }
}
