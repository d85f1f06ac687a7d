import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from './free-port';
import { scratchFolder, stagedChange } from './repository';

/** Put together by the server as it runs, so that its source, which lenses may read, holds neither. */
export const CREDENTIALS = /c00k1e-of-\d+|Token \d+/;

const PAGE = `<!doctype html><title>Shop</title><h1>Your cart</h1><p id="total">Total: NaN</p>
<button onclick="total.textContent = 'Paid with ' + document.cookie.slice(4)">Pay</button>
<script>console.error('cart is empty'); fetch('/api/total'); missingWidget();</script>`;

const LOGIN = '<form\n method="post">\n<input\n name="PIN">\nYour PIN</form>';

/** It starts a child of its own, and writes both process ids to the file that it is given. */
const SERVER = `const { total } = require('./total.js');
const [port, pidFile, mode] = process.argv.slice(2);
const child = require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
require('node:fs').writeFileSync(pidFile, JSON.stringify([process.pid, child.pid]));
console.log('model variables: ' + (Object.keys(process.env).filter((name) => /^ANTHROPIC/.test(name)).join() || 'none'));
if (mode === 'crash') throw new Error('no database');
const server = require('node:http').createServer((request, response) => {
  const send = (status, body, headers) => response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (pathname === '/401') return send(401, 'Who are you?');
  if (pathname === '/403') return send(403, 'Please log in');
  if (pathname === '/redirect') return send(Number(searchParams.get('status')), '', { location: searchParams.get('to') });
  if (pathname === '/form') return send(200, ${JSON.stringify(LOGIN)});
  if (pathname === '/drawn') return send(200, ${JSON.stringify(`<body><script>document.body.innerHTML = atob('${btoa(LOGIN)}')</script>`)});
  if (pathname === '/tinted') return send(200, '<h1 style="color: #' + process.pid.toString(16).padStart(6, '0') + '">Your cart</h1>Two apples and a pear.' + ${JSON.stringify(`<aside>${LOGIN}</aside>`)});
  if (pathname !== '/api/total') return send(200, ${JSON.stringify(PAGE)}, { 'set-cookie': 'sid=c00k1e-of-' + port });
  console.log({ cookie: request.headers.cookie, authorization: 'Token ' + port });
  try {
    send(200, String(total({})));
  } catch (error) {
    console.error(error);
    send(500, 'Sorry');
  }
});
if (mode !== 'deaf') server.listen(port, '127.0.0.1');
`;

export const FAULTY_LINE = 'return cart.items.length;';

/** A staged change to a small shop whose page has a console error, an exception and a request that crashes. */
export async function webApp(mode = '') {
  const totalWith = (line) => `exports.total = (cart) => {\n  ${line}\n};\n`;
  const repository = stagedChange(
    { 'server.js': SERVER, 'total.js': totalWith('return 0;') },
    { 'total.js': totalWith(FAULTY_LINE) },
  );
  const [port, pidFile] = [await freePort(), join(scratchFolder(), 'pids')];
  return {
    repository,
    port,
    url: `http://127.0.0.1:${port}`,
    startCommand: `"${process.execPath}" server.js ${port} "${pidFile}" ${mode}`,
    pids: () => (existsSync(pidFile) ? JSON.parse(readFileSync(pidFile, 'utf8')) : []),
  };
}

/** An exercise script with this body, and with code that runs as it loads. */
export function script(body, onLoad = '') {
  const path = join(scratchFolder(), 'exercise.mjs');
  writeFileSync(path, `export default async (page, { screenshot }) => {\n${body}\n};\n${onLoad}`);
  return path;
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may be there to reap an orphan.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
