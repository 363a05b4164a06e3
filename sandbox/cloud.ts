import type { Clock } from './clock.js';
import { Gateway } from './gateway.js';
import { HOME } from './identity.js';
import { Lambda } from './lambda/lambda.js';
import type { Partition } from './partition.js';
import { ResourcePolicies } from './resource-policies.js';
import { CloudFormation } from './services/cloudformation.js';
import { CloudTrail } from './services/cloudtrail.js';
import { Ec2 } from './services/ec2.js';
import { EventBridge } from './services/event-bridge.js';
import type { Organizations } from './services/organizations.js';
import { S3 } from './services/s3.js';
import { SecretsManager } from './services/secrets-manager.js';
import { SecurityHub } from './services/security-hub.js';
import { Sns } from './services/sns.js';
import { Sqs } from './services/sqs.js';
import type { Sts } from './services/sts.js';
import { Vendors } from './vendors/vendors.js';

const IDS_PER_PLACE = 1e9;

/** One region of an empty AWS account: the services, joined to one another and to their partition. */
export class Cloud {
  readonly endpoint: string;
  readonly clock: Clock;
  readonly events: EventBridge;
  readonly cloudtrail: CloudTrail;
  readonly ec2: Ec2;
  readonly sns: Sns;
  readonly lambda: Lambda;
  readonly s3: S3;
  readonly sqs: Sqs;
  readonly cloudformation: CloudFormation;
  readonly secretsmanager: SecretsManager;
  readonly securityhub: SecurityHub;
  readonly vendors: Vendors;
  readonly sts: Sts;
  readonly organizations: Organizations;
  readonly policies: ResourcePolicies;
  readonly gateway: Gateway;
  /** How to take each stack down, by its name: `unwire` for an update, and then `remove` too for a deletion. */
  readonly teardowns = new Map<string, { unwire(): void; remove(): void }>();
  /** How often a stack has been destroyed. */
  uninstalls = 0;

  constructor(
    readonly partition: Partition,
    readonly place = HOME,
  ) {
    const { host, clock, sts, organizations } = partition;
    this.endpoint = host.endpoint;
    this.clock = clock;
    this.sts = sts;
    this.organizations = organizations;
    this.policies = new ResourcePolicies(place, (account) => organizations.idOf(account));
    this.events = new EventBridge(clock, place, (owner) => partition.find(owner));
    this.cloudtrail = new CloudTrail(clock, place);
    this.ec2 = new Ec2(clock, place, (event) => {
      this.cloudtrail.keep(event);
      if (this.cloudtrail.logsWrites) this.events.put(event);
    });
    this.sns = new Sns(clock);
    this.lambda = new Lambda(host.threads, clock, place);
    this.s3 = new S3(place);
    this.sqs = new Sqs(place);
    this.cloudformation = new CloudFormation(place);
    this.secretsmanager = new SecretsManager(place);
    this.securityhub = new SecurityHub(place);
    this.vendors = new Vendors(this.secretsmanager.secrets, () => clock.now());
    this.gateway = new Gateway(this, place, clock, this.policies);
    this.ec2.groups.network.idsIssued = partition.join(this) * IDS_PER_PLACE;
  }

  advance(seconds: number): Promise<void> {
    return this.partition.advance(seconds);
  }

  settle(mostSeconds?: number): Promise<void> {
    return this.partition.settle(mostSeconds);
  }

  /** Every function's next invocation is a cold start. */
  coolDown(): void {
    this.partition.host.threads.clear();
  }

  stop(): Promise<void> {
    return this.partition.stop();
  }
}
