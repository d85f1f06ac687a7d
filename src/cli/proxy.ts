import { reviewError } from '../base/errors';
import { hasRoomForWebAssembly } from '../base/web-assembly';

/** Node's fetch ignores the proxy variables. This makes it obey them, except on the way to `directUrl`. */
export async function useProxyVariables(directUrl?: string): Promise<void> {
  const httpProxy = proxyIn('HTTP_PROXY');
  const httpsProxy = proxyIn('HTTPS_PROXY');
  const exempt = variable('NO_PROXY');
  if (!(httpProxy || httpsProxy) || exempt === '*') return;
  // Loading undici would end the process. Each request then says why it cannot be sent.
  if (!hasRoomForWebAssembly()) return;
  const noProxy = [exempt, directUrl && new URL(directUrl).host].filter(Boolean).join(',');

  const { EnvHttpProxyAgent, fetch, setGlobalDispatcher } = await import('undici');
  setGlobalDispatcher(withoutWarnings(() => new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy })));
  // An agent is sure to fit only the fetch of its own version of undici.
  Object.assign(globalThis, { fetch });
}

function variable(name: string): string {
  return (process.env[name.toLowerCase()] || process.env[name] || '').trim();
}

function proxyIn(name: string): string {
  const value = variable(name);
  const url = !value || value.includes('://') ? value : `http://${value}`;
  if (!url || (/^https?:/i.test(url) && URL.canParse(url))) return url;
  throw reviewError('bad_proxy', name);
}

/** The agent announces that it is experimental, which is nothing that a user can act on. */
function withoutWarnings<T>(make: () => T): T {
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return make();
  } finally {
    process.emitWarning = emitWarning;
  }
}
