/** Why the app could not be seen: a value of `runtime_downgrade_reason`. */
export type Wall =
  | `status_${number}`
  | `api_status_${number}`
  | `redirect_to_login:${string}`
  | 'login_form_in_200_body'
  | 'login_page'
  | 'timeout';

const GLOSSES: Record<string, string> = {
  status_401: 'the app answered 401 Unauthorized',
  status_403: 'the app answered 403 Forbidden',
  status_407: 'the app answered 407 Proxy Authentication Required',
  api_status_401: "the page's API answered 401 Unauthorized",
  api_status_403: "the page's API answered 403 Forbidden",
  redirect_to_login: 'the app redirected to a login page',
  login_form_in_200_body: 'the page is a login form',
  login_page: 'the page asks for a login',
  timeout: 'the app did not answer in time',
};

/** A downgrade's reason in words. */
export function glossOf(reason: string): string {
  return GLOSSES[reason.replace(/:.*/s, '')] ?? 'the app needs a login';
}

export function wallOfStatus(status: number): Wall | undefined {
  return [401, 403, 407].includes(status) ? `status_${status}` : undefined;
}
