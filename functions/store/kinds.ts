import * as z from 'zod/mini';
import { alertSchema } from '../../core/alerts/alert.js';
import { breakerSchema } from '../../core/model/breaker.js';
import { heldSchema } from '../../core/model/held.js';
import { pauseListSchema } from '../../core/model/pauses.js';
import { recordSchema } from '../../core/model/record.js';
import { indexSchema } from '../../core/model/record-index.js';
import { snapshotSchema } from '../../core/model/snapshot.js';
import { sweepStateSchema } from '../../core/model/sweep-state.js';
import type { Kind, Migration } from './format.js';
import { heldToFormat2 } from './migrations/held-2.js';
import { indexToFormat2 } from './migrations/index-2.js';
import { pausesToFormat2 } from './migrations/pauses-2.js';
import { recordToFormat2 } from './migrations/record-2.js';

/** For a format that only adds a field or a value. It needs a number all the same: an older release would drop those. */
const asItIs: Migration = (older) => older;

/** Everything that is stored, but for `CHANNEL_KINDS`. To change a shape, add a migration to its kind, and pin the new format in `test/storage/`. */
export const KINDS = {
  record: { schema: recordSchema, migrations: [recordToFormat2] },
  snapshot: { schema: snapshotSchema, migrations: [asItIs] },
  alert: { schema: alertSchema, migrations: [] },
  pauses: { schema: pauseListSchema, migrations: [pausesToFormat2] },
  breaker: { schema: breakerSchema, migrations: [] },
  held: { schema: heldSchema, migrations: [heldToFormat2] },
  sweep: { schema: sweepStateSchema, migrations: [asItIs] },
  index: { schema: indexSchema, migrations: [indexToFormat2] },
  notice: { schema: z.object({ key: z.string() }), migrations: [] },
} satisfies Record<string, Kind<unknown>>;
