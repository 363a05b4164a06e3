import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { AwsError } from '../aws-error.js';

// This folder is the oracle for core/rules, so it shares no code with it.

export type Direction = 'ingress' | 'egress';
export type Tags = Record<string, string>;

/** A rule as a caller spells it. */
export interface RuleSpec {
  protocol: string;
  fromPort?: number;
  toPort?: number;
  /** A range, a prefix list's id or a group's id. */
  peer: string;
  /** The owner of a peer group in another account. */
  account?: string;
  description?: string;
  tags?: Tags;
}

export interface CanonicalRule extends RuleSpec {
  fromPort: number;
  toPort: number;
}

export interface StoredRule extends CanonicalRule {
  id: string;
  direction: Direction;
}

type PeerKind = 'ipv4' | 'ipv6' | 'prefix-list' | 'group';

export function peerKind(peer: string): PeerKind {
  if (peer.startsWith('sg-')) return 'group';
  if (peer.startsWith('pl-')) return 'prefix-list';
  return peer.includes(':') ? 'ipv6' : 'ipv4';
}

export function invalid(message: string): AwsError {
  return new AwsError('InvalidParameterValue', message);
}

function canonicalPeer(peer: string): string {
  const kind = peerKind(peer);
  if (kind === 'group' || kind === 'prefix-list') return peer;
  const [, address = '', length] = /^(.+)\/(\d{1,3})$/.exec(peer) ?? [];
  const bits = Number(length);
  if (isIPv6(address) && bits <= 128) return `${ipaddr.IPv6.networkAddressFromCIDR(peer).toRFC5952String()}/${bits}`;
  if (!isIPv4(address) || bits > 32) throw invalid(`CIDR block ${peer} is malformed`);
  const kept = (octet: string, index: number): number =>
    Number(octet) & ~(0xff >> Math.min(8, Math.max(0, bits - 8 * index)));
  return `${address.split('.').map(kept).join('.')}/${bits}`;
}

const PROTOCOL_NAMES: Record<string, string> = { 1: 'icmp', 6: 'tcp', 17: 'udp', 58: 'icmpv6', all: '-1' };
const WITH_PORTS = ['tcp', 'udp', 'icmp', 'icmpv6'];

export function hasPorts(protocol: string): boolean {
  return WITH_PORTS.includes(protocol);
}

function canonicalProtocol(given: string): string {
  const protocol = PROTOCOL_NAMES[given.toLowerCase()] ?? given.toLowerCase();
  if (hasPorts(protocol) || protocol === '-1' || (/^\d+$/.test(protocol) && Number(protocol) < 256)) return protocol;
  throw invalid(`Invalid value '${given}' for IP protocol. Unknown protocol.`);
}

function canonicalPorts(protocol: string, { fromPort, toPort }: RuleSpec): [number, number] {
  if (!hasPorts(protocol) || (protocol === 'icmpv6' && fromPort === undefined && toPort === undefined)) return [-1, -1];
  if (fromPort === undefined || toPort === undefined) {
    throw invalid(`Invalid value for portRange. Must specify both from and to ports with ${protocol.toUpperCase()}.`);
  }
  const valid = protocol.startsWith('icmp')
    ? Math.min(fromPort, toPort) >= -1 && Math.max(fromPort, toPort) <= 255 && (fromPort !== -1 || toPort === -1)
    : fromPort >= 0 && fromPort <= toPort && toPort <= 65535;
  if (!valid) throw invalid(`Invalid ${protocol.toUpperCase()} port range (${fromPort}:${toPort})`);
  return [fromPort, toPort];
}

export function checkedDescription(description: string | undefined): string | undefined {
  if (!description) return undefined;
  if (!/^[\w .:/()#,@[\]+=&;{}!$*-]{1,255}$/.test(description)) throw invalid('Invalid rule description.');
  return description;
}

export function checkedTags(tags: Tags): Tags {
  const keys = Object.keys(tags);
  if (keys.some((key) => /^aws:/i.test(key)))
    throw invalid("Tag keys starting with 'aws:' are reserved for internal use");
  if (keys.length > 50) throw new AwsError('TagLimitExceeded', 'The maximum number of tags has been reached.');
  return tags;
}

/** The rule as EC2 stores it. Throws what EC2 would for one that it does not take. */
export function canonical(spec: RuleSpec): CanonicalRule {
  const protocol = canonicalProtocol(spec.protocol);
  const [fromPort, toPort] = canonicalPorts(protocol, spec);
  const description = checkedDescription(spec.description);
  return {
    protocol,
    fromPort,
    toPort,
    peer: canonicalPeer(spec.peer),
    account: spec.account,
    description,
    tags: spec.tags,
  };
}

/** Equal for two rules of one direction exactly when EC2 calls them duplicates. */
export function identityOf({ protocol, fromPort, toPort, peer }: CanonicalRule): string {
  return `${protocol} ${fromPort} ${toPort} ${peer}`;
}
