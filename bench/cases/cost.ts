import { billOf, billOfBucket, billOfStack, countOf, total } from '../bill.js';
import { atMost, type Figure, noted } from '../figure.js';
import { playMonth } from '../month.js';
import { PRICES } from '../prices.js';
import { withAccount } from '../process/account.js';
import { FULL_GROUP, install, seedGroups } from '../region.js';

const GROUPS = 500;
const CHANGES = 3000;

export function cost(): Promise<Figure[]> {
  return withAccount(async (account) => {
    const groups = seedGroups(account, GROUPS, FULL_GROUP);
    await install(account);
    const bills = [billOfBucket(account)];
    await playMonth(account, groups, CHANGES, (times) => bills.push(billOf(account, times)));
    const { dollars, detail } = total([...bills, billOfStack(account)]);
    const dashboards = countOf(account, 'CloudWatch::Dashboard') * PRICES.dashboard;
    return [
      atMost('A month with 500 groups and 3,000 changes', dollars, 2, { unit: 'USD', detail }),
      noted('The dashboard, in an account that already has three', `${dashboards} USD more`),
    ];
  });
}
