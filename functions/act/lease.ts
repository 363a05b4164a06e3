import type { Decision } from '../../core/decide/decision.js';
import { scheduled } from '../../core/decide/watch/timers.js';
import type { GroupRecord } from '../../core/model/record.js';
import { SECOND } from '../../core/time.js';
import type { Services } from '../services.js';
import { type Stored, update } from '../store/objects.js';
import { recordSlot } from '../store/records.js';
import { saveSnapshots } from '../store/snapshots.js';

/**
 * As long as a write can take: the SDK's three attempts of four seconds, and its pauses. One that starts with less of the
 * lease left could land after someone else has taken over and told the result.
 */
const MARGIN = 15 * SECOND;

class LeaseOver extends Error {
  override name = 'LeaseOver';
  constructor(groupId: string) {
    super(`The lease on ${groupId} ran out. Whoever takes it next finishes the work.`);
  }
}

/** The sole right to act on a group. Meanwhile others may still note calls in its record. */
export class Lease {
  private readonly terms: GroupRecord['lease'];

  constructor(
    private readonly services: Services,
    public stored: Stored<GroupRecord>,
  ) {
    this.terms = stored.value.lease;
  }

  get record(): GroupRecord {
    return this.stored.value;
  }

  assertHeld(): void {
    if (this.services.clock.now() > (this.terms?.until ?? 0) - MARGIN) throw new LeaseOver(this.record.groupId);
  }

  /** Applies `change` to the latest record, with whatever calls were noted meanwhile. */
  async amend(change: (record: GroupRecord) => Decision | Promise<Decision>): Promise<void> {
    const apply = async (latest: GroupRecord): Promise<GroupRecord> => {
      if (latest.lease?.holder !== this.terms?.holder) throw new LeaseOver(latest.groupId);
      const { record, snapshots } = await change(latest);
      await saveSnapshots(this.services, snapshots);
      return scheduled(record, this.services.settings, this.services.clock.now());
    };
    this.stored = await update(this.services, recordSlot(this.record.groupId), apply, this.stored);
  }
}
