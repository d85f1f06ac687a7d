import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

/**
 * One test per case, all from one review with no model. A case is `[files, ...expected]` and lives in its own folder.
 * A file is its text, or `[before, after]` with null for absent. `$` in a file stands for a suffix that keeps the
 * case's names apart from the others'. Expected is `proof|lead Severity place related…`; none means no hit.
 */
export function check(pattern, cases, request = {}) {
  const entries = Object.entries(cases);
  const side = (which) =>
    Object.fromEntries(
      entries.flatMap(([, [files]], index) =>
        Object.entries(files).flatMap(([path, texts]) => {
          const text = Array.isArray(texts) ? texts[which] : texts;
          const own = (words) => words.replaceAll('$', `${index}`);
          return text === null && which === 0 ? [] : [[`c${index}/${own(path)}`, text && `${own(text)}\n`]];
        }),
      ),
    );
  let result;
  entries.forEach(([name, [, ...expected]], index) =>
    it(`${expected.length > 0 ? 'flags' : 'leaves'} ${name}`, async () => {
      const { all, audit } = await (result ??= reviewed(stagedChange(side(0), side(1)), null, request));
      assert.doesNotMatch(audit.limitations.join('\n'), /local check \S+ failed/);
      const folder = `c${index}/`;
      const found = all
        .filter(({ anti_pattern, file_line }) => anti_pattern === pattern && file_line.startsWith(folder))
        .map(({ status, severity, file_line, related }) =>
          [status === 'open' ? 'proof' : 'lead', severity, file_line, ...related.map((one) => one.file_line)]
            .join(' ')
            .replaceAll(folder, ''),
        );
      assert.deepEqual(
        found,
        expected.map((one) => one.replaceAll('$', `${index}`)),
      );
    }),
  );
}
