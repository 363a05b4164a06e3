import * as z from 'zod';
import { ACCOUNT_ID, REGION_NAME } from './match.js';

/** Each is a condition in the members' template, which may have 200. */
const MOST_EXISTING_BUCKETS = 150;

export const BUCKET_NAME = /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/;

/** The console shows one as 1234-5678-9012. */
export const accountId = z
  .string()
  .overwrite((id) => id.replaceAll('-', ''))
  .regex(ACCOUNT_ID, 'must be an account id of 12 digits');
export const regionName = z.string().toLowerCase().regex(REGION_NAME, 'must be a region such as eu-west-1');

const unit = z.strictObject({
  id: z
    .string()
    .toLowerCase()
    .regex(
      /^(r-[0-9a-z]{4,32}|ou-[0-9a-z]{4,32}-[0-9a-z]{8,32})$/,
      "must be an organizational unit's id such as ou-ab12-prod0001, or the root's such as r-ab12",
    ),
  mode: z.enum(['restore', 'alert']).describe("Without it, the file's own mode.").optional(),
});
export type Unit = z.infer<typeof unit>;

const existingBucket = z.strictObject({
  account: accountId,
  region: regionName,
  bucket: z.string().regex(BUCKET_NAME, 'must be the name of a bucket'),
});

export const organizationSchema = z
  .strictObject({
    id: z
      .string()
      .toLowerCase()
      .regex(/^o-[a-z0-9]{10,32}$/, "must be an organization's id such as o-a1b2c3d4e5"),
    regions: z.array(regionName).min(1, 'must name a region').describe("The first is the hub's."),
    units: z.array(unit).min(1, 'must name a unit, or the root').describe('Each includes the units below it.'),
    excludeAccounts: z.array(accountId).default([]),
    delegatedAdmin: z.boolean().default(true).describe('False when deploying from the management account.'),
    operators: z
      .array(
        z
          .string()
          .regex(
            /^arn:aws[a-z-]*:iam::\d{12}:role\/[\w+=,.@/*-]+$/,
            "must be the ARN of a role in the hub's account, such as arn:aws:iam::123456789012:role/on-call",
          ),
      )
      .default([])
      .describe("Roles of the hub's account that may act in members: ARNs, with * as a wildcard."),
    existingBuckets: z
      .array(existingBucket)
      .max(MOST_EXISTING_BUCKETS)
      .default([])
      .describe('The buckets of single installs that move into the organization with their history.'),
  })
  .check(({ value: { regions, units, existingBuckets }, issues }) => {
    const problem = (path: (string | number)[], message: string): number =>
      issues.push({ code: 'custom', path, message, input: undefined });
    const repeats = (names: readonly string[]): number[] =>
      names.flatMap((name, index) => (names.indexOf(name) < index ? index : []));
    for (const index of repeats(regions)) problem(['regions', index], 'is listed twice');
    for (const index of repeats(units.map(({ id }) => id))) problem(['units', index, 'id'], 'is listed twice');
    // A unit's id holds its root's.
    const [root] = units.map(({ id }) => id.split('-')[1]);
    for (const [index, { id }] of units.entries()) {
      if (id.startsWith('r-') && units.length > 1)
        problem(['units', index, 'id'], 'is the root, which holds the other units. List either the root or its units');
      else if (id.split('-')[1] !== root) problem(['units', index, 'id'], 'is of another organization than units[0]');
    }
    for (const index of repeats(existingBuckets.map(({ account, region }) => `${account} ${region}`)))
      problem(['existingBuckets', index], 'names an account and region that have a bucket already');
    for (const [index, { region }] of existingBuckets.entries())
      if (!regions.includes(region)) problem(['existingBuckets', index, 'region'], 'is not one of the regions');
  });
export type Organization = z.infer<typeof organizationSchema>;
