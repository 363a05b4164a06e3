import ipaddr from 'ipaddr.js';

export interface Range {
  kind: 'ipv4' | 'ipv6';
  cidr: string;
}

/** The range as EC2 stores it (host bits cleared, IPv6 in RFC 5952 form), or undefined if the text is no range. */
export function parseRange(text: string): Range | undefined {
  if (ipaddr.IPv6.isValidCIDR(text) && !text.includes('%')) {
    const network = ipaddr.IPv6.networkAddressFromCIDR(text);
    return { kind: 'ipv6', cidr: `${network.toRFC5952String()}/${prefixLength(text)}` };
  }
  // ipaddr.js would also read 010.0.0.0 as octal and 10.1 as an address.
  if (ipaddr.IPv4.isValidCIDRFourPartDecimal(text)) {
    return { kind: 'ipv4', cidr: `${ipaddr.IPv4.networkAddressFromCIDR(text)}/${prefixLength(text)}` };
  }
  return undefined;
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
