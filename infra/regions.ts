import { RegionInfo } from 'aws-cdk-lib/region-info';
import { closest } from 'fastest-levenshtein';
import type { Organization } from '../core/policy/organization.js';

/** `us-gov-west-1` is the area `us-gov`, a direction and a number. */
const REGION = /^(.+)-(central|(?:north|south)(?:east|west)?|east|west)-(\d+)$/;

export function hubRegion({ regions: [first] }: Organization): string {
  if (!first) throw new Error('organization.regions is empty.');
  return first;
}

export function isKnownRegion(region: string): boolean {
  return RegionInfo.regions.some(({ name }) => name === region);
}

export function regionProblems({ regions }: Organization): string[] {
  const [hubPartition] = regions.map(partitionOf);
  const names = RegionInfo.regions.map(({ name }) => name);
  return regions.flatMap((region, index) => {
    const field = `organization.regions[${index}]`;
    const partition = partitionOf(region);
    if (!partition)
      return `${field} is not a region. Did you mean ${closest(region, names)}? If ${region} is new, update aws-cdk-lib.`;
    if (!hubPartition || partition === hubPartition) return [];
    return `${field} is in the partition ${partition}, and the hub's region in ${hubPartition}. An organization has only one.`;
  });
}

/** A region that is newer than the CDK passes if it is in a known area, and has the next number of its direction. */
function partitionOf(region: string): string | undefined {
  if (isKnownRegion(region)) return RegionInfo.get(region).partition;
  const [, area, direction, number] = REGION.exec(region) ?? [];
  if (number !== '1' && !isKnownRegion(`${area}-${direction}-${Number(number) - 1}`)) return undefined;
  return RegionInfo.regions.find(({ name }) => REGION.exec(name)?.[1] === area)?.partition;
}
