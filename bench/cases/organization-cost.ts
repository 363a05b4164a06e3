import { PAYMENTS } from '../../sandbox/organization/landscape.js';
import { billOf, billOfBucket, billOfStack, SWEEPS, total } from '../bill.js';
import { atMost, type Figure, noted } from '../figure.js';
import { growFleet, watch } from '../fleet.js';
import { playMonth } from '../month.js';
import { withOrganization } from '../process/account.js';
import { FULL_GROUP, install, seedGroups } from '../region.js';

const GROUPS = 100;
const CHANGES = 300;
const INSTALLS = 120;

export function organizationCost(): Promise<Figure[]> {
  return withOrganization(async (organization) => {
    const [hub, member] = [organization.hub, organization.account(PAYMENTS)];
    const groups = seedGroups(member, GROUPS, FULL_GROUP);
    await install(organization);
    await growFleet(organization, INSTALLS);
    hub.coolDown();
    await watch(organization);
    const [ofHub, ofMember] = [[billOfBucket(hub), billOf(hub, SWEEPS)], [billOfBucket(member)]];
    await playMonth(member, groups, CHANGES, (times) => {
      // Its template names no metric, so one in a log line would cost what no bill here shows.
      if (member.logs().some((line) => line.includes('CloudWatchMetrics')))
        throw new Error('The member sent a metric.');
      ofMember.push(billOf(member, times));
      ofHub.push(billOf(hub, times * INSTALLS));
    });
    const one = total([...ofMember, billOfStack(member)]);
    const central = total([...ofHub, billOfStack(hub)]);
    return [
      atMost("A member's month with 100 groups and 300 changes", one.dollars, 1.25, {
        unit: 'USD',
        detail: one.detail,
      }),
      noted("The hub's month with 120 such installs", `${central.dollars.toFixed(2)} USD (${central.detail})`),
    ];
  });
}
