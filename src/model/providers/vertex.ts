import { reviewError } from '../../base/errors';
import { clientOptions, messagesDialect } from '../http/messages';
import { baseOf, overHttp, withoutHeadersOf } from '../http/over-http';
import { DEFAULT_MODEL_IDS } from '../tiers';
import type { Provider } from './provider';

export const vertex: Provider = {
  title: 'Google Vertex AI',
  about: 'Claude in your Google Cloud project, with your application default credentials.',
  ids: DEFAULT_MODEL_IDS,
  options: {
    'vertex.project': {
      variable: 'ANTHROPIC_VERTEX_PROJECT_ID',
      title: 'Google Cloud project',
      about: 'The id of the Google Cloud project that pays for requests.',
      asked: '',
    },
    'vertex.region': {
      variable: 'CLOUD_ML_REGION',
      title: 'Vertex AI region',
      about: 'The Vertex AI region to send requests to.',
      asked: 'global',
    },
    'vertex.baseUrl': {
      variable: 'ANTHROPIC_VERTEX_BASE_URL',
      title: 'Endpoint',
      about: "A private endpoint or a gateway, in place of the region's own.",
      isEndpoint: true,
    },
  },
  connect({ env, ids, ...patience }) {
    const { ANTHROPIC_VERTEX_BASE_URL: gateway, CLOUDSDK_AUTH_ACCESS_TOKEN: token } = env;
    const projectId = env.ANTHROPIC_VERTEX_PROJECT_ID ?? env.GOOGLE_CLOUD_PROJECT ?? env.GCLOUD_PROJECT;
    const region = env.CLOUD_ML_REGION ?? (gateway && 'global');
    if (!projectId) throw reviewError('no_option', 'Vertex AI', 'a project', 'ANTHROPIC_VERTEX_PROJECT_ID');
    if (!region) throw reviewError('no_option', 'Vertex AI', 'a region', 'CLOUD_ML_REGION');
    if (!/^[a-z\d-]+$/.test(region))
      throw reviewError('bad_option', 'The Vertex AI region', region, 'a name such as us-east5, or global');
    const baseURL = gateway ? baseOf(gateway) : null;
    const dialect = messagesDialect(async () => {
      const [{ AnthropicVertex }, { GoogleAuth, OAuth2Client }] = await Promise.all([
        import('@anthropic-ai/vertex-sdk'),
        import('google-auth-library'),
      ]);
      // Told its project, the library starts no program and asks no server to find one.
      const credentials = token
        ? { authClient: new OAuth2Client({ credentials: { access_token: token } }) }
        : {
            googleAuth: new GoogleAuth({
              projectId,
              scopes: 'https://www.googleapis.com/auth/cloud-platform',
            }),
          };
      const headers = gateway ? {} : withoutHeadersOf('ANTHROPIC_CUSTOM_HEADERS');
      return new AnthropicVertex({ ...clientOptions(headers), ...credentials, region, projectId, baseURL });
    });
    const send = overHttp(dialect, {
      ...patience,
      secrets: [token],
      signIn:
        'Run `gcloud auth application-default login`, with an account that may use Vertex AI in this project.',
    });
    return { endpoint: baseURL ?? `vertex:${region}`, ids, send, takesImages: true };
  },
};
