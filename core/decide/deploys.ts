import type { Alert } from '../alerts/alert.js';
import type { Deployed } from '../model/sweep-state.js';
import type { Settings } from '../policy/settings.js';
import { hash } from '../rules/fingerprint.js';
import { DAY } from '../time.js';
import { blankAlert } from './blank-alert.js';
import type { Context } from './context.js';

const LONGEST_VALUE = 250;
const TOO_LONG = '#';

/** Equal for two installs exactly when their settings are. */
export function settingsVersion(settings: Settings): string {
  return hash(JSON.stringify(valuesOf(settings))).slice(0, 8);
}

/** What is deployed now. If that is not what the last sweep found, the announcement of the change waits in it. */
export function noteDeploy(before: Deployed | undefined, version: string, context: Context): Deployed {
  const { settings, now } = context;
  const current = { version, settingsVersion: settingsVersion(settings), values: valuesOf(settings) };
  if (!before) return { ...current, firstAt: now, outbox: [] };
  if (before.version === version && before.settingsVersion === current.settingsVersion) return before;
  const names = [...new Set([...Object.keys(before.values), ...Object.keys(current.values)])].sort();
  const changes = names.flatMap((name) => changeOf(name, before.values[name], current.values[name]));
  const what = before.version === version ? 'the settings' : `the release from ${before.version} to ${version}`;
  const announcement: Alert = {
    ...blankAlert(context, 'operator', 'deploy'),
    operator: { action: 'deploy' },
    notes: [`A deploy changed ${what}. The settings' version is ${current.settingsVersion}.`, ...changes],
  };
  // A longer `historyDays` does not bring back the days that have expired.
  const firstAt = Math.max(before.firstAt, now - Number(before.values.historyDays ?? settings.historyDays) * DAY);
  return { ...current, firstAt, outbox: [...before.outbox, announcement] };
}

/** Each setting as JSON, or its hash where that is too long to show. */
function valuesOf({ checks, undoesWipes: _derived, home: _where, ...others }: Settings): Record<string, string> {
  const named = [...Object.entries(others), ...Object.entries(checks).map(([id, value]) => [`checks.${id}`, value])];
  const texts = named.flatMap(([name, value]) => (value === undefined ? [] : [[`${name}`, JSON.stringify(value)]]));
  return Object.fromEntries(
    texts.sort().map(([name, text = '']) => [name, text.length > LONGEST_VALUE ? TOO_LONG + hash(text) : text]),
  );
}

function changeOf(name: string, was = 'not set', is = 'not set'): string[] {
  if (was === is) return [];
  if (is.startsWith(TOO_LONG)) return [`${name} has changed.`];
  return [was.startsWith(TOO_LONG) ? `${name} is now ${is}.` : `${name} was ${was}, and is now ${is}.`];
}
