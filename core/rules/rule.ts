import * as z from 'zod/mini';

export const DIRECTIONS = ['ingress', 'egress'] as const;
export type Direction = (typeof DIRECTIONS)[number];

const peerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['ipv4', 'ipv6']), cidr: z.string() }),
  z.object({ kind: z.literal('prefix-list'), id: z.string() }),
  z.object({ kind: z.literal('group'), id: z.string(), account: z.optional(z.string()) }),
]);
export type Peer = z.infer<typeof peerSchema>;

export const tagsSchema = z.record(z.string(), z.string());
export type Tags = z.infer<typeof tagsSchema>;

export const ruleSchema = z.object({
  direction: z.enum(DIRECTIONS),
  /** `tcp`, `udp`, `icmp`, `icmpv6`, `-1` for all, or a protocol number. */
  protocol: z.string(),
  /** The first port, or the ICMP type. -1 means any, and is what a protocol without ports has. */
  fromPort: z.number(),
  /** The last port, or the ICMP code. */
  toPort: z.number(),
  peer: peerSchema,
  description: z.optional(z.string()),
  tags: z.optional(tagsSchema),
  id: z.optional(z.string()),
});

/** One peer's access, in canonical form. Description, tags and id travel with a rule but are not its identity. */
export type Rule = z.infer<typeof ruleSchema>;

/** A group peer's account is left out: EC2 stops reporting it once the peer is out of reach. */
export function peerKey(peer: Peer): string {
  return 'cidr' in peer ? peer.cidr : peer.id;
}

/** Equal for two rules exactly when EC2 would call the second a duplicate. */
export function ruleKey(rule: Rule): string {
  return `${rule.direction} ${rule.protocol} ${rule.fromPort} ${rule.toPort} ${peerKey(rule.peer)}`;
}

export function ruleKeys(rules: readonly Rule[]): Set<string> {
  return new Set(rules.map(ruleKey));
}

export function inDirection(rules: readonly Rule[], direction: Direction): Rule[] {
  return rules.filter((rule) => rule.direction === direction);
}

function isWorld(peer: Peer): boolean {
  return 'cidr' in peer && peer.cidr.endsWith('/0');
}

/** What EC2 gives every new group. In a VPC with IPv6 it has a twin. */
export const DEFAULT_EGRESS: Rule = {
  direction: 'egress',
  protocol: '-1',
  fromPort: -1,
  toPort: -1,
  peer: { kind: 'ipv4', cidr: '0.0.0.0/0' },
};

export function isAllowAllEgress(rule: Rule): boolean {
  return rule.direction === 'egress' && rule.protocol === '-1' && isWorld(rule.peer);
}

export function countByDirection(rules: readonly Rule[]): Record<Direction, number> {
  return { ingress: inDirection(rules, 'ingress').length, egress: inDirection(rules, 'egress').length };
}

export function filledDirections(rules: readonly Rule[]): Direction[] {
  return DIRECTIONS.filter((direction) => rules.some((rule) => rule.direction === direction));
}
