import { createServer } from 'node:http';

const FORM = '<form><input name="user"><input type="password"><button>Go</button></form>';
const SHOP = '<h1>Your cart</h1><p>Two apples and a pear.</p><button>Pay</button>';
const LONG = `<h1>News</h1><p>${'Apples are in season, and pears will follow. '.repeat(10)}</p>`;
const draw = (html) => `document.body.innerHTML = ${JSON.stringify(html)}`;
const script = (code) => `<body><script>${code}</script>`;
const columns = (left, right, share) =>
  `<div style="display: flex"><div style="flex: 1">${left}</div><div style="width: ${share}%">${right}</div></div>`;
const to = (location, headers?) => [302, '', { location, ...headers }];

const LOGIN = 'login_page';

/** By path: the wall that a browser should see, and the page. `OTHER` is a second server, on another site. */
export const DRAWN = {
  '/drawn-late': [LOGIN, `Loading…${script(`setTimeout(() => ${draw(FORM)}, 900)`)}`],
  '/no-form': [LOGIN, '<div><input placeholder="Name"><input type="password"><button>Go</button></div>'],
  '/frame': [LOGIN, '<iframe src="/form" width="900"></iframe>'],
  '/foreign-frame': [LOGIN, '<iframe src="OTHER/form" width="900"></iframe>'],
  '/dialog': [LOGIN, `${LONG}<dialog id="d">${FORM}</dialog>${script('d.showModal()')}`],
  '/overlay': [LOGIN, `${LONG}<div style="position: fixed; inset: 0">${FORM}</div>`],
  '/shadow': [
    LOGIN,
    `<div id="d"></div>${script(`d.attachShadow({ mode: 'closed' }).innerHTML = '${FORM}'`)}`,
  ],
  '/email-first': [LOGIN, '<h1>Sign in to Shop</h1><form><input type="email"><button>Next</button></form>'],
  '/email-alone': [LOGIN, '<h1>Shop</h1><form><input type="email"><button>Continue</button></form>'],
  '/chinese': [LOGIN, '<h2>用户登录</h2><input placeholder="手机号"><button>获取验证码</button>'],
  '/google': [LOGIN, '<h1>Shop</h1><p>Fruit for teams.</p><button>Continue with Google</button>'],
  '/one-button': [LOGIN, '<h1>Shop</h1><p>Welcome back!</p><button>Log in</button>'],
  '/demand': [
    LOGIN,
    '<nav><a href="/">Home</a></nav><p>Please <a href="/x">log in</a> to see your orders.</p>',
  ],
  '/german': [LOGIN, '<form><label>Kennung <input name="k"></label><button>Anmelden</button></form>'],
  '/french': [LOGIN, '<p>Veuillez vous connecter.</p>'],
  '/japanese': [LOGIN, '<h1>Shopにログイン</h1><input type="email"><button>次へ</button>'],
  '/split': [LOGIN, `<title>Log in</title>${LONG}<aside>${FORM}</aside>`],
  '/halves': [LOGIN, columns(LONG, `<h2>Sign in</h2>${FORM}`, 50)],
  '/third': [LOGIN, columns('<h1>Shop</h1><p>Fruit for teams.</p>', FORM, 34)],
  '/at-the-left': [LOGIN, `<div style="width: 320px"><h1>Shop admin</h1><p>Staff only.</p>${FORM}</div>`],
  '/card': [LOGIN, `<header><h1>Sign in</h1></header>${FORM}<p>${'Small print. '.repeat(30)}</p>`],
  '/cookies': [LOGIN, `${FORM}<p style="position: fixed; bottom: 0">${'We use cookies. '.repeat(30)}</p>`],
  '/tagline': [LOGIN, '<h1>Shop</h1><p>Orders and stock, for staff.</p><a href="/x">Sign in</a>'],
  '/by-route': ['redirect_to_login', `Shop${script(`location.hash = '/signin'`)}`],
  '/to-provider': ['redirect_to_login', script(`location = 'OTHER/realms/shop'`)],
  '/api-refused': ['api_status_401', `<h1>Your orders</h1>${script(`fetch('/api/orders')`)}`],
  '/who-refused': ['api_status_401', script(`fetch('/api/me').then(() => ${draw('Something went wrong.')})`)],

  '/authors': [undefined, SHOP],
  '/docs/auth': [undefined, `<title>How login works</title>${LONG}`],
  '/link': [undefined, `<a href="/login">Log in</a>${SHOP}`],
  '/sidebar': [undefined, `${SHOP}<aside><h2>Log in</h2>${FORM}</aside>`],
  '/floated': [
    undefined,
    `<div style="float: right; width: 250px"><h2>Log in</h2>${FORM}</div><p>Two apples and a pear.</p>`,
  ],
  '/below-main': [undefined, `<main><p>Two apples and a pear.</p></main>${FORM}`],
  '/comments': [undefined, `${LONG}<p>Please log in to comment.</p>${FORM}`],
  '/closed-dialog': [undefined, `${SHOP}<dialog>${FORM}</dialog>`],
  '/newsletter': [
    undefined,
    `<a href="/login">Log in</a>${SHOP}<form><input type="email"><button>Subscribe</button></form>`,
  ],
  '/new-password': [
    undefined,
    '<h1>Settings</h1><form><input type="password"><input type="password"></form>',
  ],
  '/api-key': [undefined, '<h1>Settings</h1><form><input type="password"><button>Save</button></form>'],
  '/gallery': [undefined, '<a href="/login">Log in</a><h1>Gallery</h1><img width="300" height="200">'],
  '/history': [undefined, '<h1>Login history</h1><input placeholder="Filter"><p>Ann, on Monday</p>'],
  '/guest': [undefined, SHOP + script(`fetch('/api/me')`)],
};

