import type { Request } from '../sandbox/gateway.js';

/** US dollars in us-east-1, without the free tier. Storage and resources are by the month. */
export const PRICES = {
  lambdaRequest: 0.2 / 1e6,
  lambdaArmGbSecond: 0.0000133334,
  sqsRequest: 0.4 / 1e6,
  s3Read: 0.0004 / 1000,
  s3WriteOrList: 0.005 / 1000,
  s3Gb: 0.023,
  snsPublish: 0.5 / 1e6,
  snsEmail: 2 / 100_000,
  /** For each 64 kB. */
  busEvent: 1 / 1e6,
  logGbIn: 0.5,
  logGb: 0.03,
  alarm: 0.1,
  metric: 0.3,
  /** Beyond an account's first three. */
  dashboard: 3,
};

export function priceOf({ service, action, input }: Request): number {
  switch (service) {
    case 's3':
      return action === 'GetObject' ? PRICES.s3Read : PRICES.s3WriteOrList;
    case 'sqs':
      return PRICES.sqsRequest;
    case 'sns':
      return PRICES.snsPublish + PRICES.snsEmail;
    case 'events':
      return Math.ceil(JSON.stringify(input).length / 65_536) * PRICES.busEvent;
    // The invocation is paid for as such.
    case 'lambda':
    case 'organizations':
    case 'ec2':
    case 'cloudtrail':
      return 0;
    default:
      throw new Error(`bench/prices.ts has no price for ${service}:${action}.`);
  }
}
