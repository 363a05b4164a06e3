import type { AdvancedEventSelector, EventSelector } from '@aws-sdk/client-cloudtrail';
import { AwsError } from '../aws-error.js';
import type { BusEvent } from '../bus-event.js';
import type { Clock } from '../clock.js';
import type { Need } from '../iam.js';
import { arn, type Place } from '../identity.js';
import { EventHistory, type Lookup, type TrailRecord } from './event-history.js';
import type { Call, Service } from './service.js';

interface Trail {
  name: string;
  logging: boolean;
  /** With neither kind of selector, a trail logs all management events. */
  selectors?: EventSelector[];
  advancedSelectors?: AdvancedEventSelector[];
}

const ALL_MANAGEMENT: EventSelector[] = [{ ReadWriteType: 'All', IncludeManagementEvents: true }];
const EC2_WRITE: Record<string, string> = {
  eventCategory: 'Management',
  readOnly: 'false',
  eventSource: 'ec2.amazonaws.com',
};

function selectsWrites({ selectors = ALL_MANAGEMENT, advancedSelectors }: Trail): boolean {
  if (!advancedSelectors) {
    return selectors.some((one) => one.IncludeManagementEvents !== false && one.ReadWriteType !== 'ReadOnly');
  }
  return advancedSelectors.some(({ FieldSelectors = [] }) =>
    FieldSelectors.every(({ Field = '', Equals, NotEquals }) => {
      const value = EC2_WRITE[Field] ?? '';
      return (Equals?.includes(value) ?? true) && !NotEquals?.includes(value);
    }),
  );
}

export class CloudTrail implements Service {
  readonly trails: Trail[] = [];
  readonly history: EventHistory;

  readonly actions = {
    DescribeTrails: (): object => ({
      trailList: this.trails.map(({ name }) => ({
        Name: name,
        TrailARN: this.#arnOf(name),
        HomeRegion: this.place.region,
        IsMultiRegionTrail: false,
        IsOrganizationTrail: false,
      })),
    }),

    GetTrailStatus: ({ Name }: { Name: string }): object => ({ IsLogging: this.#trail(Name).logging }),

    GetEventSelectors: ({ TrailName }: { TrailName: string }): object => {
      const { name, selectors = ALL_MANAGEMENT, advancedSelectors } = this.#trail(TrailName);
      const chosen = advancedSelectors ? { AdvancedEventSelectors: advancedSelectors } : { EventSelectors: selectors };
      return { TrailARN: this.#arnOf(name), ...chosen };
    },

    LookupEvents: (input: Lookup): object => this.history.lookUp(input),
  };

  constructor(
    clock: Clock,
    private readonly place: Place,
  ) {
    this.history = new EventHistory(clock);
  }

  /** Of every write to EC2, oldest first. */
  get records(): TrailRecord[] {
    return this.history.records;
  }

  keep({ detail }: BusEvent): void {
    this.records.push(detail as unknown as TrailRecord);
  }

  /** Without that, EventBridge hears of no call. */
  get logsWrites(): boolean {
    return this.trails.some((trail) => trail.logging && selectsWrites(trail));
  }

  setLogging(logging: boolean): void {
    for (const trail of this.trails) trail.logging = logging;
  }

  needs({ action, input }: Call): Need[] {
    const name = input.Name ?? input.TrailName;
    return [{ action: `cloudtrail:${action}`, resource: name ? this.#arnOf(String(name)) : '*' }];
  }

  #arnOf(nameOrArn: string): string {
    return nameOrArn.startsWith('arn:') ? nameOrArn : arn('cloudtrail', `trail/${nameOrArn}`, this.place);
  }

  #trail(nameOrArn: string): Trail {
    const trail = this.trails.find(({ name }) => this.#arnOf(name) === this.#arnOf(nameOrArn));
    if (!trail) throw new AwsError('TrailNotFoundException', `Unknown trail: ${nameOrArn}`);
    return trail;
  }
}
