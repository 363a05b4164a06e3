/** As an install makes them. The ids that the hub makes have other prefixes. */
export const INCIDENT_ID = /^inc-[0-9a-f]{16}$/;
