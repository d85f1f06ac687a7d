import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plural, showControls } from '../base/text';
import { gaveVerdict, type Review } from '../report/review';
import { FoldedSection } from './layout';
import { lensChips } from './lens-chips';
import { Prose, words } from './text';

type Files = Review['coverage']['files'];

const SIZES: Record<string, string> = { haiku: 'small', sonnet: 'usual', opus: 'largest' };

/** What was missed matters most, so it comes first. */
const FILE_ORDER = ['unreviewed', 'excluded', 'reviewed'];
const FILES_AT_FIRST = 100;

export function Coverage({ review }: { review: Review }): JSX.Element {
  const { files, escalations } = review.coverage;
  const reviewed = files.filter(({ status }) => status === 'reviewed').length;
  const chips = lensChips(review);
  const answered = chips.filter(({ state }) => gaveVerdict(state)).length;
  const lenses = chips.map(({ lensId, state, reason }) => {
    const lens = review.lenses.find(({ id }) => id === lensId);
    const ran = lens && state !== 'SKIPPED';
    // A lens's claim holds only when it passed.
    const remit = ran && (state === 'PASS' ? `${lens.authority} ${lens.coverageClaim}` : lens.authority);
    return [
      lensId,
      ran ? `${words(state)} (${SIZES[lens.tier] ?? lens.tier} model)` : words(state),
      <>
        <Prose text={reason ?? ''} />
        {remit && (
          <p class="muted">
            <Prose text={remit} />
          </p>
        )}
      </>,
    ];
  });
  return (
    <>
      {review.coverage.files.length > 0 && (
        <FoldedSection
          title="Coverage by file"
          hint={`${reviewed} of ${plural(files.length, 'file')} reviewed`}
        >
          <FileTable files={files} />
        </FoldedSection>
      )}
      <FoldedSection title="Coverage by lens" hint={`${answered} of ${chips.length} gave a verdict`}>
        <Table columns={['Lens', 'Result', 'Why, and what it looks for']} rows={lenses} />
      </FoldedSection>
      <FoldedSection title="Second looks" count={escalations.length} hint="One lens asked for another">
        <Table
          columns={['Request', 'Outcome', 'Reason']}
          rows={escalations.map(({ from, lens, outcome, reason, file_line: place, detail }) => [
            `${from} asked for ${lens}`,
            outcome,
            [reason, place, detail].filter(Boolean).join('\n'),
          ])}
        />
      </FoldedSection>
    </>
  );
}

function FileTable({ files }: { files: Files }): JSX.Element {
  const [all, setAll] = useState(false);
  const rows = files
    .toSorted((a, b) => FILE_ORDER.indexOf(a.status) - FILE_ORDER.indexOf(b.status))
    .slice(0, all ? undefined : FILES_AT_FIRST)
    .map(({ path, status, reason }) => [<>{showControls(path)}</>, status, reason]);
  return (
    <>
      <Table columns={['File', 'Status', 'Reason']} rows={rows} />
      {files.length > FILES_AT_FIRST && (
        <button type="button" class="link" onClick={() => setAll(!all)}>
          {all ? `Show the first ${FILES_AT_FIRST}` : `Show all ${files.length} files`}
        </button>
      )}
    </>
  );
}

function Table({ columns, rows }: { columns: string[]; rows: (string | JSX.Element)[][] }): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell) => (
              <td>{typeof cell === 'string' ? <Prose text={cell} /> : cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
