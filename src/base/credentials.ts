const CREDENTIALS = [
  /^ANTHROPIC_/i,
  /^(AZURE_)?OPENAI_(API_KEY|ADMIN_KEY|BASE_URL|CUSTOM_HEADERS|WEBHOOK_SECRET)$/i,
  /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_\w+|WEB_IDENTITY_TOKEN_FILE|CONTAINER_\w+)$/i,
  /^(GOOGLE_APPLICATION_CREDENTIALS|CLOUDSDK_AUTH_\w+)$/i,
];

/** Whether a variable holds a provider's credential, or leads to one. No child process gets these. */
export function isCredential(variable: string): boolean {
  return CREDENTIALS.some((names) => names.test(variable));
}
