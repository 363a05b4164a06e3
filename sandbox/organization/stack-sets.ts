import { createHash } from 'node:crypto';
import type { Account } from '../account.js';
import { AwsError } from '../aws-error.js';
import type { Place } from '../identity.js';
import type { Organizations } from '../services/organizations.js';
import { deployStack, destroy } from '../stack/deploy.js';
import type { Resource } from '../stack/template.js';
import type { Uploads } from './uploads.js';

export interface StackSetProperties {
  StackSetName: string;
  PermissionModel: string;
  CallAs?: string;
  AutoDeployment?: { Enabled?: boolean; RetainStacksOnAccountRemoval?: boolean };
  TemplateURL: string;
  Parameters?: { ParameterKey: string; ParameterValue: string }[];
  StackInstancesGroup?: {
    Regions: string[];
    DeploymentTargets: { OrganizationalUnitIds: string[]; Accounts?: string[]; AccountFilterType?: string };
  }[];
}

interface Instance {
  set: StackSetProperties;
  place: Place;
}

/** The UUID is the same in every run, so that a member's functions find their warm threads. */
function stackNameOf({ set, place }: Instance): string {
  const hex = createHash('md5').update(`${set.StackSetName} ${place.account} ${place.region}`).digest('hex');
  return `StackSet-${set.StackSetName}-${hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')}`;
}

/** CloudFormation's service-managed StackSets. */
export class StackSets {
  /** Why an instance could not be created, by its stack's name. */
  readonly failures = new Map<string, string>();
  #sets: StackSetProperties[] = [];
  readonly #instances = new Map<string, Instance>();

  constructor(
    private readonly organizations: Organizations,
    private readonly uploads: Uploads,
    private readonly accountAt: (place: Place) => Account,
  ) {}

  /** Creates, updates and deletes instances until they are those of `resources`, which `admin` has deployed. */
  apply(resources: Resource<StackSetProperties>[], admin: string): void {
    this.#sets = resources.map(({ properties }) => properties);
    for (const set of this.#sets) this.#checkCaller(set, admin);
    const wanted = this.#wanted();
    for (const name of this.#instances.keys()) if (!wanted.has(name)) this.#delete(name);
    for (const instance of wanted.values()) this.#deploy(instance);
  }

  /** Automatic deployment, for an account that has joined, moved or left. */
  follow(account: string): void {
    const wanted = this.#wanted();
    const isAffected = ({ set, place }: Instance): boolean =>
      place.account === account && set.AutoDeployment?.Enabled === true;
    for (const [name, instance] of this.#instances) {
      if (wanted.has(name) || !isAffected(instance)) continue;
      if (instance.set.AutoDeployment?.RetainStacksOnAccountRemoval) this.#instances.delete(name);
      else this.#delete(name);
    }
    for (const [name, instance] of wanted)
      if (!this.#instances.has(name) && isAffected(instance)) this.#deploy(instance);
  }

  #checkCaller({ StackSetName, PermissionModel, CallAs }: StackSetProperties, admin: string): void {
    const { managementAccount, delegatedAdmins = [] } = this.organizations.charter ?? {};
    const entitled = CallAs === 'DELEGATED_ADMIN' ? delegatedAdmins : [managementAccount];
    if (PermissionModel !== 'SERVICE_MANAGED') throw new Error('The local account has only service-managed StackSets.');
    if (!entitled.includes(admin)) throw new Error(`${admin} may not create ${StackSetName} as ${CallAs ?? 'SELF'}.`);
  }

  #wanted(): Map<string, Instance> {
    const { accounts, charter } = this.organizations;
    const active = [...accounts].filter(([id, { state }]) => state === 'ACTIVE' && id !== charter?.managementAccount);
    const instances = this.#sets.flatMap((set) =>
      (set.StackInstancesGroup ?? []).flatMap(({ Regions, DeploymentTargets }) => {
        const { OrganizationalUnitIds: units, Accounts = [], AccountFilterType = 'NONE' } = DeploymentTargets;
        if (!/^(NONE|DIFFERENCE)$/.test(AccountFilterType)) {
          throw new Error(`The local account does not know the account filter ${AccountFilterType}.`);
        }
        return active
          .filter(([account]) => this.organizations.ancestors(account).some((unit) => units.includes(unit)))
          .filter(([account]) => AccountFilterType === 'NONE' || !Accounts.includes(account))
          .flatMap(([account]) => Regions.map((region) => ({ set, place: { account, region } })));
      }),
    );
    return new Map(instances.map((instance) => [stackNameOf(instance), instance]));
  }

  #deploy(instance: Instance): void {
    const { TemplateURL, Parameters = [] } = instance.set;
    const [name, account] = [stackNameOf(instance), this.accountAt(instance.place)];
    const parameters = Object.fromEntries(Parameters.map((one) => [one.ParameterKey, one.ParameterValue]));
    const template = this.uploads.template(TemplateURL);
    try {
      const deployed = deployStack({ name, template, parameters, codeOf: this.uploads.codeFor(account) }, account);
      if (!account.deployed?.outputs.HubBucketName) account.deployed = deployed;
      this.#instances.set(name, instance);
      this.failures.delete(name);
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      this.failures.set(name, error.message);
    }
  }

  #delete(name: string): void {
    const instance = this.#instances.get(name);
    if (instance) destroy(this.accountAt(instance.place), name);
    this.#instances.delete(name);
  }
}
