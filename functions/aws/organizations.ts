import {
  DescribeOrganizationCommand,
  OrganizationsClient,
  paginateListAccountsForParent,
  paginateListOrganizationalUnitsForParent,
} from '@aws-sdk/client-organizations';
import type { Organization } from '../../core/policy/organization.js';
import { patient } from './client-options.js';

/** The accounts that StackSets deploy to: they pass over the management account, and those that are not active. */
export function awsAccounts(region: string, { id, units }: Organization): () => Promise<string[]> {
  const client = new OrganizationsClient(patient(region));

  const accountsIn = async (ParentId: string): Promise<string[]> => {
    const ids: string[] = [];
    for await (const { Accounts = [] } of paginateListAccountsForParent({ client }, { ParentId }))
      ids.push(...Accounts.flatMap(({ Id, State, Status }) => (Id && (State ?? Status) === 'ACTIVE' ? Id : [])));
    return ids;
  };
  const unitsIn = async (ParentId: string): Promise<string[]> => {
    const ids: string[] = [];
    for await (const page of paginateListOrganizationalUnitsForParent({ client }, { ParentId }))
      ids.push(...(page.OrganizationalUnits ?? []).flatMap(({ Id }) => Id ?? []));
    return ids;
  };

  return async () => {
    const { Organization: own } = await client.send(new DescribeOrganizationCommand());
    if (own?.Id !== id) throw new Error(`organization.id is ${id}, but the hub's account is in ${own?.Id}.`);
    const parents = new Set(units.map((unit) => unit.id));
    const accounts: string[] = [];
    // One unit at a time, since Organizations allows only a few requests a second.
    for (const parent of parents) {
      const [found, below] = await Promise.all([accountsIn(parent), unitsIn(parent)]);
      accounts.push(...found);
      for (const unit of below) parents.add(unit);
    }
    return accounts.filter((account) => account !== own.MasterAccountId);
  };
}
