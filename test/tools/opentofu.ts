import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { Group } from '../../sandbox/group.js';
import { freshAccount, PERSONAS, REGION } from '../fresh-account.js';
import { run, scratchFolder } from './programs.js';

const REQUIREMENTS = `terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}`;

const provider = (endpoint) => `provider "aws" {
  region                      = "${REGION}"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_region_validation      = true
  skip_requesting_account_id  = true
  endpoints {
    ec2 = "${endpoint}"
    iam = "${endpoint}"
    sts = "${endpoint}"
  }
}`;

export const peersOf = (group) => new Set(group.ingress().map(({ peer }) => peer));

export function providerMirror() {
  if (!process.env.TOFU_PLUGINS) throw new Error('TOFU_PLUGINS is not set. Run `source .ci/tools.sh` first.');
  return process.env.TOFU_PLUGINS;
}

/** The variables under which OpenTofu takes providers only from `mirror`. */
export function mirrorSettings(folder, mirror) {
  const file = join(folder, 'tofurc');
  writeFileSync(file, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}`);
  return { TF_CLI_CONFIG_FILE: file, CHECKPOINT_DISABLE: '1' };
}

/** Call it while tests are being collected. It gives the function that starts a test's account and empty state. */
export function openTofuProject() {
  const cwd = scratchFolder();
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  let offline: object;

  beforeAll(async () => {
    offline = mirrorSettings(cwd, providerMirror());
    write('requirements.tf', REQUIREMENTS);
    await run('tofu', ['init', '-input=false', '-no-color'], { cwd, env: offline });
  });

  return async () => {
    // In real time, the guard sees each call while the apply is still going on.
    const account = await freshAccount({ realTime: true });
    for (const name of ['terraform.tfstate', 'imports.tf']) rmSync(join(cwd, name), { force: true });
    write('provider.tf', provider(account.endpoint));
    const shell = {
      cwd,
      env: { ...offline, ...account.environment(PERSONAS.terraform), TF_INPUT: '0', TF_CLI_ARGS: '-no-color' },
    };
    const tofu = (...args) => run('tofu', args, shell);
    const edit = (...blocks) => write('main.tf', blocks.join('\n'));
    return {
      account,
      shell,
      write,
      tofu,
      edit,
      apply(...blocks) {
        edit(...blocks);
        return tofu('apply', '-auto-approve');
      },
      destroy: () => tofu('destroy', '-auto-approve'),
      group: (name) =>
        new Group(account.ec2.groups.versions.allVisible().find((one) => one.name === name).id, account.ec2.groups),
    };
  };
}
