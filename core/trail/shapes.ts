import * as z from 'zod/mini';

// The parts of a CloudTrail record that are read. Only structure is demanded: a failed call carries any values.

const optional = z.nullish;
const string = optional(z.string());
const required = z.string().check(z.minLength(1, 'must not be empty'));
/** CloudTrail logs some of a request's texts as numbers, such as the protocol -1, and some numbers as texts. */
const scalar = optional(z.union([z.string(), z.number(), z.boolean()], 'must be a string or a number'));
export type Scalar = z.infer<typeof scalar>;

/** An empty list is `{}`. */
const list = <Item extends z.ZodMiniType>(item: Item) => optional(z.object({ items: optional(z.array(item)) }));
/** In the PascalCase form, a list of one is the bare object. */
const oneOrMany = <Item extends z.ZodMiniType>(item: Item) =>
  optional(
    z.pipe(
      z.transform((value) => [value].flat()),
      z.array(item),
    ),
  );

export const snsSchema = z.object({ Message: z.string() });

export const envelopeSchema = z.object({ 'detail-type': z.string(), account: string, region: string });

export const headingSchema = z.object({ eventSource: z.string(), eventName: z.string() });

export const recordSchema = z.object({
  eventID: required,
  eventTime: z.iso.datetime({ offset: true, error: 'must be a time such as 2026-01-31T12:00:00Z' }),
  awsRegion: string,
  recipientAccountId: string,
  userIdentity: z.object({
    type: string,
    arn: string,
    accountId: string,
    principalId: string,
    invokedBy: string,
    onBehalfOf: optional(z.object({ userId: string })),
    sessionContext: optional(z.object({ sessionIssuer: optional(z.object({ arn: string })), sourceIdentity: string })),
  }),
  userAgent: string,
  sourceIPAddress: string,
  sessionCredentialFromConsole: scalar,
  errorCode: string,
  errorMessage: string,
  requestParameters: optional(z.record(z.string(), z.unknown())),
  responseElements: z.optional(z.unknown()),
});
export type TrailRecord = z.infer<typeof recordSchema>;

const traffic = { ipProtocol: scalar, fromPort: scalar, toPort: scalar };

const permission = z.object({
  ...traffic,
  ipRanges: list(z.object({ cidrIp: scalar, description: scalar })),
  ipv6Ranges: list(z.object({ cidrIpv6: scalar, description: scalar })),
  prefixListIds: list(z.object({ prefixListId: scalar, description: scalar })),
  groups: list(z.object({ groupId: scalar, groupName: scalar, userId: scalar, description: scalar })),
});
export type Permission = z.infer<typeof permission>;

const ruleIds = list(z.union([z.string(), z.object({ securityGroupRuleId: scalar })], 'must be a rule id'));

export const requestSchema = z.object({
  groupId: scalar,
  groupName: scalar,
  ipPermissions: list(permission),
  ...traffic,
  cidrIp: scalar,
  securityGroupRuleIds: ruleIds,
  securityGroupRuleDescriptions: ruleIds,
  vpcId: scalar,
  // Only the ledger reads a new group's tags, so tags in another form must not cost the guard an event.
  tagSpecificationSet: z.catch(
    list(z.object({ tags: optional(z.array(z.object({ key: scalar, value: scalar }))) })),
    null,
  ),
});
export type Request = z.infer<typeof requestSchema>;

const modification = z.object({
  SecurityGroupRuleId: scalar,
  SecurityGroupRule: optional(
    z.object({
      IpProtocol: scalar,
      FromPort: scalar,
      ToPort: scalar,
      CidrIpv4: scalar,
      CidrIpv6: scalar,
      PrefixListId: scalar,
      ReferencedGroupId: scalar,
      Description: scalar,
    }),
  ),
});
export type Modification = z.infer<typeof modification>;

/** Newer calls are logged in PascalCase, under the key `<eventName>Request`. */
export const wrappedRequestSchema = optional(
  z.object({
    GroupId: scalar,
    GroupName: scalar,
    SecurityGroupRule: oneOrMany(modification),
    SecurityGroupRuleDescription: oneOrMany(z.object({ SecurityGroupRuleId: scalar })),
  }),
);
export type WrappedRequest = z.infer<typeof wrappedRequestSchema>;

const changedRule = z.object({
  ...traffic,
  groupId: string,
  securityGroupRuleId: string,
  cidrIpv4: string,
  cidrIpv6: string,
  prefixListId: string,
  referencedGroupId: string,
  referencedGroupInfo: optional(z.object({ groupId: string, userId: scalar })),
  description: scalar,
});
export type ChangedRule = z.infer<typeof changedRule>;

export const responseSchema = optional(
  z.object({
    groupId: string,
    securityGroupRuleSet: list(changedRule),
    revokedSecurityGroupRuleSet: list(changedRule),
    unknownIpPermissionSet: list(permission),
  }),
);
export type Response = z.infer<typeof responseSchema>;

/** Empty for a value that is absent. */
export function text(value: Scalar): string {
  return String(value ?? '');
}
