import { canonicalRule, droppedPorts, InvalidRule, isIcmp } from '../../../core/rules/canonical.js';
import type { Direction, Peer, Rule, Tags } from '../../../core/rules/rule.js';
import type { Declared, Doubt, Place } from '../model.js';

/** Stands where the input has no value to give. */
export class Unknown {
  constructor(
    /** Completes "The port ...". */
    readonly why: string,
    /** Equal for two unknowns that will have the same value. */
    readonly symbol?: string,
  ) {}
}

export type Attributes = Record<string, unknown>;

export function isRecord(value: unknown): value is Attributes {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Unknown);
}

export function isScalar(value: unknown): value is string | number | boolean {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
}

/** The value if it is text, and not empty. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function knownTags(tags: Iterable<[unknown, unknown]>): Tags {
  const known = [...tags].filter((tag) => tag.every(isScalar));
  return Object.fromEntries(known.map(([key, value]) => [String(key), String(value)]));
}

/** One peer's access as a file writes it. Any value may be `Unknown`, or of the wrong type. */
export interface Written {
  direction: Direction;
  protocol: unknown;
  fromPort: unknown;
  toPort: unknown;
  peerKind: Peer['kind'];
  peer: unknown;
  description: unknown;
}

export interface Read {
  rules: Declared[];
  doubts: Doubt[];
}

const PEER_NAMES = { ipv4: 'IPv4 range', ipv6: 'IPv6 range', 'prefix-list': 'prefix list', group: 'peer group' };

/** With `secret`, no reason quotes a value. */
export function readRules(written: Written[], place: Place, secret = false): Read {
  const read: Read = { rules: [], doubts: [] };
  for (const each of written) {
    const { direction, peerKind } = each;
    const reason = unknownValue(each, secret);
    try {
      if (reason) read.doubts.push({ place, direction, peerKind, reason });
      else read.rules.push(declare(each, place));
    } catch (error) {
      const hidden = secret && { reason: 'EC2 does not accept this rule, which holds a sensitive value.' };
      read.doubts.push({ ...invalid(error, place), ...hidden, direction, peerKind });
    }
  }
  return read;
}

export function invalid(error: unknown, place: Place): Doubt {
  if (!(error instanceof InvalidRule)) throw error;
  return { place, invalid: true, reason: `EC2 does not accept this rule: ${error.message}.` };
}

function unknownValue(
  { direction, protocol, fromPort, toPort, peerKind, peer }: Written,
  secret: boolean,
): string | undefined {
  const values = { protocol, 'first port': fromPort, 'last port': toPort, [PEER_NAMES[peerKind]]: peer };
  const found = Object.entries(values).find((entry): entry is [string, Unknown] => entry[1] instanceof Unknown);
  const hasPort = !secret && isScalar(protocol) && /^(tcp|udp|6|17)$/i.test(String(protocol));
  const port = hasPort && isScalar(fromPort) && Number(fromPort) > 0 ? ` on port ${fromPort}` : '';
  return found && `The ${found[0]} of an ${direction} rule${port} ${found[1].why}.`;
}

function declare(written: Written, place: Place): Declared {
  const spelling = {
    direction: written.direction,
    protocol: scalar(written.protocol, 'the protocol') ?? '',
    fromPort: scalar(written.fromPort, 'the first port'),
    toPort: scalar(written.toPort, 'the last port'),
    peer: peerOf(written.peerKind, scalar(written.peer, 'the peer') ?? ''),
    description: textOf(written.description),
  };
  const rule = canonicalRule(spelling);
  const fault = faultOf(rule, spelling.toPort);
  return {
    rule,
    place,
    askedPorts: droppedPorts(spelling),
    fault: fault && `EC2 does not accept this rule: ${fault}.`,
  };
}

const DESCRIPTION = /^[\w .:/()#,@[\]+=&;{}!$*-]{0,255}$/;

/** These quote no value, since it may be a sensitive one. */
function faultOf({ protocol, fromPort, description = '' }: Rule, code = '-1'): string | undefined {
  if (isIcmp(protocol) && fromPort === -1 && Number(code) !== -1) return 'with every ICMP type, the code must be -1';
  if (DESCRIPTION.test(description)) return undefined;
  return 'a description has at most 255 of a-z, A-Z, 0-9, space and ._-:/()#,@[]+=&;{}!$*';
}

function scalar(value: unknown, what: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (isScalar(value)) return String(value);
  throw new InvalidRule(`${what} is not a single value`);
}

function peerOf(kind: Peer['kind'], text: string): Peer {
  if (kind === 'ipv4' || kind === 'ipv6') return { kind, cidr: text };
  if (text === '') throw new InvalidRule('it has no peer');
  const [, account, id] = /^([\w-]+)\/(sg-\w+)$/.exec(text) ?? [];
  return kind === 'group' && id ? { kind, id, account } : { kind, id: text };
}
