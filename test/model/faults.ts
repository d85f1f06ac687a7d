const ONLY_MESSAGES = ['anthropic', 'bedrock', 'vertex'];
const limited = (wait) => ({ status: 429, headers: { 'retry-after': wait } });

/** Each fault: the answer, the failure's reason, the remedy in its message, how often a lens is asked, and who can have it. */
export const FAULTS = {
  400: [{ status: 400 }, 'invalid_reply', /Check that the endpoint/, 1],
  401: [{ status: 401 }, 'auth', /Check the key.*_API_KEY|aws sso login|gcloud auth/, 1],
  'no credit': [{ status: 402 }, 'budget', /Add credit/, 1],
  'a model that is not served': [
    { fault: 'not-served' },
    'unknown_model',
    /does not serve \S+ .*--model-id/,
    1,
  ],
  'a 429 with no end': [limited('0'), 'rate_limited', /lets nothing through.*Retry later/],
  'a huge 429': [limited('86400'), 'rate_limited', /wait of 1440 min.*Retry later/, 1],
  500: [{ status: 500 }, 'model_overloaded', /Retry in a few minutes/, 2],
  529: [{ status: 529 }, 'model_overloaded', /Retry in a few minutes/, 2],
  'a stall before the first token': [{ fault: 'stall' }, 'network', /Check the network/, 2],
  'a stall after it': [{ until: new Promise(() => {}) }, 'network', /Check the network/, 2],
  'a stall with pings': [{ fault: 'pings' }, 'network', /nothing more for 1.5 s.*Check the network/, 2],
  'a trickle with no end': [{ fault: 'trickle' }, 'network', /not finished in 2 s.*Retry/, 1],
  'a reset': [{ fault: 'reset' }, 'network', /Check the network/, 2],
  'a stream that ends early': [{ fault: 'cut' }, 'network', /Check the network/, 2],
  'a mid-stream error': [{ fault: 'stream-error' }, 'model_overloaded', /Retry in a few minutes/, 2],
  max_tokens: [{ stop: 'max_tokens' }, 'invalid_reply', /cut off.*fewer files/, 3],
  'a cut reply that claims to be whole': [{ text: '{"findings": [' }, 'invalid_reply', /cut off/, 3],
  pause_turn: [{ stop: 'pause_turn', text: 'So far' }, 'invalid_reply', /fewer files/, 3],
  refusal: [{ stop: 'refusal' }, 'refused', /\((cyber|content filter)\).*--fallback-model/, 1],
  'a prompt that is too long': [
    { status: 400, message: 'prompt is too long: 300000 tokens' },
    'invalid_reply',
    /does not fit.*--context-size/,
    2,
  ],
  'a prompt that is cut in silence': [
    { usage: { input_tokens: 30 } },
    'invalid_reply',
    /read 30 tokens of about \d+.*--context-size/,
    2,
  ],
  model_context_window_exceeded: [
    { stop: 'model_context_window_exceeded', text: '{"find' },
    'invalid_reply',
    /does not fit.*fewer files/,
    2,
    ONLY_MESSAGES,
  ],
  schema_enforcement_failed: [
    { stop: 'schema_enforcement_failed' },
    'invalid_reply',
    /required format/,
    3,
    ONLY_MESSAGES,
  ],
  prose: [{ text: 'Looks good to me.' }, 'invalid_reply', /required format.*fewer files/, 3],
};

export function patienceFor(fault) {
  return fault.includes('stall') ? { stallMs: 1500 } : fault.includes('trickle') ? { replyMs: 2000 } : {};
}
