// The names by which the hub, its members and the command line find one another. A member's stack has a random name.

/** What a member's functions, alarms and operator role are named after. */
export const INSTALL_NAME = 'SgGuardrail';
export const HUB_NAME = 'SgGuardrailHub';
export const HUB_BUS = 'sg-guardrail';

/** Of the events that members put on the hub's bus. */
export const EVENT_SOURCE = 'sg-guardrail';

export const MEMBER_CONTROL_FUNCTION = `${INSTALL_NAME}-control`;
export const FORWARD_FUNCTION = `${INSTALL_NAME}-forward`;
export const OVERVIEW_FUNCTION = `${HUB_NAME}-overview`;

/** IAM's names are the same in every region, so each region's install has a role of its own. */
export function operatorRoleName(region: string): string {
  return `${INSTALL_NAME}-operator-${region}`;
}
