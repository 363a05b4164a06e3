import { EC2Client, type Filter, paginateDescribeSecurityGroups, type SecurityGroup } from '@aws-sdk/client-ec2';
import { plainText } from '../core/alerts/plain-text.js';
import { nearest } from '../core/policy/input-problems.js';
import { GROUP_ID, type Group } from '../core/rules/group.js';
import { groupFromEc2 } from '../functions/aws/ec2-shapes.js';
import { needing } from './aws-access.js';
import { EXIT, Failure } from './failure.js';
import { incidentIdOf } from './incidents.js';
import { type Session, whereText } from './session.js';
import { groupText } from './text/rules.js';

interface Candidate {
  groupId: string;
  groupName: string;
  nameTag?: string;
  vpcId?: string;
}

/** The id of the group that a user means by an id, a name, or the `Name` tag that the console shows. */
export async function findGroup(session: Session, typed: string): Promise<string> {
  const text = typed.trim();
  if (text === '') throw new Failure(EXIT.badInput, "The group is empty. Give a group's id or name.");
  const id = text.toLowerCase();
  if (GROUP_ID.test(id) && (await isKnown(session, id))) return id;

  const exact = await describe(session, [{ Name: 'group-name', Values: [text] }]);
  // `*` and `?` in a filter are wildcards.
  let matches = exact.filter((group) => group.groupName === text);
  if (matches.length === 0) {
    const all = await describe(session);
    matches = all.filter((group) => group.groupName.toLowerCase() === id);
    if (matches.length === 0) matches = all.filter((group) => group.nameTag?.toLowerCase() === id);
    if (matches.length === 0) throw noSuchGroup(session, text, all);
  }
  const [only] = matches;
  if (only && matches.length === 1) return only.groupId;
  const candidates = matches.map((group) => `\n  ${groupText(group)} in ${group.vpcId}`).join('');
  throw new Failure(
    EXIT.badInput,
    `${matches.length} groups are called "${plainText(text)}". Give the id of one:${candidates}`,
  );
}

/** The group as EC2 shows it to the user. */
export async function describeGroup(session: Session, groupId: string): Promise<Group | undefined> {
  return (await listGroups(session, [{ Name: 'group-id', Values: [groupId] }])).map(groupFromEc2)[0];
}

/** A deleted group is known by its history or the ledger. */
async function isKnown(session: Session, groupId: string): Promise<boolean> {
  try {
    if ((await describe(session, [{ Name: 'group-id', Values: [groupId] }])).length > 0) return true;
  } catch (error) {
    // An id needs no look-up, so the right to invoke the control function is enough to use one.
    if (error instanceof Failure && error.exitCode === EXIT.noAccess) return true;
    throw error;
  }
  const unknown = (error: Failure): false | Promise<never> =>
    error.exitCode === EXIT.badInput ? false : Promise.reject(error);
  const history = await session.control({ action: 'history', groupId, limit: 1 }).catch(unknown);
  // One that lived for only seconds has no snapshot.
  return (
    (history && history.snapshots.length > 0) || session.control({ action: 'show', groupId }).then(() => true, unknown)
  );
}

function noSuchGroup(session: Session, text: string, all: Candidate[]): Failure {
  const spellings = ({ groupId, groupName, nameTag }: Candidate): string[] => [
    groupId,
    groupName,
    nameTag ?? groupName,
  ];
  const guess = nearest(text, all.flatMap(spellings));
  const meant = all.find((group) => guess !== undefined && spellings(group).includes(guess));
  const advice = meant ? `Did you mean ${groupText(meant)}?` : adviceFor(text);
  return new Failure(EXIT.badInput, `There is no group "${plainText(text)}" in ${whereText(session)}. ${advice}`);
}

function adviceFor(text: string): string {
  if (incidentIdOf(text)) return "That is an incident's id, which only restore and accept take.";
  if (/^inc-/i.test(text))
    return "An incident's id is inc- and 16 hexadecimal digits. `sg-guardrail status` lists the open ones.";
  return 'Check --region and --profile. A deleted group needs its id, which `sg-guardrail changes` shows.';
}

async function describe(session: Session, filters?: Filter[]): Promise<Candidate[]> {
  return (await listGroups(session, filters)).map(({ GroupId = '', GroupName = '', VpcId, Tags }) => ({
    groupId: GroupId,
    groupName: GroupName,
    nameTag: Tags?.find((tag) => tag.Key === 'Name')?.Value,
    vpcId: VpcId,
  }));
}

function listGroups({ access }: Session, Filters?: Filter[]): Promise<SecurityGroup[]> {
  const read = async (): Promise<SecurityGroup[]> => {
    const groups: SecurityGroup[] = [];
    const pages = paginateDescribeSecurityGroups({ client: new EC2Client(access), pageSize: 1000 }, { Filters });
    for await (const page of pages) groups.push(...(page.SecurityGroups ?? []));
    return groups;
  };
  return needing('ec2:DescribeSecurityGroups', read());
}
