import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { GetCallerIdentityCommand, STSClient } from '@aws-sdk/client-sts';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { awsAccess } from '../../cli/account-access.js';
import { needing } from '../../cli/aws-access.js';
import { awsConfig } from './aws-config.js';

const PROFILES = `[default]
region = eu-north-1
[profile prod]
region = eu-west-1
aws_access_key_id = PROFILE
aws_secret_access_key = local
[profile admin]
role_arn = arn:aws:iam::111122223333:role/admin
source_profile = prod
`;
const NO_KEYS = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };
const ASSUMED = '<Credentials><AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>local</SecretAccessKey></Credentials>';

afterEach(() => vi.unstubAllEnvs());

function shell(variables) {
  for (const name of Object.keys(process.env)) if (/_proxy$|_ca_bundle$/i.test(name)) vi.stubEnv(name, undefined);
  const base = { AWS_CONFIG_FILE: awsConfig(PROFILES), AWS_ACCESS_KEY_ID: 'KEYS', AWS_REGION: undefined };
  for (const [name, value] of Object.entries({ ...base, AWS_DEFAULT_REGION: undefined, ...variables })) {
    vi.stubEnv(name, value);
  }
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

/** STS on loopback with a certificate of its own, and a proxy that connects to nothing else. */
async function network() {
  const folder = dirname(awsConfig(''));
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request = 'req -x509 -nodes -newkey rsa:2048 -subj /CN=local -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const tunnels = new Set();
  const calls = [];
  const sts = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    const action = new URLSearchParams(await text(request)).get('Action');
    const signer = /Credential=(\w+)/.exec(request.headers.authorization)[1];
    calls.push(`${action} by ${signer}, ${tunnels.has(request.socket.remotePort) ? 'proxied' : 'direct'}`);
    response.end(`<${action}Response><${action}Result>${ASSUMED}</${action}Result></${action}Response>`);
  });
  const port = await listening(sts);
  const proxy = createServer().on('connect', (_request, client) => {
    const upstream = connect(port, '127.0.0.1', () => {
      tunnels.add(upstream.localPort);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    for (const socket of [client, upstream]) socket.on('error', () => socket.destroy());
  });
  const variables = { AWS_ENDPOINT_URL: `https://localhost:${port}`, AWS_CA_BUNDLE: cert };
  return { calls, variables, proxy: `http://127.0.0.1:${await listening(proxy)}` };
}

async function callAws(options = {}) {
  const client = new STSClient({ ...(await awsAccess(options)), maxAttempts: 1 });
  return needing('sts:GetCallerIdentity', client.send(new GetCallerIdentityCommand({})));
}

it.each([
  ['keys beat AWS_PROFILE, whose region counts', { AWS_PROFILE: 'prod' }, {}, ['KEYS', 'eu-west-1', undefined]],
  ['--profile beats keys', {}, { profile: 'prod' }, ['PROFILE', 'eu-west-1', 'prod']],
  ['AWS_PROFILE signs alone', { ...NO_KEYS, AWS_PROFILE: 'prod' }, {}, ['PROFILE', 'eu-west-1', 'prod']],
  ['so does AWS_DEFAULT_PROFILE', { ...NO_KEYS, AWS_DEFAULT_PROFILE: 'prod' }, {}, ['PROFILE', 'eu-west-1', 'prod']],
  ['half a key is none', { AWS_SECRET_ACCESS_KEY: '', AWS_PROFILE: 'prod' }, {}, ['PROFILE', 'eu-west-1', 'prod']],
  ["a profile with no region has the default's", { AWS_PROFILE: 'admin' }, {}, ['KEYS', 'eu-north-1', undefined]],
  ['AWS_REGION beats the profile', { AWS_REGION: 'us-west-2' }, { profile: 'prod' }, ['PROFILE', 'us-west-2', 'prod']],
])('%s', async (_, variables, options, expected) => {
  shell(variables);
  const { credentials, region, profile } = await awsAccess(options);
  expect([(await credentials()).accessKeyId, region, profile]).toEqual(expected);
});

describe('a proxy', () => {
  it.each(['HTTPS_PROXY', 'https_proxy', 'npm_config_https_proxy'])(
    'in %s carries every request, and also the one that assumes a role',
    async (name) => {
      const { calls, variables, proxy } = await network();
      shell({ ...variables, [name]: proxy });
      await callAws({ profile: 'admin' });
      expect(calls).toEqual(['AssumeRole by PROFILE, proxied', 'GetCallerIdentity by ROLE, proxied']);
    },
  );

  it('is passed by for a host in NO_PROXY', async () => {
    const { calls, variables, proxy } = await network();
    shell({ ...variables, HTTPS_PROXY: proxy, NO_PROXY: 'example.com,localhost', AWS_PROFILE: 'prod' });
    await callAws();
    expect(calls).toEqual(['GetCallerIdentity by KEYS, direct']);
  });

  it('does not make an unknown certificate trusted', async () => {
    const { calls, variables, proxy } = await network();
    shell({ ...variables, HTTPS_PROXY: proxy, AWS_CA_BUNDLE: undefined });
    await expect(callAws()).rejects.toThrow('self-signed certificate');
    expect(calls).toEqual([]);
  });

  it.each([
    ['http', 'Check the proxy that HTTPS_PROXY names'],
    ['htp', 'Unsupported protocol for proxy'],
  ])('that fails (%s) is not passed by, and its password is not printed', async (scheme, message) => {
    const { calls, variables } = await network();
    shell({ ...variables, HTTPS_PROXY: `${scheme}://me:hunter2@127.0.0.1:1` });
    const failure = await callAws().catch((error) => error.message);
    expect(failure).toContain(message);
    expect(failure).not.toContain('hunter2');
    expect(calls).toEqual([]);
  });
});
