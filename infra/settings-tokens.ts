import { Reference, Stack, Token, Tokenization } from 'aws-cdk-lib';
import { CfnSecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import { CHANNELS, destinationsOf } from '../core/policy/routes.js';
import type { Settings } from '../core/policy/settings.js';
import { PROPS, SettingsError } from './parse-settings.js';

/** Only a token that stands for one string can be passed to the functions. */
export function refuseUnusableTokens(props: object): void {
  const problems = Object.entries(props).flatMap(([key, value]) => unusableTokens(value, key));
  if (problems.length > 0) throw new SettingsError(PROPS, problems);
}

function unusableTokens(value: unknown, path: string): string[] {
  if (typeof value === 'string') return [];
  if (Token.isUnresolved(value)) return [`${path} must be known at synth time. Only a single string may be a token.`];
  if (Array.isArray(value)) return value.flatMap((each, index) => unusableTokens(each, `${path}[${index}]`));
  if (value?.constructor !== Object) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    Token.isUnresolved(key) ? [`${path} must not have a token as a key.`] : unusableTokens(each, `${path}.${key}`),
  );
}

/** Members' templates are rendered apart from the app, and deployed where none of its resources exist. */
export function refuseTokensForMembers(needed: object): void {
  const problems = Object.entries(needed)
    .flatMap(([key, value]) => tokenPaths(value, key))
    .map((path) => `${path} must be known at synth time, because other accounts need it. Give its text, not a token.`);
  if (problems.length > 0) throw new SettingsError(PROPS, problems);
}

function tokenPaths(value: unknown, path: string): string[] {
  if (Token.isUnresolved(value)) return [path];
  if (Array.isArray(value)) return value.flatMap((each, index) => tokenPaths(each, `${path}[${index}]`));
  if (value?.constructor !== Object) return [];
  return Object.entries(value).flatMap(([key, each]) => tokenPaths(each, `${path}.${key}`));
}

/** CloudFormation would put a secret's value into the functions' environment, and no policy would match an ARN. */
export function secretsGivenOtherwise(scope: Construct, settings: Settings): string[] {
  return destinationsOf(settings).flatMap(({ channel, secret }) => {
    if (!secret) return [];
    const { firstToken } = Tokenization.reverseString(secret);
    const isArn =
      secret.startsWith('arn:') || (Reference.isReference(firstToken) && CfnSecret.isCfnSecret(firstToken.target));
    const isValue = /\{\{resolve:(secretsmanager|ssm-secure):/.test(JSON.stringify(Stack.of(scope).resolve(secret)));
    return isArn || isValue
      ? `${CHANNELS[channel].setting} must be a secret's name, not its ARN or its value. Pass secret.secretName.`
      : [];
  });
}

/** The settings as `readDeployment` reads them: a file, and a variable for each value that CloudFormation fills in. */
export function splitSettings(settings: Settings): { file: string; environment: Record<string, string> } {
  const environment: Record<string, string> = {};
  const file = JSON.stringify(settings, (_key, value) => {
    if (typeof value !== 'string' || !Token.isUnresolved(value)) return value;
    const name = `SETTING_${Object.keys(environment).length}`;
    environment[name] = value;
    return { $env: [name] };
  });
  return { file, environment };
}
