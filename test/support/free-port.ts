import { createServer } from 'node:net';

/** Below the ports that a system hands out by itself, which any other test's server may be given at any moment. */
const [FIRST, COUNT] = [20_000, 5000];

function tryToListen(port) {
  const server = createServer().unref();
  return new Promise((resolve) => {
    server.once('error', () => resolve(undefined)).listen(port, '127.0.0.1', () => resolve(server));
  });
}

/** A port that no other test will listen on: for a program that cannot pick its own, or for a service that is down. */
export async function freePort() {
  for (let port = FIRST; port < FIRST + COUNT; port++) {
    // Holding a second port until this process ends tells the other processes that the first is taken.
    const probe = (await tryToListen(port + COUNT)) && (await tryToListen(port));
    if (!probe) continue;
    await new Promise((resolve) => probe.close(resolve));
    return port;
  }
  throw new Error(`No port from ${FIRST} to ${FIRST + COUNT} is free.`);
}

export const deadUrl = async () => `http://127.0.0.1:${await freePort()}`;
