import type { GivenSettings } from '../core/policy/settings.js';

/** `mode: alert`, or `mode: alert in ou-ab12-prod0001, mode: restore in ou-ab12-test0001` */
export function modesText({ mode, organization }: Pick<GivenSettings, 'mode' | 'organization'>): string {
  return organization?.units.map((unit) => `mode: ${unit.mode ?? mode} in ${unit.id}`).join(', ') ?? `mode: ${mode}`;
}
