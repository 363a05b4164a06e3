import { existsSync } from 'node:fs';
import { plainText } from '../core/alerts/plain-text.js';
import type { Settings } from '../core/policy/settings.js';
import { parseSettings, readSettingsFile, SettingsError } from '../infra/settings-file.js';
import { EXIT, Failure } from './failure.js';

const DEFAULT_POLICY = 'guardrail.yaml';

/** From `--policy`, or else from this folder's `guardrail.yaml` if it has one. Throws `SettingsError`. */
export function settingsFrom(policy: string | undefined): { settings: Settings; file?: string } {
  const file = policy ?? (existsSync(DEFAULT_POLICY) ? DEFAULT_POLICY : undefined);
  return { settings: file === undefined ? parseSettings({}) : readSettingsFile(file), file };
}

/** Runs `use`, and ends the command if it throws `SettingsError`. */
export function refusingBadSettings<Value>(use: () => Value): Value {
  try {
    return use();
  } catch (error) {
    throw error instanceof SettingsError
      ? new Failure(EXIT.badInput, error.message.split('\n').map(plainText).join('\n'))
      : error;
  }
}
