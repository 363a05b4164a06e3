import type { AwsSecurityFinding } from '@aws-sdk/client-securityhub';
import { cliLine, isId } from '../../core/alerts/commands.js';
import { shortened, shortLine } from '../../core/alerts/plain-text.js';
import type { Parcel } from '../../core/channels/parcel.js';
import { isoTime } from '../../core/time.js';
import type { Deployment } from '../aws/deployment.js';
import type { ImportFindings } from '../aws/findings.js';
import type { Clock } from '../ports.js';
import type { Channel } from './channel.js';

const LABELS = { critical: 'CRITICAL', warning: 'MEDIUM', info: 'INFORMATIONAL' } as const;
const TYPES = ['Software and Configuration Checks/AWS Security Best Practices/Network Reachability'];

type Home = Pick<Deployment, 'account' | 'region' | 'partition'>;

export function securityHub(home: Home, importFindings: ImportFindings, clock: Clock): Channel {
  return {
    atOnce: 100,
    async send(parcels, _secret, timeout) {
      const failures = await importFindings(
        parcels.map((parcel) => findingOf(parcel, home, clock.now())),
        timeout,
      );
      const [first] = failures;
      if (!first) return { result: 'taken', said: 'imported' };
      const only = parcels.flatMap(({ key }) =>
        failures.some(({ Id }) => Id === findingId(home.region, key)) ? key : [],
      );
      const said = shortLine(`${first.ErrorCode}: ${first.ErrorMessage}`, 300);
      return { result: 'rejected', said, only: only.length === failures.length ? only : undefined };
    },
  };
}

function findingId(region: string, key: string): string {
  return `sg-guardrail/${region}/${key}`;
}

function findingOf(parcel: Parcel, { account, region, partition }: Home, now: number): AwsSecurityFinding {
  const { key, state, outline, alert, opened } = parcel;
  const groupId = isId(alert?.groupId) ? alert.groupId : undefined;
  const Severity = { Label: LABELS[alert?.test ? 'info' : (opened?.severity ?? 'warning')] };
  const story = outline.sections.map(({ title, lines }) => `${title}: ${lines.join(' ')}`);
  const [status] = cliLine({ region }, groupId ? ['status', groupId] : ['status']);
  return {
    SchemaVersion: '2018-10-08',
    Id: findingId(region, key),
    ProductArn: `arn:${partition}:securityhub:${region}:${account}:product/${account}/default`,
    GeneratorId: 'sg-guardrail',
    AwsAccountId: account,
    CreatedAt: isoTime(Math.min(opened?.first || now, now)),
    // Security Hub passes over an update that is no later than the one before, and two alerts may share a millisecond.
    UpdatedAt: isoTime(now),
    Title: shortened(outline.headline, 256),
    Description: shortened([outline.standing, ...story].join('\n'), 1024),
    Types: TYPES,
    Severity,
    FindingProviderFields: { Types: TYPES, Severity },
    Remediation: { Recommendation: { Text: `This shows what is open, and the command that answers it: ${status}` } },
    ProductFields: { 'sg-guardrail/incidentId': key },
    Resources: [
      groupId
        ? { Type: 'AwsEc2SecurityGroup', Id: `arn:${partition}:ec2:${region}:${account}:security-group/${groupId}` }
        : { Type: 'AwsAccount', Id: `AWS::::Account:${account}` },
    ],
    RecordState: state === 'open' ? 'ACTIVE' : 'ARCHIVED',
    Sample: alert?.test,
  };
}
