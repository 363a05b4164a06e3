import { HUB_NAME } from '../../core/hub-names.js';
import type { SettingsInput } from '../../core/policy/settings.js';
import { codeStackName } from '../../infra/code-names.js';
import { parseSettings } from '../../infra/parse-settings.js';
import type { Template } from '../stack/template.js';

interface Rollout {
  /** In the order in which they are deployed. */
  stacks: { name: string; region: string; template: Template }[];
  /** What each code bucket holds, by key. */
  files: Record<string, Uint8Array>;
}

const rollouts = new Map<string, Promise<Rollout>>();

async function renderAfresh(given: SettingsInput): Promise<Rollout> {
  const [{ codeBucketFiles, renderOrganization }, { ROLLOUT_NAME }] = await Promise.all([
    import('../../infra/render.js'),
    import('../../infra/organization/rollout.js'),
  ]);
  const settings = parseSettings(given);
  const rendered = renderOrganization(settings);
  const { code, hub, rollout } = rendered.templates as unknown as Record<'code' | 'hub' | 'rollout', Template>;
  const regions = settings.organization?.regions ?? [];
  const [hubRegion = ''] = regions;
  const stacks = [
    ...regions.map((region) => ({ name: codeStackName(region), region, template: code })),
    { name: HUB_NAME, region: hubRegion, template: hub },
    { name: ROLLOUT_NAME, region: hubRegion, template: rollout },
  ];
  return { stacks, files: codeBucketFiles(rendered) };
}

/** The organization's real templates and zip files. Each set of settings is rendered once in a process. */
export function render(settings: SettingsInput): Promise<Rollout> {
  const key = JSON.stringify(settings);
  const rollout = rollouts.get(key) ?? renderAfresh(settings);
  rollouts.set(key, rollout);
  return rollout;
}
