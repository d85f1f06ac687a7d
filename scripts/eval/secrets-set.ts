// Made-up secrets: one kind for each rule of gitleaks, and the forms in which files hold a password.
// Values are drawn at run time, so that this file holds nothing that looks live.
import { createHash } from 'node:crypto';

export interface Sample {
  group: string;
  kind: string;
  path: string;
  text: string;
  /** What must not be seen, as it is written in the text. */
  secret: string;
}

const DIGITS = '0123456789';
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const ALNUM = DIGITS + LOWER + LOWER.toUpperCase();
const ALPHABETS = {
  a: ALNUM,
  b: `${ALNUM}+/`,
  c: LOWER + LOWER.toUpperCase(),
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  l: DIGITS + LOWER,
  u: DIGITS + LOWER.toUpperCase(),
  w: `${ALNUM}_-`,
};

/** Fills each `<a20>` of a shape with that many characters of that alphabet. A seed always gives the same ones. */
export function draw(shape: string, seed = ''): string {
  return shape
    .replaceAll('<uuid>', '<h8>-<h4>-<h4>-<h4>-<h12>')
    .replace(/<([a-z])(\d+)>/g, (_, name, length, at) => {
      const bytes = createHash('shake256', { outputLength: Number(length) }).update(shape + seed + at);
      return [...bytes.digest()].map((byte) => ALPHABETS[name][byte % ALPHABETS[name].length]).join('');
    });
}

const pairs = (table: string): string[][] =>
  table
    .trim()
    .split(/\s+/)
    .map((row) => row.split('='));

/** Known by their shape alone. */
const SHAPED = pairs(`
  1password-key=A3-<u6>-<u11>-<u5>-<u5>-<u5> 1password-service=ops_eyJ<a260> adobe=p8e-<l32>
  age=AGE-SECRET-KEY-1<u58> airtable=pat<a14>.<h64> alibaba=LTAI<a20> anthropic-admin=sk-ant-admin01-<w93>AA
  anthropic=sk-ant-api03-<w93>AA artifactory=AKCp<a69> artifactory-reference=cmVmd<a59>
  authress=sc_<l12>.<l5>.acc_<l16>.<a64> aws=AKIA<u16> bedrock=ABSK<b128> azure-ad=<a3>8Q~<w33>a
  bedrock-short=bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t<b120> clickhouse=4b1d<a38> clojars=CLOJARS_<h60>
  cloudflare-origin=v1.0-<h24>-<h146> databricks=dapi<h32> digitalocean-access=doo_v1_<h64>
  digitalocean=dop_v1_<h64> digitalocean-refresh=dor_v1_<h64> doppler=dp.pt.<a43> duffel=duffel_live_<w43>
  dynatrace=dt0c01.<u24>.<u64> easypost=EZAK<a54> easypost-test=EZTK<a54> facebook=<d15>|<w27>
  facebook-page=EAAM<a140> flutterwave-encryption=FLWSECK_TEST-<h12> flutterwave=FLWSECK_TEST-<h32>-X
  fly=fm2_<b140> frameio=fio-u-<w64> google=AIza<w35> github-app=ghs_<a36> github-fine=github_pat_<a22>_<a59>
  github-oauth=gho_<a36> github=ghp_<a36> github-refresh=ghr_<a36> gitlab-job=glcbt-<a2>_<w20>
  gitlab-deploy=gldt-<w20> gitlab-flag=glffct-<w20> gitlab-feed=glft-<w20> gitlab-mail=glimt-<w25>
  gitlab-agent=glagent-<w50> gitlab-oauth=gloas-<w64> gitlab=glpat-<w20> gitlab-routable=glpat-<w40>.<l9>
  gitlab-trigger=glptt-<h40> gitlab-registration=GR1348941<w20> gitlab-runner=glrt-<w20>
  gitlab-runner-routable=glrt-t1_<w40>.<l9> gitlab-scim=glsoat-<w20> grafana=eyJrIjoi<a90>
  grafana-cloud=glc_<b100> grafana-service=glsa_<a32>_<h8> harness=pat.<w22>.<h24>.<a20>
  terraform=<a14>.atlasv1.<a67> heroku=HRKU-AA<w58> huggingface=hf_<c34> huggingface-org=api_org_<c34>
  infracost=ico-<a32> intra42=s-s4t2ud-<h64> jwt=eyJ<a30>.eyJ<a60>.<w43> linear=lin_api_<a40>
  maxmind=<a6>_<a29>_mmk notion=ntn_<d11><a35> npm=npm_<a36> octopus=API-<u26>
  teams=https://corp.webhook.office.com/webhookb2/<uuid>@<uuid>/IncomingWebhook/<h32>/<uuid>
  openai=sk-svcacct-<w74>T3BlbkFJ<w74> openshift=sha256~<w43> perplexity=pplx-<a48>
  planetscale=pscale_tkn_<a43> planetscale-oauth=pscale_oauth_<a43> planetscale-password=pscale_pw_<a43>
  postman=PMAK-<h24>-<h34> prefect=pnu_<a36> pulumi=pul-<h40> pypi=pypi-AgEIcHlwaS5vcmc<w150> readme=rdme_<l70>
  rubygems=rubygems_<h48> scalingo=tk-us-<w48> sendgrid=SG.<w22>.<w43> brevo=xkeysib-<h64>-<a16>
  sentry-org=sntrys_eyJpYXQiO<a40>LCJyZWdpb25fdXJs<a60>_<b43> sentry-user=sntryu_<h64>
  settlemint-app=sm_aat_<a16> settlemint=sm_pat_<a16> settlemint-service=sm_sat_<a16> shippo=shippo_live_<h40>
  shopify=shpat_<h32> shopify-custom=shpca_<h32> shopify-private=shppa_<h32> shopify-shared=shpss_<h32>
  slack-app=xapp-1-<u11>-<d13>-<h64> slack-bot=xoxb-<d12>-<d13>-<a24> slack-config=xoxe.xoxp-1-<u164>
  slack-refresh=xoxe-1-<u146> slack-legacy-bot=xoxb-<d11>-<a24> slack-legacy=xoxs-<d10>-<d10>-<d10>-<h10>
  slack-workspace=xoxa-2-<a40> slack-user=xoxp-<d12>-<d12>-<d13>-<h32>
  slack-webhook=https://hooks.slack.com/services/T<u8>/B<u10>/<a24> sourcegraph=sgp_<h16>_<h40>
  square=sq0atp-<w22> stripe=sk_live_<a24> twilio=SK<h32> vault-batch=hvb.<w150> vault=hvs.<w95>`);

