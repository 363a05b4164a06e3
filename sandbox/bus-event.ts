import { randomUUID } from 'node:crypto';
import { HOME } from './identity.js';

export interface BusEvent {
  version: '0';
  id: string;
  'detail-type': string;
  source: string;
  account: string;
  time: string;
  region: string;
  resources: string[];
  detail: Record<string, unknown>;
}

export function busEvent(source: string, detailType: string, at: number, { account, region } = HOME): BusEvent {
  return {
    version: '0',
    id: randomUUID(),
    'detail-type': detailType,
    source,
    account,
    time: new Date(at).toISOString().replace(/\.\d+/, ''),
    region,
    resources: [],
    detail: {},
  };
}