/** By path: the wall that the probe should see, and the answer. */
export const ANSWERED = {
  '/403': ['status_403', [403, 'Please log in']],
  '/407': ['status_407', [407, '']],
  '/401': ['status_401', [401, '', { 'www-authenticate': 'Basic' }]],
  '/form': ['login_form_in_200_body', FORM],
  '/two-hops': ['redirect_to_login:APP/Auth/start', to('/one-hop')],
  '/one-hop': ['redirect_to_login:APP/Auth/start', to('/Auth/start')],
  '/with-cookie': ['status_403', to('/needs-cookie', { 'set-cookie': 'seen=1; Path=/' })],
  '/meta': ['redirect_to_login:APP/login', `<meta content="5; URL='/login'" http-equiv=refresh>`],
  '/away': ['redirect_to_login:OTHER/oauth2/v1/start', to('OTHER/oauth2/v1/start')],
  '/hang': ['timeout', () => undefined],

  '/elsewhere': [undefined, to('OTHER/403')],
  '/to-authors': [undefined, to('/authors')],
  '/loop': [undefined, to('/loop')],
  '/idle': [undefined, `<meta http-equiv="refresh" content="900; url=/login">${SHOP}`],
  '/no-script': [
    undefined,
    `<noscript><meta http-equiv="refresh" content="0; url=/login"></noscript>${SHOP}`,
  ],
};

const PAGES = {
  ...Object.fromEntries(Object.entries({ ...DRAWN, ...ANSWERED }).map(([path, [, page]]) => [path, page])),
  '/needs-cookie': ({ headers }) => (headers.cookie === 'seen=1' ? to('/403') : SHOP),
  '/api/orders': [401, ''],
  '/api/me': [401, ''],
  '/members': to('/members/login'),
  // It keeps the login's address once it has logged in.
  '/members/login': FORM + script(`onsubmit = () => { if (confirm('Sure?')) ${draw(SHOP)}; return false; }`),
};

/** Two servers of the same pages. */
export async function servePages() {
  const askedOfOther = [];
  const servers = [[], askedOfOther].map((asked) =>
    createServer((request, response) => {
      asked.push(request.url);
      const page = PAGES[request.url] ?? 'Nothing of note';
      const answer = typeof page === 'function' ? page(request) : page;
      if (!answer) return;
      const filled = JSON.parse(JSON.stringify(answer).replaceAll('OTHER', other));
      const [status, body, headers] = Array.isArray(filled) ? filled : [200, filled];
      response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
    }),
  );
  await Promise.all(
    servers.map((server) => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))),
  );
  const [app, other] = ['127.0.0.1', 'localhost'].map(
    (host, i) => `http://${host}:${servers[i].address().port}`,
  );
  const close = () => servers.forEach((server) => server.close().closeAllConnections());
  return { app, other, askedOfOther, close };
}
