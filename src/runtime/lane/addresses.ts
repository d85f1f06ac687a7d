const LOGIN_SEGMENT =
  /\/((wp-|user[-_]?)?log[-_]?[io]n|sign[-_]?[io]n|auth|authenticate|sso|sessions?\/new|oauth2?\/(v\d\/)?(authorize|authorization|start)|anmeld(en|ung)|connexion|se-connecter|iniciar[-_]?sesion|entrar|accedi|inloggen|logowanie)(?=$|[/.;?])/i;

const PROVIDER_HOST =
  /^(accounts|login|signin|auth|sso|idp?|identity|appleid)\.|\.(okta|oktapreview|auth0|onelogin|amazoncognito|b2clogin|ciamlogin|cloudflareaccess|pingone)\.com$|\.(accounts\.dev|authkit\.app)$/;
const PROVIDER_PATH = /\/(oauth2?|oidc|openid(-connect)?|authorize|saml2?|adfs|realms|idp|cas)(?=$|[/.;])/i;

/** Whether a visitor who was sent from the app to this address was sent to log in. */
export function isLoginAddress(address: string, app: string): boolean {
  const { origin, hostname, pathname, hash, searchParams: query } = new URL(address);
  // A single-page app may keep its route after the hash.
  if (LOGIN_SEGMENT.test(pathname) || LOGIN_SEGMENT.test(hash)) return true;
  if (query.has('SAMLRequest')) return true;
  if (query.has('client_id') && (query.has('redirect_uri') || query.has('response_type'))) return true;
  return origin !== new URL(app).origin && (PROVIDER_HOST.test(hostname) || PROVIDER_PATH.test(pathname));
}

/** A development server on this machine signs its own certificate. */
export function isLocal(url: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** An app's API is often on another port or subdomain. */
export function isSameSite(one: string, other: string): boolean {
  const siteOf = (url: string): string =>
    isLocal(url) ? 'localhost' : new URL(url).hostname.split('.').slice(-2).join('.');
  return siteOf(one) === siteOf(other);
}