/** Known only by the name that they are assigned to. */
const NAMED = pairs(`
  adafruit_api_key=<l32> airtable_api_key=<l17> algolia_api_key=<h32> alibaba_secret_key=<a30>
  asana_client_secret=<h32> atlassian_api_token=ATATT3<w186> beamer_api_token=b_<w44>
  bitbucket_client_secret=<w64> bittrex_access_key=<h32> bittrex_secret_key=<h32> meraki_api_key=<h40>
  cloudflare_api_key=<w40> cloudflare_global_key=<h37> codecov_token=<l32> cohere_api_token=<a40>
  coinbase_access_token=<w64> confluent_access_token=<u16> confluent_secret_key=<a64>
  contentful_delivery_token=<w43> datadog_app_key=<h40> dnkey=dnkey-<u26>-<u52> discord_api_token=<h64>
  discord_client_secret=<w32> droneci_token=<a32> dropbox_api_token=<l15>
  dropbox_long_token=<a11>AAAAAAAAAA<w43> dropbox_short_token=sl.<w135> etsy_access_token=<l24>
  facebook_secret=<h32> fastly_api_token=<w32> finicity_api_token=<h32> finicity_client_secret=<a20>
  finnhub_token=<l20> flickr_access_token=<h32> freemius_secret_key=sk_<a9>%<a9>;<a9> freshbooks_token=<h64>
  service_key=<a32> gitlab_session=<h32> gitter_token=<h40> gocardless_token=live_<w40>
  administrator_login_password=<w14> heroku_api_key=<uuid> hubspot_api_key=<uuid> intercom_api_key=<w60>
  jfrog_api_key=<a73> jfrog_identity_token=<a64> kraken_access_token=<b86> kucoin_access_token=<h24>
  kucoin_secret_key=<uuid> launchdarkly_token=api-<uuid> linear_client_secret=<h32> linkedin_client_secret=<a16>
  lob_api_key=live_<h35> looker_client_secret=<a24> mailchimp_key=<h32>-us14 mailgun_private_key=key-<h32>
  mailgun_signing_key=<h32>-<h8>-<h8> mapbox_token=pk.<a60>.<a22> mattermost_token=<l26> messagebird_key=<a25>
  netlify_token=<w43> new_relic_browser_token=NRJS-<h19> new_relic_insert_key=NRII-<a32>
  new_relic_user_key=NRAK-<u27> nytimes_key=<a32> okta_token=00<w40> plaid_token=access-production-<uuid>
  plaid_secret=<h30> privateai_token=<h32> rapidapi_key=<l50> sendbird_token=<h40> sentry_token=<h64>
  bundle_enterprise__contribsys__com=<h8>:<h8> snyk_token=<uuid> sonar_login=squ_<h40> squarespace_token=<uuid>
  sumo_access_key=<a64> telegram_bot=<d10>:AA<w33> travis_token=<a22> twitch_token=<l30>
  twitter_access_secret=<a45> twitter_access_token=<d18>-<a31> twitter_api_key=<a25> twitter_api_secret=<a50>
  twitter_bearer=AAAAAAAAAAAAAAAAAAAAAA<a90> typeform_token=tfp_<a44>_<a14> yandex_token=t1.<w60>.<w86>
  yandex_api_key=AQVN<w36> yandex_aws_key=YC<w38> zendesk_secret_key=<a40>`);

