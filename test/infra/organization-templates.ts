import { Template } from 'aws-cdk-lib/assertions';
import { OrganizationGuardrail } from '../../infra/index.js';
import { parseSettings } from '../../infra/parse-settings.js';
import { renderOrganization } from '../../infra/render.js';
import { EVERYTHING, newApp } from './synthesize.js';

export const PROD = 'ou-ab12-prod0001';
export const TEST = 'ou-ab12-test0001';
export const HUB_ACCOUNT = '123456789012';

export const ORGANIZATION = {
  id: 'o-a1b2c3d4e5',
  regions: ['us-east-1', 'eu-west-1'],
  units: [{ id: PROD, mode: 'alert' }, { id: TEST }],
  excludeAccounts: ['999999999999'],
  operators: [`arn:aws:iam::${HUB_ACCOUNT}:role/on-call-*`],
};

const SETTINGS = { ...EVERYTHING, organization: ORGANIZATION };

export const rendered = renderOrganization(parseSettings(SETTINGS));

export const renderedTemplate = (name) => Template.fromJSON(rendered.templates[name]);

export function organizationApp(settings = SETTINGS, app = newApp()) {
  new OrganizationGuardrail(app, 'Organization', settings);
  return app;
}

/** A member's template where that many single installs have moved in, with names as long as a bucket's can be. */
export function memberReusing(count) {
  const existingBuckets = Array.from({ length: count }, (_, index) => ({
    account: String(111111111000 + index),
    region: 'eu-west-1',
    bucket: String(index).padStart(63, 'b'),
  }));
  const organization = { ...ORGANIZATION, units: [{ id: TEST }], existingBuckets };
  const template = renderOrganization(parseSettings({ ...SETTINGS, organization })).templates[`member-${TEST}`];
  return { template, existingBuckets };
}
