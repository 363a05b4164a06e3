import { EC2Client } from '@aws-sdk/client-ec2';
import { plainText } from '../../core/alerts/plain-text.js';
import { counted } from '../../core/counted.js';
import { groupBy } from '../../core/group-by.js';
import { rulesOf } from '../../core/model/known-rules.js';
import { distinct } from '../../core/rules/diff.js';
import type { Group } from '../../core/rules/group.js';
import type { Rule } from '../../core/rules/rule.js';
import { ec2Reads } from '../../functions/aws/ec2-reads.js';
import { type AccessOptions, awsAccess } from '../account-access.js';
import { needing } from '../aws-access.js';
import { readEach } from '../check/inputs.js';
import { existingGroups } from '../check/model.js';
import { SHOW_PLAN } from '../check/read/mistakes.js';
import { EXIT, Failure } from '../failure.js';
import { LIST_RULES } from './hand-over.js';
import { type PlanInput, readWithTargets } from './plan-input.js';

interface Inputs {
  plans: PlanInput[];
  /** The rules that EC2 holds, by group. */
  live: Map<string, Rule[]>;
}

/** Throws `Failure`. */
export async function readPlansAndRules(
  files: string[],
  options: { live?: boolean; profile?: string; region?: string },
): Promise<Inputs> {
  const inputs = readEach(files, readWithTargets);
  const plans = inputs.filter((input): input is PlanInput => input.format === 'plan');
  const other = inputs.find(({ format }) => format !== 'plan' && format !== 'listing');
  const refuse = (message: string): Failure => new Failure(EXIT.badInput, plainText(message));
  if (other)
    throw refuse(
      `imports needs a plan, and not the ${other.format} in ${other.file}. It writes blocks only for Terraform and OpenTofu.`,
    );
  if (plans.length === 0) throw refuse(`None of the files is a plan. ${SHOW_PLAN.replace('check that', 'name that')}`);
  const listings = inputs.filter(({ format }) => format === 'listing');
  if (listings.length === 0 && !options.live)
    throw refuse(`Pass --live, or name the output of ${LIST_RULES} beside the plan.`);
  const partial = listings.find(({ unresolved }) => unresolved.length > 0);
  if (partial) throw refuse(`${partial.file}: ${partial.unresolved[0]?.reason}`);

  const wanted = new Map(plans.flatMap((plan) => [...existingGroups(plan)]));
  const sightings = listings.flatMap((listing) => listing.sightings).filter(({ id }) => wanted.has(id));
  // Of two listings of a rule, the one that has its id wins.
  const idsLast = (rules: Rule[]): Rule[] => distinct(rules.toSorted((a, b) => Number(!!a.id) - Number(!!b.id)));
  const listed = [...groupBy(sightings, ({ id }) => id)].map(
    ([id, all]) => [id, idsLast(all.flatMap(({ existing }) => rulesOf(existing)))] as const,
  );
  const live = new Map([...listed, ...(options.live ? await liveRules([...wanted.keys()], options) : [])]);
  if (wanted.size > 0 && live.size === 0) {
    const [where, advice] = options.live
      ? ['the account', 'Check --region and --profile.']
      : ['the listing', 'List the account and region that the plan is for.'];
    throw refuse(`The plan does not match ${where}, which has none of its ${counted(wanted.size, 'group')}. ${advice}`);
  }
  return { plans, live };
}

async function liveRules(groupIds: string[], options: AccessOptions): Promise<[string, Rule[]][]> {
  const client = new EC2Client({ ...(await awsAccess(options)), maxAttempts: 8 });
  const ec2 = ec2Reads(client, client);
  const wanted = new Set(groupIds);
  const pages = async (): Promise<Group[][]> => {
    const found: Group[][] = [];
    for await (const page of ec2.groupPages()) found.push(page.filter(({ id }) => wanted.has(id)));
    return found;
  };
  const groups: Group[] = [];
  for (const page of await needing('ec2:DescribeSecurityGroups', pages())) {
    groups.push(...(await needing('ec2:DescribeSecurityGroupRules', ec2.withRuleDetails(page))));
  }
  return groups.map(({ id, rules }) => [id, rules]);
}
