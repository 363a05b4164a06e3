import type { AuthorizeSecurityGroupIngressRequest, CreateTagsRequest } from '@aws-sdk/client-ec2';
import { AwsError } from '../aws-error.js';
import type { BusEvent } from '../bus-event.js';
import type { Clock } from '../clock.js';
import type { Paging } from '../ec2/listing.js';
import { reads, WRITE_ACTION } from '../ec2/reads.js';
import { SecurityGroups } from '../ec2/security-groups.js';
import { Throttle } from '../ec2/throttle.js';
import { trailEvent } from '../ec2/trail-record.js';
import { writes } from '../ec2/writes.js';
import type { Need } from '../iam.js';
import { arn, type Place } from '../identity.js';
import { type Call, denied, type Service, throttled } from './service.js';

/** The security group model as an AWS service: with IAM, throttling, dry runs and CloudTrail. */
export class Ec2 implements Service {
  readonly groups: SecurityGroups;
  readonly paging: Paging = { emptyPages: false, pageSize: 1000 };
  /** Whether EC2's token buckets apply. */
  throttling = false;
  readonly actions: Service['actions'];
  readonly #throttle = new Throttle();

  constructor(
    private readonly clock: Clock,
    private readonly place: Place,
    private readonly onWrite: (event: BusEvent) => void,
  ) {
    this.groups = new SecurityGroups(() => clock.now(), place);
    this.actions = { ...reads(this.groups, this.paging), ...writes(this.groups) };
  }

  needs({ action, input }: Call): Need[] {
    const need = (resource: string, context?: Need['context'], name = action): Need => ({
      action: `ec2:${name}`,
      resource: resource === '*' ? resource : arn('ec2', resource, this.place),
      context: { 'ec2:Region': this.place.region, ...context },
    });
    if (action.startsWith('Describe')) return [need('*')];
    if (input.PrefixListId) return [need(`prefix-list/${input.PrefixListId}`)];
    const {
      GroupId = '*',
      TagSpecifications,
      Resources,
    } = input as AuthorizeSecurityGroupIngressRequest & Partial<CreateTagsRequest>;
    if (Resources) return Resources.map((id) => need(`security-group${id.startsWith('sgr-') ? '-rule' : ''}/${id}`));
    const tags = Object.entries(this.groups.versions.current.get(GroupId)?.tags ?? {});
    const tagKeys = ['aws', 'ec2'].flatMap((prefix) =>
      tags.map(([key, value]) => [`${prefix}:ResourceTag/${key}`, value]),
    );
    const needs = [need(`security-group/${GroupId}`, Object.fromEntries(tagKeys))];
    if (/^(Authorize|Modify)/.test(action)) needs.push(need('security-group-rule/*'));
    for (const { ResourceType } of TagSpecifications ?? []) {
      needs.push(need(`${ResourceType}/*`, { 'ec2:CreateAction': action }, 'CreateTags'));
    }
    return needs;
  }

  admit({ action, input }: Call): void {
    // The SDK backs off in real time, so the buckets refill in real time too while the clock stands still.
    const now = this.clock.now() + (this.clock.running ? 0 : performance.now());
    if (this.throttling && !this.#throttle.admits(action, input, now)) throw throttled('ec2');
    const owner = this.groups.versions.current.get(String(input.GroupId))?.ownerId ?? this.place.account;
    if (owner !== this.place.account) throw denied('ec2', `The security group belongs to account ${owner}.`);
    if (input.DryRun)
      throw new AwsError('DryRunOperation', 'Request would have succeeded, but DryRun flag is set.', 412);
  }

  record(call: Call, result: object | AwsError): void {
    if (WRITE_ACTION.test(call.action)) this.onWrite(trailEvent(call, result, this.clock.now(), this.place));
  }
}
