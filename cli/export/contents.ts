import { HUB_NAME, INSTALL_NAME } from '../../core/hub-names.js';
import type { Settings } from '../../core/policy/settings.js';
import { ROLLOUT_NAME } from '../../infra/organization/rollout.js';
import { codeBucketFiles, type Rendered, renderInstall, renderOrganization } from '../../infra/render.js';
import { CODE_BUCKET_TEMPLATE, CODE_FOLDER, type Files, type Layout } from './layout.js';

/** The names of the stacks, by those of their templates. */
const INSTALL_STACKS = { install: INSTALL_NAME };
const ORGANIZATION_STACKS = { hub: HUB_NAME, rollout: ROLLOUT_NAME };

/** Throws `SettingsError`, which names `settingsFile`. */
export function exportOf(settings: Settings, settingsFile: string | undefined): { layout: Layout; files: Files } {
  const { organization } = settings;
  const rendered: Rendered = organization ? renderOrganization(settings, settingsFile) : renderInstall(settings);
  const indented = (id: string): Buffer => Buffer.from(`${JSON.stringify(rendered.templates[id], null, 2)}\n`);

  const files: Files = { [CODE_BUCKET_TEMPLATE]: indented('code') };
  const layout: Layout = { regions: organization?.regions ?? [], stacks: [] };
  for (const [id, name] of Object.entries(organization ? ORGANIZATION_STACKS : INSTALL_STACKS)) {
    const template = `${id}.template.json`;
    files[template] = indented(id);
    layout.stacks.push({ name, template });
  }
  for (const [key, contents] of Object.entries(codeBucketFiles(rendered))) files[`${CODE_FOLDER}/${key}`] = contents;
  return { layout, files };
}
