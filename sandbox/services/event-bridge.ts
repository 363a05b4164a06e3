import type { PutEventsRequestEntry as Entry, PutEventsResultEntry } from '@aws-sdk/client-eventbridge';
import { AwsError } from '../aws-error.js';
import { busEvent } from '../bus-event.js';
import type { Clock } from '../clock.js';
import type { Need } from '../iam.js';
import { arn, type Place, placeOf } from '../identity.js';
import type { ResourcePolicies } from '../resource-policies.js';
import { EventBus } from './event-bus.js';
import { type Call, notAuthorized, type Service } from './service.js';

export interface BusOwner {
  events: EventBridge;
  policies: ResourcePolicies;
}

const MOST_ENTRIES = 10;
const MOST_BYTES = 256 * 1024;
const TIME_BYTES = 14;

function bytesOf({ Time, Source, DetailType, Detail, Resources = [] }: Entry): number {
  return (Time ? TIME_BYTES : 0) + Buffer.byteLength([Source, DetailType, Detail, ...Resources].join(''));
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}

function invalid(message: string): AwsError {
  return new AwsError('ValidationException', message);
}

/** The default bus, with the custom buses beside it and the API that puts events on any of them. */
export class EventBridge extends EventBus implements Service {
  /** The custom buses, by ARN. */
  readonly buses = new Map<string, EventBus>();

  constructor(
    clock: Clock,
    private readonly place: Place,
    private readonly ownerAt: (place: Place) => BusOwner | undefined,
  ) {
    super(clock);
  }

  readonly actions = {
    PutEvents: ({ Entries = [] }: { Entries?: Entry[] }, call: Call): object => {
      if (Entries.length < 1 || Entries.length > MOST_ENTRIES) throw invalid(`Give 1 to ${MOST_ENTRIES} entries.`);
      if (Entries.reduce((bytes, entry) => bytes + bytesOf(entry), 0) >= MOST_BYTES) {
        throw invalid('Total size of the entries in the request is over the limit.');
      }
      const addressed = Entries.map((entry) => [entry, this.#destination(entry, call)] as const);
      const results = addressed.map(([entry, bus]) => this.#enter(entry, bus));
      return { FailedEntryCount: results.filter(({ ErrorCode }) => ErrorCode).length, Entries: results };
    },
  };

  needs({ input }: Call): Need[] {
    return ((input.Entries ?? []) as Entry[]).map((entry) => this.#need(entry));
  }

  bus(nameOrArn?: string): EventBus {
    const bus = this.#find(this.#arnOf(nameOrArn));
    if (!bus) throw new AwsError('ResourceNotFoundException', `Event bus ${nameOrArn} does not exist.`);
    return bus;
  }

  #find(busArn: string): EventBus | undefined {
    return busArn === this.#arnOf() ? this : this.buses.get(busArn);
  }

  #arnOf(nameOrArn = 'default'): string {
    return nameOrArn.startsWith('arn:') ? nameOrArn : arn('events', `event-bus/${nameOrArn}`, this.place);
  }

  #need({ EventBusName, Source, DetailType }: Entry): Need {
    const context = { 'events:source': Source, 'events:detail-type': DetailType };
    return { action: 'events:PutEvents', resource: this.#arnOf(EventBusName), context };
  }

  /** An event for a missing bus of the caller's own account is accepted and lost. */
  #destination(entry: Entry, call: Call): EventBus | undefined {
    const need = this.#need(entry);
    const place = placeOf(need.resource);
    if (place.region !== this.place.region) throw invalid('Cross-region api call is not allowed.');
    if (place.account === this.place.account) return this.#find(need.resource);
    const owner = this.ownerAt(place);
    if (!owner?.policies.allowsOutsider(call.identity, need)) throw notAuthorized(call, need);
    return owner.events.bus(need.resource);
  }

  #enter({ Source, DetailType, Detail, Time, Resources = [] }: Entry, bus: EventBus | undefined): PutEventsResultEntry {
    if (!Source || !DetailType || !Detail) {
      return { ErrorCode: 'InvalidArgument', ErrorMessage: 'Source, DetailType and Detail are required.' };
    }
    if (Source.startsWith('aws.')) {
      return { ErrorCode: 'NotAuthorizedForSourceException', ErrorMessage: 'Not authorized for the source.' };
    }
    const detail = objectIn(Detail);
    if (!detail) return { ErrorCode: 'MalformedDetail', ErrorMessage: 'Detail is malformed.' };
    // On the wire a time is in seconds.
    const at = Time ? Number(Time) * 1000 : this.clock.now();
    const event = { ...busEvent(Source, DetailType, at, this.place), resources: Resources, detail };
    bus?.put(event);
    return { EventId: event.id };
  }
}
