declare const WebAssembly: { Memory: new (pages: { initial: number }) => unknown };

/** Each WebAssembly module reserves about 10 GB of addresses, which a limit on virtual memory refuses. */
export function hasRoomForWebAssembly(): boolean {
  try {
    new WebAssembly.Memory({ initial: 1 });
    return true;
  } catch {
    return false;
  }
}

export const NO_ROOM = 'WebAssembly could not reserve its memory';
export const MAKE_ROOM =
  'Lift the limit on virtual memory (`ulimit -v`), or set NODE_OPTIONS=--disable-wasm-trap-handler.';
