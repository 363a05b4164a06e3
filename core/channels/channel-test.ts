import type { Alert } from '../alerts/alert.js';
import type { ChannelId } from '../policy/routes.js';

/** What the control function asks of the channels function, which alone may read the secrets. */
export interface ChannelTest {
  /** An `open` and its `closed`. */
  test: [Alert, Alert];
  destinationIds: string[];
}

/** What one destination said to a test. */
export interface ChannelResult {
  channel: ChannelId;
  /** The name of its secret. */
  secret?: string;
  /** The positions of the routes that name it, from 0. */
  routes: number[];
  /** It took both messages. */
  ok: boolean;
  open: string;
  closed: string;
}