const camel = (name: string): string => name.replace(/_+(.)/g, (_, letter) => letter.toUpperCase());
const ASSIGNMENTS: [string, (name: string, value: string) => string][] = [
  ['a.py', (name, value) => `${name.toUpperCase()} = "${value}"`],
  ['a.ts', (name, value) => `const ${camel(name)} = '${value}';`],
  ['a.yml', (name, value) => `${name}: ${value}`],
  ['a.json', (name, value) => `{ "${camel(name)}": "${value}" }`],
  ['a.sh', (name, value) => `export ${name.toUpperCase()}='${value}'`],
];

export const base64 = (text: string): string => Buffer.from(text).toString('base64');
const pem = (body: string): string =>
  ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`).join(`\n${body}\n`);
const notebook = (line: string): string =>
  JSON.stringify({ cells: [{ cell_type: 'code', source: ['import db\n', `${line}\n`] }] }, null, 1);

const PASSWORD = 'Kq<a6>7<a5>';

/** Kind, path, text with `§` for the secret, then its shape and its encoding if they are not the usual. */
const FORMS: [string, string, string, string?, ((value: string) => string)?][] = [
  ['env template', '.env.example', 'DB_PASSWORD=§'],
  ['shell export', 'a.sh', 'export PGPASSWORD=§', '<c14>'],
  ['Dockerfile ENV', 'Dockerfile', 'ENV DB_PASSWORD §'],
  ['compose list', 'compose.yml', 'environment:\n  - MYSQL_ROOT_PASSWORD=§'],
  ['ini', 'a.ini', '[db]\npassword = § ; production'],
  ['ini with spaces', 'a.ini', '[db]\npassword = §', 'Kq<a4> 7<a4> <a5>'],
  ['aligned ini', 'a.cfg', 'password                = §'],
  ['properties', 'a.properties', 'spring.datasource.password=§'],
  ['properties with a default', 'a.properties', 'db.password=${DB_PASSWORD:§}'],
  ['directive', 'redis.conf', 'requirepass §'],
  ['YAML', 'a.yml', 'db:\n  password: §'],
  ['YAML pass', 'a.yml', 'smtp:\n  pass: §'],
  ['YAML flow', 'a.yml', 'db: { user: app, password: §, port: 5432 }'],
  ['YAML block', 'a.yml', 'password: |\n  §\nport: 1'],
  ['YAML folded block', 'a.yml', 'db:\n  client_secret: >-\n    §\n  port: 1', '<a40>'],
  ['YAML name and value', 'a.yml', 'env:\n  - name: DB_PASSWORD\n    value: §'],
  ['Kubernetes data', 'a.yml', 'kind: Secret\nmetadata:\n  name: db\ndata:\n  dsn: §', PASSWORD, base64],
  ['Kubernetes data first', 'a.yml', 'data:\n  dsn: §\nkind: Secret', PASSWORD, base64],
  ['Kubernetes stringData', 'a.yml', 'kind: Secret\nstringData:\n  login: "§"'],
  ['TOML', 'a.toml', '[db]\npassword = "§"'],
  ['TOML triple quotes', 'a.toml', 'password = """§"""'],
  ['JSON', 'a.json', '{"password":"§"}'],
  ['JSON name and value', 'a.json', '[{ "name": "DB_PASSWORD", "value": "§" }]'],
  ['JSON in a string', 'a.js', 'send("{\\"password\\": \\"§\\"}");'],
  ['XML element', 'settings.xml', '<server><password>§</password></server>'],
  ['XML element on its own line', 'a.xml', '<db:Password type="text">\n  §\n</db:Password>'],
  ['XML CDATA', 'a.xml', '<password><![CDATA[§]]></password>'],
  ['XML attribute', 'a.xml', '<user name="app" password="§" />'],
  ['XML key and value', 'nuget.config', '<add key="ClearTextPassword" value="§" />'],
  ['XML property', 'a.xml', '<property name="hibernate.connection.password">§</property>'],
  ['XML name and value', 'a.xml', '<name>db.password</name>\n<value>§</value>'],
  ['plist', 'a.plist', '<key>ApiKey</key>\n<string>§</string>', '<a32>'],
  ['npmrc token', '.npmrc', '//registry.corp.io/:_authToken=§', '<uuid>'],
  ['npmrc auth', '.npmrc', '_auth=§', `app:${PASSWORD}`, base64],
  ['docker config', 'config.json', '{"auths":{"corp.io":{"auth":"§"}}}', `app:${PASSWORD}`, base64],
  ['HCL', 'a.tf', 'master_password = "§"'],
  ['HCL default', 'a.tf', 'variable "db_password" {\n  type    = string\n  default = "§"\n}'],
  ['URL', 'a.py', 'connect("postgres://app:§@db/app")'],
  ['URL with an at sign', 'a.py', 'connect("postgres://app:§@db/app")', 'Kq<a5>@7<a8>'],
  ['URL with a dollar', 'a.py', 'connect("postgres://app:§@db/app")', '$7<a12>'],
  ['URL query', 'a.js', 'get("https://corp.io/v1?api_key=§&page=2");', '<a32>'],
  ['Azure signature', 'a.js', 'get("https://a.blob.core.windows.net/c?sv=2022&sig=§");', '<a40>%2B7%3D'],
  ['ADO', 'appsettings.json', '{ "Db": "Server=db;User Id=app;Password=§;" }'],
  ['ADO in source', 'a.cs', 'Open("Server=db;Password=§;Encrypt=true");', '<c12>'],
  ['ADO with spaces', 'a.cs', 'Open("Server=db; Password=§; Encrypt=true");', 'Kq<a4> 7<a8>'],
  ['ODBC', 'a.py', 'connect("DRIVER={SQL};UID=app;PWD={§}")', 'Kq<a4>;7<a8>'],
  ['Azure storage', 'a.cs', 'Open("AccountName=a;AccountKey=§;");', '<b86>=='],
  ['JDBC', 'A.java', 'open("jdbc:mysql://db/app?user=app&password=§&ssl=true");'],
  ['JDBC Oracle', 'A.java', 'open("jdbc:oracle:thin:app/§@db:1521:app");'],
  ['libpq', 'a.go', 'sql.Open("postgres", "host=db password=§ dbname=app")'],
  ['Go MySQL', 'a.go', 'sql.Open("mysql", "app:§@tcp(db:3306)/app")'],
  ['flag', 'a.sh', 'deploy --password § --force'],
  ['flag with equals', 'a.sh', 'deploy --api-key=§ --force', '<a32>'],
  ['mysql flag', 'a.sh', 'mysql -u app -p§ app'],
  ['docker login', 'a.sh', 'docker login -u app -p § corp.io'],
  ['curl user', 'a.sh', 'curl -u app:§ https://corp.io'],
  ['bearer header', 'a.sh', 'curl -H "Authorization: Bearer §" https://corp.io', '<a32>'],
  ['token header', 'a.sh', 'curl -H "Authorization: Token §" https://corp.io', '<h40>'],
  ['key header', 'a.sh', 'curl -H "X-Api-Key: §" https://corp.io', '<a32>'],
  ['short basic header', 'a.http', 'Authorization: Basic §', 'app:K7<a6>', base64],
  ['SQL', 'a.sql', "CREATE USER app WITH PASSWORD '§';"],
  ['SQL identified', 'a.sql', "CREATE USER app IDENTIFIED BY '§';"],
  ['PHP define', 'a.php', "define('DB_PASSWORD', '§');"],
  ['setter', 'A.java', 'source.setPassword("§");'],
  ['fallback', 'a.js', "const password = process.env.DB_PASSWORD || '§';"],
  ['leading dollar', 'a.py', 'password = "§"', '$<a4>7!<a8>'],
  ['leading dollar and a word', 'a.py', "password = '§'", '$uperS3cret<a4>'],
  ['leading dollar in YAML', 'a.yml', 'password: §', '$7<a12>'],
  ['spaces', 'a.py', 'password = "§"', 'Kq<a4> 7<a4> <a5>'],
  ['passphrase', 'a.py', 'passphrase = "§"', 'plum tractor velvet moon'],
  ['notebook', 'a.ipynb', notebook('password = "§"')],
  ['notebook token', 'a.ipynb', notebook('login()\n§'), 'AKIA<u16>'],
  ['private key', 'a.txt', pem('§'), '<b64>'],
  ['base64 token', 'a.js', 'use(atob("§"));', 'ghp_<a36>', base64],
  ['base64 JWT', 'a.js', 'use(atob("§"));', 'eyJ<a30>.eyJ<a60>.<w43>', base64],
  ['base64 private key', 'kubeconfig', 'client-key-data: §', pem('<b64>\n<b64>'), base64],
  ['base64 config', 'a.yml', 'settings: §', `{"user":"app","password":"${PASSWORD}"}`, base64],
  ['base64 login', 'a.js', 'const login = "§";', `deploy:${PASSWORD}`, base64],
  ['percent-encoded password', 'a.py', 'connect("postgres://app:§@db")', '@Kq<a9>/7', encodeURIComponent],
  ['percent-encoded URL', 'a.js', 'go("/x?to=§");', `postgres://app:${PASSWORD}@db`, encodeURIComponent],
  ['percent-encoded token', 'a.js', 'go("/x?h=§");', 'Bearer ghp_<a36>', encodeURIComponent],
];

