import * as z from 'zod/mini';
import { alertSchema } from '../alerts/alert.js';

const homeSchema = z.object({ account: z.string(), region: z.string() });
type Home = z.infer<typeof homeSchema>;

const deployedSchema = z.object({
  version: z.string(),
  settingsVersion: z.string(),
  /** Each setting, to say which of them a deploy changes. */
  values: z.record(z.string(), z.string()),
  /** The ledger has nothing from before this time. */
  firstAt: z.number(),
  /** Announcements of deploys that have not been sent yet. */
  outbox: z.array(alertSchema),
});
export type Deployed = z.infer<typeof deployedSchema>;

export const sweepStateSchema = z.object({
  /** Whose groups the bucket's records are about. */
  home: z.optional(homeSchema),
  deployed: z.optional(deployedSchema),
  firstStartedAt: z.optional(z.number()),
  /** When a sweep last got through every group. Until one has, a group without a record is taken as it is. */
  finishedAt: z.optional(z.number()),
  /** When a sweep last compared the rules' ids and tags too. */
  thoroughAt: z.optional(z.number()),
  /** The open incident about there being no trail. */
  noTrail: z.optional(z.object({ incidentId: z.string(), alertedAt: z.number() })),
  /** The e-mail addresses that have been confirmed for that topic. One that no longer is has an open incident. */
  emails: z.optional(
    z.object({
      topicArn: z.string(),
      addresses: z.array(z.object({ address: z.string(), incidentId: z.optional(z.string()) })),
    }),
  ),
  lease: z.optional(z.object({ holder: z.string(), until: z.number() })),
});
export type SweepState = z.infer<typeof sweepStateSchema>;

class ForeignRecords extends Error {
  override name = 'ForeignRecords';
}

/** S3 keeps us out of another install's bucket, but not out of a copy of it. Its groups would all seem deleted. */
export function requireOwnRecords({ home }: SweepState, { account, region }: Home): void {
  if (!home || (home.account === account && home.region === region)) return;
  throw new ForeignRecords(
    `The bucket holds the records of account ${home.account} in ${home.region}, and this install is in account ${account} in ${region}. Remove existingBucket, and deploy again.`,
  );
}
