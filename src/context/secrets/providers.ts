// Secrets that are known by their shape alone.
import { anyOf, rule, type Rule, type Secret } from './secret';
import { isJoinedWords } from './values';

/** `¤` is a letter or a digit. A token runs on to the end of its word, so a count is only its least length. */
type Formats = Record<string, string>;
const { raw } = String;

const CERTAIN: Formats = {
  '1password-secret': raw`ops_eyJ[\w+/=]{100,2000}|A3-[A-Z\d]{6}-[A-Z\d-]{11,12}(?:-[A-Z\d]{5}){3}`,
  'adobe-secret': raw`p8e-¤{32}`,
  'age-key': raw`AGE-SECRET-KEY-1¤{58}`,
  'airtable-token': raw`pat¤{14}\.[\da-f]{64}`,
  'alibaba-key-id': raw`LTAI¤{20}\b`,
  'anthropic-key': raw`sk-ant-[\w-]{24}`,
  'artifactory-token': raw`AKCp¤{69}|cmVmdGtu¤{56}`,
  'atlassian-token': raw`ATATT3[\w=-]{100,400}`,
  'aws-key-id': raw`(?:AKIA|ASIA|ABIA)[A-Z\d]{16}\b`,
  'bedrock-key': raw`(?<![+/])(?:ABSK|bedrock-api-key-)[\w+/]{100,4000}={0,2}`,
  'brevo-key': raw`xkeysib-[\da-f]{64}`,
  'clojars-token': raw`CLOJARS_¤{60}`,
  'cloudflare-key': raw`v1\.0-[\da-f]{24}-[\da-f]{100}`,
  'databricks-token': raw`dapi[\da-f]{32}`,
  'digitalocean-token': raw`do[opr]_v1_[\da-f]{64}`,
  'docker-token': raw`dckr_[op]at_[\w-]{27}`,
  'doppler-token': raw`dp\.(?:pt|sa|ct|st(?:\.\w{1,30})?)\.¤{40}`,
  'duffel-token': raw`duffel_live_[\w-]{43}`,
  'dynatrace-token': raw`dt0[cs]\d\d\.¤{24}\.¤{64}`,
  'easypost-key': raw`EZAK¤{54}`,
  'flutterwave-key': raw`FLWSECK-¤{32}`,
  'fly-token': raw`fm[12][ar]?_[\w+/]{100,2000}={0,2}|fo1_[\w-]{43}`,
  'frameio-token': raw`fio-u-[\w-]{64}`,
  'github-token': raw`gh[pousr]_¤{36}|github_pat_\w{40}`,
  'gitlab-token': raw`(?:gl(?:pat|dt|rt|cbt|ptt|ft|ffct|imt|agent|oas|soat)-|GR1348941)[\w-]{20,300}(?:\.[a-z\d]{9})?`,
  'google-key': raw`AIza[\w-]{35}`,
  'google-secret': raw`GOCSPX-[\w-]{28}`,
  'grafana-token': raw`glsa_¤{32}|(?:glc_|eyJrIjoi)[A-Za-z\d+/]{60,500}={0,2}`,
  'groq-key': raw`gsk_¤{48}`,
  'harness-token': raw`[ps]at\.[\w-]{22}\.¤{24}\.¤{20}`,
  'heroku-key': raw`HRKU-[\w-]{36}`,
  'huggingface-token': raw`(?:hf|api_org)_¤{34}\b`,
  'linear-secret': raw`lin_api_¤{32}`,
  'maxmind-key': raw`¤{6}_¤{29}_mmk`,
  'newrelic-key': raw`NRAK-¤{27}`,
  'notion-token': raw`ntn_\d{11}¤{35}`,
  'octopus-key': raw`API-[A-Z\d]{26}`,
  'openai-key': raw`sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{32}|¤{32})`,
  'perplexity-key': raw`pplx-¤{48}`,
  'planetscale-token': raw`pscale_(?:tkn|oauth|pw)_[\w.-]{32}`,
  'postman-key': raw`PMAK-[\da-f]{24}-[\da-f]{34}`,
  'prefect-key': raw`pn[ub]_¤{36}`,
  'pulumi-token': raw`pul-[\da-f]{40}`,
  'pypi-token': raw`pypi-AgE[\w-]{50}`,
  'readme-key': raw`rdme_¤{70}`,
  'rubygems-key': raw`rubygems_[\da-f]{48}`,
  'sendgrid-secret': raw`SG\.[\w-]{22}\.[\w-]{43}`,
  'sentry-token': raw`sntry[us]_[\w+/=]{60,500}`,
  'shippo-token': raw`shippo_live_¤{40}`,
  'shopify-secret': raw`shp(?:at|ca|pa|ss)_¤{32}`,
  'slack-secret': raw`(?:xoxe\.)?(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{24}`,
  'sourcegraph-token': raw`sgp_(?:\w{5,16}_)?[\da-f]{40}`,
  'square-token': raw`sq0(?:atp|csp)-[\w-]{22}`,
  'stripe-key': raw`[sr]k_live_¤{16}`,
  'supabase-key': raw`sbp_[\da-f]{40}|sb_secret_[\w-]{30}`,
  'terraform-token': raw`¤{14}\.atlasv1\.[\w-]{60}`,
  'vault-token': raw`hv[bsr]\.[\w-]{90}`,
  'xai-key': raw`xai-¤{80}`,
};

