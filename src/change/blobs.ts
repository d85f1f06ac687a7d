import { remember } from '../base/collections';
import { decodeText } from '../base/decode';
import type { Git } from './git';
import { MAX_FILE_BYTES } from './limits';
import { asLines, type PartialClone } from './partial-clone';

export type Blob = { text: string } | { text?: undefined; why: 'binary' | 'oversized' | 'missing' };

/** Reads file contents by object id. Reads made in the same tick share one git process. */
export class Blobs {
  private readonly known = new Map<string, Promise<Blob>>();
  private batch?: { ids: string[]; blobs: Promise<Map<string, Blob>> };

  constructor(
    private readonly git: Git,
    private readonly partialClone?: PartialClone,
  ) {}

  read(id: string): Promise<Blob> {
    return remember(this.known, id, async (): Promise<Blob> => {
      const batch = (this.batch ??= this.startBatch());
      batch.ids.push(id);
      return (await batch.blobs).get(id) ?? { why: 'missing' };
    });
  }

  /** In bytes. Objects that the repository lacks are left out. */
  async sizes(ids: string[]): Promise<Map<string, number>> {
    const asked = (await this.partialClone?.present(ids)) ?? ids;
    const answer = await this.git.text(['cat-file', '--batch-check'], { input: asLines([...asked]) });
    return new Map(
      [...answer.matchAll(/^(\w+) blob (\d+)/gm)].map(([, id = '', size]) => [id, Number(size)]),
    );
  }

  private startBatch(): NonNullable<Blobs['batch']> {
    const ids: string[] = [];
    const blobs = new Promise(setImmediate).then(() => {
      this.batch = undefined;
      return this.load(ids);
    });
    return { ids, blobs };
  }

  private async load(ids: string[]): Promise<Map<string, Blob>> {
    await this.partialClone?.obtain(ids);
    const sizes = [...(await this.sizes(ids))];
    const blobs = new Map<string, Blob>(sizes.map(([id]) => [id, { why: 'oversized' }]));
    const wanted = sizes.filter(([, size]) => size <= MAX_FILE_BYTES);
    const output = await this.git.bytes(['cat-file', '--batch'], {
      input: asLines(wanted.map(([id]) => id)),
    });
    let offset = 0;
    for (const [id, size] of wanted) {
      const start = output.indexOf('\n', offset) + 1;
      const text = decodeText(output.subarray(start, start + size));
      blobs.set(id, text === undefined ? { why: 'binary' } : { text });
      offset = start + size + 1;
    }
    return blobs;
  }
}
