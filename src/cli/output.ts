import { fstatSync, writeFileSync } from 'node:fs';
import { errorCode } from '../base/files';

type Stream = typeof process.stdout | typeof process.stderr;

export interface Output extends Pick<Stream, 'isTTY' | 'columns'> {
  write(text: string): void;
}

/** Standard output or error, which tells when what it was given did not arrive. */
export function outputTo(stream: Stream, onLost: (error: unknown) => void): Output {
  let isBroken = false;
  const fail = (error: unknown): void => {
    if (isBroken) return;
    isBroken = true;
    // A reader that closes the pipe early, such as `head`, has had all that it wants.
    if (!['EPIPE', 'ECONNRESET', 'EOF'].includes(errorCode(error) ?? '')) onLost(error);
  };
  stream.on('error', fail);
  return {
    isTTY: stream.isTTY,
    get columns() {
      return stream.columns;
    },
    write(text) {
      try {
        // Node's stream does not notice when a file takes only the start of a write, as on a disk that fills up.
        if (fstatSync(stream.fd).isFile()) writeFileSync(stream.fd, text);
        else stream.write(text);
      } catch (error) {
        fail(error);
      }
    },
  };
}
