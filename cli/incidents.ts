import { INCIDENT_ID } from '../core/incident-id.js';

/** The incident that an argument names. It wins over a group of the same name, which still has its id. */
export function incidentIdOf(typed: string): string | undefined {
  const id = typed.trim().toLowerCase();
  return INCIDENT_ID.test(id) ? id : undefined;
}
