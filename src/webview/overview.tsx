import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PlaceLink } from './controls';
import { Prose, ProseList } from './text';

const FILES_AT_FIRST = 8;

export function Purpose({ purpose, effects }: { purpose: string; effects: string[] }): JSX.Element {
  return (
    <>
      <Prose text={purpose} />
      {effects.length > 0 && <ProseList items={effects} />}
    </>
  );
}

export function ReadingOrder({ files }: { files: string[] }): JSX.Element {
  const [isWhole, setWhole] = useState(files.length <= FILES_AT_FIRST + 1);
  return (
    <ol class="meta reading-order">
      {files.slice(0, isWhole ? undefined : FILES_AT_FIRST).map((file, index) => (
        <li key={file}>
          <PlaceLink place={file} message={{ type: 'revealFile', index }} />
        </li>
      ))}
      {!isWhole && (
        <li>
          <button type="button" class="link" onClick={() => setWhole(true)}>
            and {files.length - FILES_AT_FIRST} more
          </button>
        </li>
      )}
    </ol>
  );
}
