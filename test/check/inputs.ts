import { Allowance } from '../../cli/check/allowance.js';
import { predict } from '../../cli/check/predict/predict.js';
import { documentsIn } from '../../cli/check/read/document.js';
import { readDocument } from '../../cli/check/read/formats.js';
import type { Report } from '../../cli/check/report.js';
import { parseSettings } from '../../infra/settings-file.js';

export const OFFICE = '198.51.100.0/24';
export const VPN = '203.0.113.0/24';
export const APP = '10.0.1.0/24';
export const WORLD = '0.0.0.0/0';
export const ALWAYS_TWIN = { checks: { 'ipv6-twin': { when: 'always' } } };

/** The report on these inputs, each a file's text or a value to save as JSON. */
export function check(inputs: unknown, settings: unknown = {}): Report {
  const texts = [inputs].flat().map((input) => (typeof input === 'string' ? input : JSON.stringify(input)));
  const allowance = new Allowance();
  const readings = texts.flatMap((text, at) =>
    [...documentsIn(text)].map((document) =>
      readDocument(document, `input-${at + 1}${document.line ?? ''}`, allowance),
    ),
  );
  return predict(readings, parseSettings(settings), Date.parse('2026-06-01'));
}

export function found({ findings }: Report): string[] {
  return findings.map(({ check, address }) => `${check} ${address}`);
}

export function unresolved(report: Report): string[] {
  return report.unresolved.map(({ address }) => address);
}

export function permission(protocol: string, from: number, to: number, ...ranges: string[]): object {
  return {
    IpProtocol: protocol,
    FromPort: from,
    ToPort: to,
    IpRanges: ranges.filter((range) => !range.includes(':')).map((CidrIp) => ({ CidrIp })),
    Ipv6Ranges: ranges.filter((range) => range.includes(':')).map((CidrIpv6) => ({ CidrIpv6 })),
  };
}

export function described(GroupId: string, GroupName: string, ...IpPermissions: object[]): object {
  return { GroupId, GroupName, VpcId: 'vpc-0a', IpPermissions, IpPermissionsEgress: [] };
}
