import type { Parcel } from '../../core/channels/parcel.js';
import type { Answer } from '../../core/channels/retries.js';

/** All that is particular to one vendor: it renders what it is given, and makes one request. */
export interface Channel {
  /** How many parcels one request takes. */
  atOnce: number;
  /** Throws `BadSecret`, or the error of an AWS client. It never tries again by itself. */
  send(parcels: [Parcel, ...Parcel[]], secret: string, timeout: number): Promise<Answer>;
}

/** The message completes "The secret NAME …", and never quotes the secret. */
export class BadSecret extends Error {
  override name = 'BadSecret';
}
