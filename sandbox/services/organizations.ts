import type { AccountState } from '@aws-sdk/client-organizations';
import { AwsError } from '../aws-error.js';
import type { Need } from '../iam.js';
import { type Call, denied, type Service } from './service.js';

interface Charter {
  id: string;
  root: string;
  managementAccount: string;
  delegatedAdmins: string[];
}

interface ListRequest {
  ParentId: string;
  MaxResults?: number;
  NextToken?: string;
}

const LARGEST_PAGE = 20;

/** AWS Organizations, with at most one organization in it. */
export class Organizations implements Service {
  charter: Charter | undefined;
  /** Each unit's parent. */
  readonly units = new Map<string, string>();
  readonly accounts = new Map<string, { parent: string; state: AccountState }>();
  pageSize = LARGEST_PAGE;

  readonly actions = {
    DescribeOrganization: (_input: object, call: Call): object => {
      const { id: Id, managementAccount: MasterAccountId } = this.#charterOf(call);
      return { Organization: { Id, Arn: this.#arn('organization'), FeatureSet: 'ALL', MasterAccountId } };
    },

    ListAccountsForParent: (input: ListRequest, call: Call): object => {
      const children = [...this.accounts].filter(([, { parent }]) => parent === input.ParentId);
      const { items, NextToken } = this.#page(children, input, call);
      // AWS has retired `Status` for `State`.
      const Accounts = items.map(([Id, { state }]) => ({ Id, Arn: this.#arn('account', Id), Name: Id, State: state }));
      return { Accounts, NextToken };
    },

    ListOrganizationalUnitsForParent: (input: ListRequest, call: Call): object => {
      const children = [...this.units].filter(([, parent]) => parent === input.ParentId);
      const { items, NextToken } = this.#page(children, input, call);
      return { OrganizationalUnits: items.map(([Id]) => ({ Id, Arn: this.#arn('ou', Id), Name: Id })), NextToken };
    },
  };

  needs({ action, input: { ParentId } }: Call): Need[] {
    const parent = String(ParentId);
    const resource = ParentId ? this.#arn(parent.startsWith('r-') ? 'root' : 'ou', parent) : '*';
    return [{ action: `organizations:${action}`, resource }];
  }

  /** The id of the organization that an account is in. */
  idOf(account: string): string | undefined {
    return this.accounts.has(account) ? this.charter?.id : undefined;
  }

  /** The units above an account, from its own up to the root. */
  ancestors(account: string): string[] {
    const found: string[] = [];
    for (let unit = this.accounts.get(account)?.parent; unit; unit = this.units.get(unit)) found.push(unit);
    return found;
  }

  #arn(kind: string, ...id: string[]): string {
    return `arn:aws:organizations::${this.charter?.managementAccount}:${[kind, this.charter?.id, ...id].join('/')}`;
  }

  #charterOf({ identity: { account = '' } }: Call): Charter {
    if (this.charter && this.accounts.has(account)) return this.charter;
    throw new AwsError('AWSOrganizationsNotInUseException', 'Your account is not a member of an organization.');
  }

  #page<Item>(all: Item[], input: ListRequest, call: Call): { items: Item[]; NextToken?: string } {
    const { ParentId, MaxResults = LARGEST_PAGE, NextToken = '0' } = input;
    const { root, managementAccount, delegatedAdmins } = this.#charterOf(call);
    if (![managementAccount, ...delegatedAdmins].includes(call.identity.account ?? '')) {
      throw denied('organizations', "You don't have permissions to access this resource.");
    }
    if (MaxResults < 1 || MaxResults > LARGEST_PAGE || !/^\d+$/.test(NextToken)) {
      throw new AwsError('InvalidInputException', `Give a MaxResults of 1 to ${LARGEST_PAGE}, and a page's NextToken.`);
    }
    if (ParentId !== root && !this.units.has(ParentId)) {
      throw new AwsError('ParentNotFoundException', `There is no root or unit ${ParentId}.`);
    }
    const end = Number(NextToken) + Math.min(MaxResults, this.pageSize);
    return { items: all.slice(Number(NextToken), end), NextToken: end < all.length ? String(end) : undefined };
  }
}
