import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';

interface Range {
  kind: 'ipv4' | 'ipv6';
  cidr: string;
}

/** The range as EC2 stores it (host bits cleared, IPv6 in RFC 5952 form), or undefined if the text is no range. */
export function parseRange(text: string): Range | undefined {
  // A sweep reads 150,000 of these. ipaddr.js's own CIDR functions throw to say no, and are several times slower.
  const [, address = '', length] = /^([\da-f:.]+)\/(\d+)$/i.exec(text) ?? [];
  const bits = Number(length);
  if (bits <= 32 && isIPv4(address)) {
    return { kind: 'ipv4', cidr: `${clearHostBits(address.split('.').map(Number), 8, bits).join('.')}/${bits}` };
  }
  if (bits <= 128 && isIPv6(address)) {
    // Left to itself, ipaddr.js reads ::1.2.3.4 as ::ffff:1.2.3.4.
    const { parts } = ipaddr.IPv6.parse(address.includes('.') ? rfc5952(address) : address);
    const network = clearHostBits(parts, 16, bits).map((part) => part.toString(16));
    return { kind: 'ipv6', cidr: `${rfc5952(network.join(':'))}/${bits}` };
  }
  return undefined;
}

function clearHostBits(parts: number[], partBits: number, prefixBits: number): number[] {
  return parts.map((part, index) => {
    const hostBits = Math.min(partBits, Math.max(0, (index + 1) * partBits - prefixBits));
    return (part >> hostBits) << hostBits;
  });
}

function rfc5952(address: string): string {
  return new URL(`http://[${address}]`).hostname.slice(1, -1);
}

export function prefixLength(cidr: string): number {
  return Number(cidr.slice(cidr.indexOf('/') + 1));
}

export function rangeContains(outer: string, inner: string): boolean {
  const [network, bits] = ipaddr.parseCIDR(outer);
  const [address, innerBits] = ipaddr.parseCIDR(inner);
  return network.kind() === address.kind() && bits <= innerBits && address.match(network, bits);
}

/** Gives, for any range, those of `cidrs` that contain it, at one look-up for each prefix length in use. */
export function containingRanges(cidrs: Iterable<string>): (cidr: string) => string[] {
  const known = new Set(cidrs);
  const lengths = [...new Set([...known].map(prefixLength))];
  return (cidr) => {
    const address = cidr.slice(0, cidr.indexOf('/'));
    return lengths
      .filter((length) => length <= prefixLength(cidr))
      .flatMap((length) => parseRange(`${address}/${length}`)?.cidr ?? [])
      .filter((wider) => known.has(wider));
  };
}
