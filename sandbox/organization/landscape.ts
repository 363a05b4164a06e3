import { type Identity, principalArn, REGION } from '../identity.js';

// The organization that tests, the demo and the benchmark start from.

export const MANAGEMENT_ACCOUNT = '999988887777';
export const PAYMENTS = '222233334444';
export const SHOP = '333344445555';
export const ANALYTICS = '444455556666';

export const ROOT = 'r-ab12';
export const PROD_UNIT = 'ou-ab12-prod0001';
export const TEST_UNIT = 'ou-ab12-test0001';

/** A role of the hub's account, which `ORGANIZATION` lets act in members. */
export const ON_CALL: Identity = { who: 'on-call', name: 'on-call', session: 'engineer' };

export const ORGANIZATION = {
  id: 'o-a1b2c3d4e5',
  regions: [REGION],
  units: [{ id: PROD_UNIT }],
  operators: [principalArn(ON_CALL)],
};
