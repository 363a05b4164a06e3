import { fromIni } from '@aws-sdk/credential-provider-ini';
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { loadSharedConfigFiles } from '@smithy/core/config';

// Credentials, region and CA bundle are chosen in the CDK CLI's order, which is not the SDK's. Otherwise a command
// could reach another account or region than `cdk deploy` did from the same shell.

type ProviderOptions = NonNullable<Parameters<typeof fromIni>[0]>;

interface Signer {
  /** The profile whose credentials sign, if any does. */
  profile?: string;
  credentials: ReturnType<typeof fromIni>;
}

/** `--profile`, then keys in the environment, then the environment's profile, then the SDK's other sources. */
export function signerFor(flag: string | undefined, options: ProviderOptions): Signer {
  const accessKeyId = firstSet('AWS_ACCESS_KEY_ID', 'AMAZON_ACCESS_KEY_ID');
  const secretAccessKey = firstSet('AWS_SECRET_ACCESS_KEY', 'AMAZON_SECRET_ACCESS_KEY');
  if (!flag && accessKeyId && secretAccessKey) {
    const sessionToken = firstSet('AWS_SESSION_TOKEN', 'AMAZON_SESSION_TOKEN');
    return { credentials: async () => ({ accessKeyId, secretAccessKey, sessionToken }) };
  }
  const profile = namedProfile(flag);
  // Given a mistyped profile, the default chain would go on to the machine's own role, which may be another account's.
  return { profile, credentials: profile ? fromIni({ ...options, profile }) : defaultProvider(options) };
}

export async function configuredRegion(flag: string | undefined): Promise<string | undefined> {
  return (
    firstSet('AWS_REGION', 'AMAZON_REGION', 'AWS_DEFAULT_REGION', 'AMAZON_DEFAULT_REGION') ??
    (await profileSetting(namedProfile(flag), 'region')) ??
    (await profileSetting('default', 'region'))
  );
}

export async function caBundlePath(flag: string | undefined): Promise<string | undefined> {
  return (
    firstSet('aws_ca_bundle', 'AWS_CA_BUNDLE') ??
    (await profileSetting(namedProfile(flag), 'ca_bundle')) ??
    firstSet('REQUESTS_CA_BUNDLE')
  );
}

function namedProfile(flag: string | undefined): string | undefined {
  return flag || firstSet('AWS_PROFILE', 'AWS_DEFAULT_PROFILE');
}

async function profileSetting(profile: string | undefined, name: string): Promise<string | undefined> {
  const { credentialsFile, configFile } = await loadSharedConfigFiles({ ignoreCache: true });
  return credentialsFile[profile ?? 'default']?.[name] || configFile[profile ?? 'default']?.[name] || undefined;
}

function firstSet(...variables: string[]): string | undefined {
  return variables.map((name) => process.env[name]).find(Boolean);
}
