import { type SettingsInput, settingsSchema, withDefaults } from '../../functions/policy/settings.js';

export const settingsOf = (given: SettingsInput = {}) => withDefaults(settingsSchema.parse(given));
export const checksOf = (checks: SettingsInput['checks'] = {}) => settingsOf({ checks }).checks;
