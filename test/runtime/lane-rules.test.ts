import assert from 'node:assert/strict';
import { Redactor } from '../../src/context/redaction';
import { hasLoginForm, isLoginAddress } from '../../src/runtime/lane/login-gate';
import { Scrubber } from '../../src/runtime/lane/scrubber';

describe("the runtime lane's rules", () => {
  it('knows a login address by a whole segment of its path', () => {
    const gates = ['/login', '/a/SignIn?next=/', '/users/sign_in', '/sso/', '/auth/x', '/login.php'];
    const others = ['/authors', '/blog/logins', '/lesson', '/home?from=/login', '/'];
    assert.deepEqual(
      [...gates, ...others].filter((path) => isLoginAddress(`http://auth.localhost${path}`)),
      gates,
    );
  });

  it('knows a login form by its fields', () => {
    const gates = [
      '<FORM><input\ntype=password>',
      "<form a><input name='pin'/>",
      '<form><input name="password" >',
    ];
    const others = [
      '<input type="password">',
      '<form><input name="pinned">',
      '<form><input data-name="pin">',
    ];
    assert.deepEqual([...gates, ...others].filter(hasLoginForm), gates);
  });

  it('hides credentials as servers log them, and keeps the lines', () => {
    const log = [
      'Cookie: a=hush; b=hush',
      'Authorization: Digest hush',
      '{"set-cookie":["a=hush","b=hush"],"host":"kept"}',
      "'set-cookie': [\n  'a=hush',\n]",
      "{'HTTP_COOKIE': 'a=hush', 'HTTP_AUTHORIZATION': 'hush'}",
      "Headers([(b'cookie', b'a=hush'), ('authorization', 'hush')])",
      'GET /callback?access_token=hush&page=kept',
    ].join('\n');
    const scrubbed = new Scrubber(new Redactor()).scrub(log);
    assert.doesNotMatch(scrubbed, /hush/);
    assert.deepEqual(
      [scrubbed.match(/kept/g).length, scrubbed.split('\n').length],
      [2, log.split('\n').length],
    );
  });
});
