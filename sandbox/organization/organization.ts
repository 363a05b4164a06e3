import { EVENT_SOURCE } from '../../core/hub-names.js';
import type { SettingsInput } from '../../core/policy/settings.js';
import { Account, type AccountOptions } from '../account.js';
import type { Clock } from '../clock.js';
import type { Match, Request } from '../gateway.js';
import { takeHost } from '../host.js';
import { ACCOUNT, type Place, REGION } from '../identity.js';
import { Partition } from '../partition.js';
import { deployStack } from '../stack/deploy.js';
import { MANAGEMENT_ACCOUNT, ORGANIZATION, PAYMENTS, PROD_UNIT, ROOT, TEST_UNIT } from './landscape.js';
import { render } from './render.js';
import { type StackSetProperties, StackSets } from './stack-sets.js';
import { Uploads } from './uploads.js';

/** What is left out of `organization` is as in `ORGANIZATION`. */
type OrganizationSettings = Omit<SettingsInput, 'organization'> & {
  organization?: Partial<SettingsInput['organization']>;
};

export interface OrganizationOptions extends Omit<AccountOptions, 'settings' | 'trail'> {
  settings?: OrganizationSettings;
  /** Each account's unit. By default there is one, in `PROD_UNIT`. The hub's account is in the root unless it is here. */
  accounts?: Record<string, string>;
  /** The parent of each unit that is not directly under the root. */
  units?: Record<string, string>;
}

/** An AWS organization with the guardrail rolled out from the default account, as tests and the demo see it. */
export class Organization {
  readonly clock: Clock;
  readonly hub: Account;
  readonly stackSets: StackSets;
  readonly #accounts: Account[] = [];
  readonly #uploads = new Uploads(this.#accounts);
  #settings: OrganizationSettings;

