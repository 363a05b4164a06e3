import { CfnParameter, type Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { HUB_NAME, INSTALL_NAME } from '../core/hub-names.js';
import { ACCOUNT_ID } from '../core/policy/match.js';
import type { Unit } from '../core/policy/organization.js';
import type { Settings } from '../core/policy/settings.js';
import { memberSettings } from '../core/policy/shares.js';
import { hash } from '../core/rules/fingerprint.js';
import { addInstall, CONSTRUCT_ID, INSTALL_DESCRIPTION } from './install.js';
import { addHub } from './organization/hub.js';
import { addRollout, HUB_ACCOUNT_PARAMETER, ROLLOUT_NAME } from './organization/rollout.js';
import { checkOrganization, type OrganizationSettings } from './organization/settings.js';
import { PROPS, SettingsError } from './parse-settings.js';
import { plainTemplate, type Template } from './plain-template.js';
import { addCodeBucket } from './resources/code-bucket.js';
import { type Zips, zippedCode } from './zipped-code.js';

/** Stacks as plain data. They need no bootstrap and no assets, only `codeBucketFiles` in the code bucket. */
export interface Rendered<Name extends string = string> {
  templates: Record<Name, Template>;
  /** By their key in the code bucket: `NAME-HASH.zip`. */
  zips: Zips;
}

/** `member-` and the unit's id. */
type MemberName = `member-${string}`;

/** Takes checked settings. Deploy `code`, upload the zips, and deploy `install` under the name `INSTALL_NAME`. */
export function renderInstall(settings: Settings): Rendered<'code' | 'install'> {
  if (settings.organization) {
    throw new SettingsError(PROPS, [
      'organization needs several stacks. Use renderOrganization, or leave organization out.',
    ]);
  }
  const zips: Zips = {};
  const install = plainTemplate(INSTALL_NAME, (stack) =>
    addInstall(installScope(stack), settings, { code: zippedCode(zips, stack.account) }),
  );
  return { templates: { code: renderCodeBucket(undefined), install }, zips };
}

/** Takes checked settings. Deploy `code` and upload in each region, then deploy `hub` and `rollout` in the first. */
export function renderOrganization(
  given: Settings,
  source?: string,
): Rendered<'code' | 'hub' | 'rollout' | MemberName> {
  const settings = checkOrganization(given, { source });
  const members = renderMembers(settings);
  const { zips } = members;
  const code = renderCodeBucket(settings.organization.id);
  const hub = plainTemplate(HUB_NAME, (stack) => addHub(stack, settings, zippedCode(zips, stack.account)));
  const rollout = plainTemplate(ROLLOUT_NAME, (stack) =>
    addRollout(stack, settings.organization, (unit) => memberKey(members, unit)),
  );
  return { templates: { code, hub, rollout, ...members.templates }, zips };
}

export function renderMembers(settings: OrganizationSettings): Rendered<MemberName> {
  const { organization } = settings;
  const rendered: Rendered<MemberName> = { templates: {}, zips: {} };
  // Most units have the same settings.
  const bySettings: Record<string, Template> = {};
  for (const unit of organization.units) {
    const own = memberSettings(settings, unit);
    rendered.templates[`member-${unit.id}`] = bySettings[JSON.stringify(own)] ??= plainTemplate(
      INSTALL_NAME,
      (stack) => {
        const { valueAsString: hubAccount } = new CfnParameter(stack, HUB_ACCOUNT_PARAMETER, {
          description: 'The account of the hub and the code buckets.',
          allowedPattern: ACCOUNT_ID.source,
        });
        const code = zippedCode(rendered.zips, hubAccount);
        addInstall(installScope(stack), own, { code, membership: { organization, hubAccount } });
      },
    );
  }
  return rendered;
}

/** The key of a unit's template in the code bucket. A StackSet is updated only when its template's URL changes. */
export function memberKey({ templates }: Rendered<MemberName>, { id }: Unit): string {
  const name = `member-${id}` as const;
  return templateFile(name, templates[name])[0];
}

/** All that a code bucket must hold, by key: the zips and the members' templates. */
export function codeBucketFiles({ templates, zips }: Rendered): Record<string, Uint8Array> {
  const members = Object.entries(templates).filter(([name]) => name.startsWith('member-'));
  return { ...zips, ...Object.fromEntries(members.map(([name, template]) => templateFile(name, template))) };
}

/** Not indented: with many existing buckets it would outgrow the 1 MB that a template may have. */
function templateFile(name: string, template: Template | undefined): [key: string, contents: Uint8Array] {
  const text = JSON.stringify(template);
  return [`${name}-${hash(text)}.json`, Buffer.from(text)];
}

function renderCodeBucket(organizationId: string | undefined): Template {
  return plainTemplate('Code', (stack) => addCodeBucket(stack, organizationId));
}

/** Gives the same logical ids as a deploy from a clone. */
function installScope(stack: Stack): Construct {
  stack.templateOptions.description = INSTALL_DESCRIPTION;
  return new Construct(stack, CONSTRUCT_ID);
}