/** Keys for a sandbox, and shapes that other things have too. */
const LIKELY: Formats = {
  'azure-secret': raw`[\w~.]{3}\dQ~[\w~.-]{31,34}`,
  'facebook-token': raw`(?<![+/])EAA[CM]¤{100,500}(?![+/=\w])|\d{15,16}\|[\w-]{27}`,
  jwt: raw`(?<!-)eyJ[\w-]{8,2000}\.eyJ[\w-]{8,20000}\.[\w-]{8}`,
  'npm-secret': raw`npm_¤{36}`,
  'openshift-token': raw`sha256~[\w-]{43}`,
  'sandbox-key': raw`(?:[sr]k|duffel|shippo)_test_[\w-]{20}|EZTK¤{54}|FLWSECK_TEST-¤{12}`,
  'sonar-token': raw`sq[apu]_[\da-f]{40}`,
  'telegram-token': raw`(?:bot)?\d{8,12}:AA[\w-]{33}`,
  'twilio-key': raw`SK[\da-f]{32}\b`,
  'webhook-secret': raw`whsec_[\w+/]{32,100}`,
};

/** One pass for all the formats, each in a group of its own. */
function anyFormat(formats: Formats, grade: Secret['grade']): Rule {
  const kinds = Object.keys(formats);
  const groups = Object.values(formats).map((format) => `(${format.replaceAll('¤', raw`[A-Za-z\d]`)})`);
  return rule(
    new RegExp(raw`\b(?:${groups.join('|')})[\w-]*`),
    (value, match) => !isJoinedWords(value) && kinds.find((_, i) => match[i + 1]),
    grade,
  );
}

const BEGIN = '-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----';
const privateKey = (body: string): Rule =>
  rule(new RegExp(BEGIN + body, 's'), (value) => /[A-Za-z0-9+/]{40}/.test(value) && 'private-key', 'certain');

export const providerSecrets = anyOf(
  // The body is matched by its own shape, so that a key with no end marker is hidden too.
  privateKey(raw`(?<value>(?:(?!-----)[\w+/=\s\\"'\x60,:#*-]){40,12000})`),
  // Between two markers, whatever code joins the key's lines.
  privateKey('(?<value>(?:(?!-----).){40,12000})-----END'),
  anyFormat(CERTAIN, 'certain'),
  anyFormat(LIKELY, 'likely'),
  rule(
    /(?:discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2)\/(?<value>[\w@/-]{60,300})/,
    () => 'webhook-secret',
  ),
);
