import assert from 'node:assert/strict';
import { Redactor } from '../../src/context/redaction';
import { isLoginAddress } from '../../src/runtime/lane/addresses';
import { hasLoginForm } from '../../src/runtime/lane/probe';
import { Scrubber } from '../../src/runtime/lane/scrubber';

describe("the runtime lane's rules", () => {
  it('knows a login address by a whole segment of its path', () => {
    const gates = ['/login', '/a/SignIn?next=/', '/users/sign_in', '/sso/', '/auth/x', '/login.php'];
    const others = ['/authors', '/blog/logins', '/lesson', '/home?from=/login', '/'];
    assert.deepEqual(
      [...gates, ...others].filter((path) =>
        isLoginAddress(`http://auth.localhost${path}`, 'http://auth.localhost'),
      ),
      gates,
    );
  });

  it('knows an identity provider by its address alone', () => {
    const providers = [
      'https://accounts.google.com/o/oauth2/v2/x',
      'https://login.microsoftonline.com/tenant',
      'https://acme.okta.com/app/1',
      'https://keys.example/realms/acme/protocol/openid-connect',
      'https://corp.example/start?SAMLRequest=x',
      'https://corp.example/start?client_id=1&redirect_uri=x',
    ];
    const others = [
      'https://docs.example/authors',
      'https://blog.example/?client_id=1',
      'http://localhost/oauth',
    ];
    assert.deepEqual(
      [...providers, ...others].filter((address) => isLoginAddress(address, 'http://localhost')),
      providers,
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
