import type { NetworkInterface, Vpc } from '@aws-sdk/client-ec2';
import type { Past } from '../../../core/replay/past.js';
import { vpcRangesFromEc2 } from '../../../functions/aws/ec2-shapes.js';

export function vpcsById(vpcs: readonly Vpc[]): Past['vpcs'] {
  return new Map(
    vpcs.map((vpc) => {
      const ranges = vpcRangesFromEc2(vpc);
      const dualStack = ranges.some((range) => range.includes(':'));
      return [vpc.VpcId ?? '', { ranges, dualStack, isDefault: vpc.IsDefault ?? false }];
    }),
  );
}

export function groupsInUse(interfaces: readonly NetworkInterface[]): string[] {
  return interfaces.flatMap(({ Groups = [] }) => Groups.flatMap(({ GroupId }) => GroupId ?? []));
}
