import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PROGRAM } from '../../core/alerts/commands.js';
import { mirrorSettings, providerMirror } from './opentofu.js';
import { run, scratchFolder, startMoto } from './programs.js';

const root = scratchFolder();
const HUB_ACCOUNT = '123456789012';

/** A user's folder with these settings, and an account that was never bootstrapped. */
async function project(name, settingsFile) {
  const moto = await startMoto();
  onTestFinished(async () => void (await moto.stop()));
  const cwd = join(root, name);
  mkdirSync(cwd);
  copyFileSync(settingsFile, join(cwd, 'guardrail.yaml'));
  // moto finds the bucket in a template's URL only if the host is spelled this way.
  const env = { AWS_ENDPOINT_URL: moto.url.replace('127.0.0.1', 'localhost') };
  const shell = (script) => run('sh', ['-ec', script.replace(PROGRAM, resolve(PROGRAM))], { cwd, env });
  const aws = async (...args) => JSON.parse(await run('aws', [...args, '--output', 'json'], { cwd, env }));
  return {
    cwd,
    env,
    shell,
    aws,
    functions: (region) => aws('lambda', 'list-functions', '--region', region, '--query', 'Functions'),
    stacks: (region) =>
      aws('cloudformation', 'describe-stacks', '--region', region, '--query', 'Stacks[].[StackName, StackStatus]'),
    keys: (region) =>
      aws(
        's3api',
        'list-objects-v2',
        '--bucket',
        `sg-guardrail-code-${HUB_ACCOUNT}-${region}`,
        '--query',
        'Contents[].Key',
      ),
    code: () => readdirSync(join(cwd, 'sg-guardrail/code')),
  };
}

const complete = (...names) => names.map((name) => [name, 'CREATE_COMPLETE']);

describe('the printed commands', () => {
  const example = readFileSync('docs/examples/cloudformation.sh', 'utf8');

  it('install without a bootstrap', async () => {
    const { cwd, shell, stacks, functions } = await project('install', 'docs/examples/trial.yaml');
    await shell(example);

    expect(await stacks('us-east-1')).toEqual(complete('SgGuardrailCode-us-east-1', 'SgGuardrail'));
    const deployed = await functions('us-east-1');
    expect(deployed).toHaveLength(5);
    // moto fetches the code from the bucket, and says how large it was.
    const zip = readdirSync(join(cwd, 'sg-guardrail/code')).find((file) => file.startsWith('control-'));
    expect(deployed.find(({ FunctionName }) => FunctionName === 'SgGuardrail-control').CodeSize).toBe(
      readFileSync(join(cwd, 'sg-guardrail/code', zip)).length,
    );
  });

  it("deploy an organization's stacks, and a member's template deploys from the code bucket", async () => {
    const { cwd, shell, aws, stacks, functions, keys, code } = await project('hub', 'docs/examples/organization.yaml');
    await shell(example);

    expect(await stacks('us-east-1')).toEqual(
      complete('SgGuardrailCode-us-east-1', 'SgGuardrailHub', 'SgGuardrailRollout'),
    );
    expect(await functions('us-east-1')).toHaveLength(2);
    expect(await keys('eu-west-1')).toEqual(code());

    // moto accepts a StackSet and creates nothing, so this stands in for one of its instances.
    const { Resources } = JSON.parse(readFileSync(join(cwd, 'sg-guardrail/rollout.template.json'), 'utf8'));
    const [key] = /member-[\w-]+\.json/.exec(JSON.stringify(Resources));
    await aws(
      ...['cloudformation', 'create-stack', '--region', 'eu-west-1', '--stack-name', 'StackSet-member'],
      ...['--template-url', `https://sg-guardrail-code-${HUB_ACCOUNT}-us-east-1.s3.us-east-1.amazonaws.com/${key}`],
      ...['--parameters', `ParameterKey=HubAccount,ParameterValue=${HUB_ACCOUNT}`],
      ...['--capabilities', 'CAPABILITY_NAMED_IAM'],
    );
    const members = await functions('eu-west-1');
    expect(members).toHaveLength(6);
    expect(members.flatMap(({ Environment }) => Environment.Variables.HUB_BUS_ARN ?? [])).toEqual([
      `arn:aws:events:us-east-1:${HUB_ACCOUNT}:event-bus/sg-guardrail`,
    ]);
    const role = await aws('iam', 'get-role', '--role-name', 'SgGuardrail-operator-eu-west-1');
    expect(role.Role.Path).toBe('/');
  });
});

describe('the module', () => {
  const example = readFileSync('docs/examples/terraform.tf', 'utf8');
  const [, exportLine] = /^# After: (.*)/.exec(example);

  async function applied(name, settingsFile) {
    const made = await project(name, settingsFile);
    const { cwd, shell } = made;
    await shell(exportLine);
    writeFileSync(join(cwd, 'main.tf'), example);
    writeFileSync(
      join(cwd, 'provider.tf'),
      'provider "aws" {\n  skip_metadata_api_check = true\n  s3_use_path_style       = true\n}\n',
    );
    // The module names no registry, so OpenTofu looks for the provider under its own.
    const mirror = join(cwd, 'mirror');
    const [from, to] = [join(providerMirror(), 'registry.terraform.io'), join(mirror, 'registry.opentofu.org')];
    for (const platform of readdirSync(from, { recursive: true }).filter((path) => path.split('/').length === 4)) {
      mkdirSync(dirname(join(to, platform)), { recursive: true });
      symlinkSync(join(from, platform), join(to, platform));
    }
    const env = { ...made.env, ...mirrorSettings(cwd, mirror), TF_INPUT: '0', TF_CLI_ARGS: '-no-color' };
    const tofu = (...args) => run('tofu', args, { cwd, env });
    await tofu('init');
    await tofu('apply', '-auto-approve');
    return { ...made, tofu };
  }

  it('installs, leaves no drift, and deletes earlier code only after the stack has moved off it', async () => {
    const { cwd, shell, tofu, functions, keys, code } = await applied('module', 'docs/examples/trial.yaml');
    expect(await functions('us-east-1')).toHaveLength(5);
    expect(await tofu('output', '-raw', 'alert_topic_arn')).toMatch(/^arn:aws:sns:us-east-1:/);
    expect(await tofu('plan', '-detailed-exitcode')).toContain('No changes');
    await tofu('fmt', '-check', '-recursive');

    writeFileSync(join(cwd, 'guardrail.yaml'), 'mode: restore\n');
    await shell(exportLine);
    const steps = (await tofu('apply', '-auto-approve')).match(
      /(?<=: )(Creation complete|Modifying|Modifications complete|Destroying)/g,
    );
    expect(steps.filter((step, index) => step !== steps[index - 1])).toEqual([
      'Creation complete',
      'Modifying',
      'Modifications complete',
      'Destroying',
    ]);
    expect((await keys('us-east-1')).filter((key) => key.endsWith('.zip'))).toEqual(code());
  });

  it("deploys an organization's stacks, and leaves no drift", async () => {
    const { tofu, stacks, keys, code } = await applied('organization-module', 'docs/examples/organization.yaml');
    expect(await stacks('us-east-1')).toEqual(
      complete('SgGuardrailCode-us-east-1', 'SgGuardrailHub', 'SgGuardrailRollout'),
    );
    expect(await keys('eu-west-1')).toEqual(code());
    expect(await tofu('plan', '-detailed-exitcode')).toContain('No changes');
  });
});
