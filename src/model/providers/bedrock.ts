import { reviewError } from '../../base/errors';
import { clientOptions, messagesDialect } from '../http/messages';
import { baseOf, overHttp, withoutHeadersOf } from '../http/over-http';
import { DEFAULT_MODEL_IDS } from '../tiers';
import type { Provider } from './provider';

const { haiku, sonnet, opus } = DEFAULT_MODEL_IDS;

export const bedrock: Provider = {
  title: 'Amazon Bedrock',
  about: 'Claude in your AWS account, with the credentials that the AWS command line uses.',
  ids: {
    haiku: `global.anthropic.${haiku}`,
    sonnet: `global.anthropic.${sonnet}`,
    opus: `global.anthropic.${opus}`,
  },
  options: {
    'bedrock.region': {
      variable: 'AWS_REGION',
      title: 'AWS region',
      about: 'The AWS region to send requests to.',
      asked: 'us-east-1',
    },
    'bedrock.profile': {
      variable: 'AWS_PROFILE',
      title: 'AWS profile',
      about: 'The AWS profile to take credentials from, in place of the default one.',
      asked: '',
    },
    'bedrock.baseUrl': {
      variable: 'ANTHROPIC_BEDROCK_BASE_URL',
      title: 'Endpoint',
      about: "A private endpoint or a gateway, in place of the region's own.",
      isEndpoint: true,
    },
  },
  connect({ env, ids, ...patience }) {
    const { ANTHROPIC_BEDROCK_BASE_URL: gateway, AWS_PROFILE: profile } = env;
    const awsRegion = env.AWS_REGION ?? env.AWS_DEFAULT_REGION ?? (gateway && 'us-east-1');
    if (!awsRegion) throw reviewError('no_option', 'Bedrock', 'a region', 'AWS_REGION');
    if (!/^[a-z\d-]+$/.test(awsRegion))
      throw reviewError('bad_option', 'The AWS region', awsRegion, 'a name such as us-east-1');
    const endpoint = baseOf(gateway ?? `https://bedrock-runtime.${awsRegion}.amazonaws.com`);
    const dialect = messagesDialect(async () => {
      const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
      const { AWS_ACCESS_KEY_ID: awsAccessKey, AWS_SECRET_ACCESS_KEY: awsSecretKey } = env;
      const options = {
        ...clientOptions(gateway ? {} : withoutHeadersOf('ANTHROPIC_CUSTOM_HEADERS')),
        awsRegion,
        baseURL: endpoint,
        apiKey: env.AWS_BEARER_TOKEN_BEDROCK ?? null,
      };
      // As in the AWS command line, a profile wins over keys in the environment only when it is named outright.
      if (awsAccessKey && awsSecretKey && (!profile || profile === process.env.AWS_PROFILE))
        return new AnthropicBedrock({
          ...options,
          awsAccessKey,
          awsSecretKey,
          awsSessionToken: env.AWS_SESSION_TOKEN,
        });
      const { fromNodeProviderChain } = await import('@aws-sdk/credential-providers');
      const chain = fromNodeProviderChain({ profile });
      return new AnthropicBedrock({ ...options, providerChainResolver: () => Promise.resolve(chain) });
    });
    const send = overHttp(dialect, {
      ...patience,
      secrets: [
        env.AWS_BEARER_TOKEN_BEDROCK,
        env.AWS_SECRET_ACCESS_KEY,
        env.AWS_SESSION_TOKEN,
        env.AWS_ACCESS_KEY_ID,
      ],
      signIn:
        'Sign in to AWS, as with `aws sso login`, in a role that may call bedrock:InvokeModelWithResponseStream.',
    });
    return { endpoint, ids, send, takesImages: true };
  },
};