export function formSamples(seed = ''): Sample[] {
  return FORMS.map(([kind, path, text, shape = PASSWORD, encode = String]) => {
    const secret = encode(draw(shape, seed + kind));
    return { group: 'form', kind, path, secret, text: `${text.replace('§', () => secret)}\n` };
  });
}

/** Five of each kind. A token that is known by its shape stands where no name gives it away. */
export function samples(seed = ''): Sample[] {
  return ASSIGNMENTS.flatMap(([path, assign], round) => [
    ...SHAPED.map(([kind, shape]) => {
      const secret = draw(shape, seed + round);
      return { group: 'shape', kind, path: 'a.js', secret, text: `use("${secret}");\n` };
    }),
    ...NAMED.map(([kind, shape]) => {
      const secret = draw(shape, seed + kind + round);
      return { group: 'name', kind, path, secret, text: `${assign(kind, secret)}\n` };
    }),
    ...formSamples(seed + round),
  ]);
}

/** Whether any eight characters of the secret's second half show. The first half may be a public prefix. */
export function leaks({ secret }: Sample, shown: string): boolean {
  const half = secret.slice(Math.min(secret.length >> 1, secret.length - 8));
  return [...half.slice(7)].some((_, at) => shown.includes(half.slice(at, at + 8)));
}
