import { existsSync } from 'node:fs';
import type { Settings } from '../core/policy/settings.js';
import { parseSettings, readSettingsFile } from '../infra/settings-file.js';

const DEFAULT_POLICY = 'guardrail.yaml';

/** From `--policy`, or else from this folder's `guardrail.yaml` if it has one. Throws `SettingsError`. */
export function settingsFrom(policy: string | undefined): { settings: Settings; file?: string } {
  const file = policy ?? (existsSync(DEFAULT_POLICY) ? DEFAULT_POLICY : undefined);
  return { settings: file === undefined ? parseSettings({}) : readSettingsFile(file), file };
}