  constructor(
    readonly partition: Partition,
    { settings = {}, accounts = { [PAYMENTS]: PROD_UNIT }, units = {} }: OrganizationOptions,
  ) {
    const {
      id = ORGANIZATION.id,
      regions: [region = REGION] = [],
      delegatedAdmin = true,
    } = settings.organization ?? {};
    const { organizations } = partition;
    const managementAccount = delegatedAdmin ? MANAGEMENT_ACCOUNT : ACCOUNT;
    organizations.charter = { id, root: ROOT, managementAccount, delegatedAdmins: delegatedAdmin ? [ACCOUNT] : [] };
    for (const [unit, parent] of Object.entries({ [PROD_UNIT]: ROOT, [TEST_UNIT]: ROOT, ...units })) {
      organizations.units.set(unit, parent);
    }
    partition.open = (place) => this.#at(place);
    this.clock = partition.clock;
    this.hub = this.#at({ account: ACCOUNT, region });
    this.stackSets = new StackSets(organizations, this.#uploads, (place) => this.#at(place));
    this.#settings = settings;
    for (const [account, unit] of Object.entries({ [managementAccount]: ROOT, [ACCOUNT]: ROOT, ...accounts })) {
      this.addAccount(account, unit);
    }
  }

  /** Creates or updates every stack, by default with the latest settings. They sweep when time next passes. */
  async deploy(settings = this.#settings): Promise<void> {
    this.#settings = settings;
    const rendered = await render({ ...settings, organization: { ...ORGANIZATION, ...settings.organization } });
    this.#uploads.files = rendered.files;
    for (const { name, region, template } of rendered.stacks) {
      const account = this.account(ACCOUNT, region);
      const deployed = deployStack({ name, template, codeOf: this.#uploads.codeFor(account) }, account);
      if (deployed.outputs.HubBucketName) account.deployed = deployed;
      const sets = deployed.template.ofType<StackSetProperties>('AWS::CloudFormation::StackSet');
      if (sets.length > 0) this.stackSets.apply(sets, ACCOUNT);
    }
  }

  /** One region of any account, in the organization or not, by default the hub's region. Each has a trail. */
  account(id: string, region = this.hub.place.region): Account {
    return this.#at({ account: id, region });
  }

  /** The accounts and regions that have an install now. */
  get members(): Account[] {
    return this.#accounts.filter(({ cloudformation: { stacks } }) =>
      [...stacks.keys()].some((name) => name.startsWith('StackSet-')),
    );
  }

  /** Puts an account into a unit. If a StackSet covers the unit, the account sweeps when time next passes. */
  addAccount(id: string, unit = PROD_UNIT): void {
    const { units, accounts } = this.partition.organizations;
    if (unit !== ROOT && !units.has(unit)) units.set(unit, ROOT);
    accounts.set(id, { parent: unit, state: 'ACTIVE' });
    this.stackSets.follow(id);
  }

  moveAccount(id: string, unit: string): void {
    this.#membership(id);
    this.addAccount(id, unit);
  }

  removeAccount(id: string): void {
    this.#membership(id);
    this.partition.organizations.accounts.delete(id);
    this.stackSets.follow(id);
  }

  /** The account stays in its unit, and its rules and schedules stop. */
  suspendAccount(id: string): void {
    this.#membership(id).state = 'SUSPENDED';
    for (const { teardowns } of this.#accounts.filter(({ place }) => place.account === id)) {
      for (const { unwire } of teardowns.values()) unwire();
    }
  }

  /** Calls PutEvents on the hub's bus as the role of a member's `forward` function. A text is sent as it is. */
  putEvent(member: Account, DetailType: string, detail: object | string, Source = EVENT_SOURCE): Promise<object> {
    const forward = [...member.lambda.functions.values()].find(({ identity }) => identity.who === 'forward');
    if (!forward) throw new Error(`${member.place.account} has no install in ${member.place.region}.`);
    const Detail = typeof detail === 'string' ? detail : JSON.stringify(detail);
    const input = { Entries: [{ EventBusName: this.hub.outputs.EventBusArn, Source, DetailType, Detail }] };
    const call = { service: 'events', action: 'PutEvents', input, identity: forward.identity, userAgent: '' } as const;
    return member.gateway.call(call, undefined, this.account(member.place.account).gateway);
  }

  /** Of every account, oldest first. `identity.account` says whose each is. */
  requests(match?: Match): Request[] {
    return this.#accounts.flatMap((account) => account.requests(match)).sort((a, b) => a.at - b.at);
  }

  forget(): void {
    for (const account of this.#accounts) account.forget();
  }

  advance(seconds: number): Promise<void> {
    return this.partition.advance(seconds);
  }

  settle(mostSeconds?: number): Promise<void> {
    return this.partition.settle(mostSeconds);
  }

  stop(): Promise<void> {
    return this.partition.stop();
  }

  #membership(id: string): { state: string } {
    const membership = this.partition.organizations.accounts.get(id);
    if (!membership) throw new Error(`${id} is not in the organization.`);
    return membership;
  }

  #at(wanted: Place): Account {
    const found = this.#accounts.find(
      ({ place }) => place.account === wanted.account && place.region === wanted.region,
    );
    if (found) return found;
    const account = new Account(this.partition, wanted);
    account.cloudtrail.trails.push({ name: 'management-events', logging: true });
    this.#accounts.push(account);
    return account;
  }
}

/** An organization whose members have swept once and told the hub so, with nothing in any account's lists. */
export async function startOrganization(options: OrganizationOptions = {}): Promise<Organization> {
  const organization = new Organization(new Partition(await takeHost(), options.startAt ?? Date.now()), options);
  if (options.deploy !== false) {
    await organization.deploy();
    if (options.subscriber !== false) organization.hub.subscriptions.push({ deliver: () => {} });
    await organization.advance(0);
    for (const { lambda } of [organization.hub, ...organization.members]) {
      const { who, result } = lambda.invocations.find((one) => one.result?.error) ?? {};
      if (result?.error)
        throw new Error(
          `The first run of ${who} failed: ${result.error.trace?.join('\n') ?? result.error.errorMessage}`,
        );
    }
    organization.forget();
  }
  if (options.realTime) organization.clock.run();
  return organization;
}
