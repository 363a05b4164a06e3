import { NEVER } from '../condition.js';
import type { NestedStack, Place, PrefixList, Vpc } from '../model.js';
import { prefixList } from './prefix-lists.js';
import type { Case, Conditions } from './template-conditions.js';
import { isPlain } from './template-rules.js';
import { type Choices, type Evaluator, symbolOf } from './template-values.js';
import { type Attributes, isRecord, isScalar } from './values.js';

// The resources of a template that have no rules, and bear on those that do.

export interface TemplateResource {
  type: string;
  place: Place;
  properties: unknown;
  /** Its own `Condition`. */
  choices: Choices;
  isRetained: boolean;
  /** The file that the CDK has made this resource's asset from. */
  assetPath?: string;
}

export function propertiesOf({ properties }: TemplateResource, evaluator: Evaluator): Attributes {
  const chosen = evaluator.branch(properties);
  return isRecord(chosen) ? chosen : {};
}

export function nestedStack(
  { type, place, properties, choices, assetPath }: TemplateResource,
  conditions: Conditions,
): NestedStack[] {
  if (type !== 'AWS::CloudFormation::Stack' && type !== 'AWS::Serverless::Application') return [];
  const { TemplateURL, Location, Parameters } = isRecord(properties) ? properties : {};
  const outcomes = (node: unknown): Case<unknown>[] => conditions.cases(choices, (evaluator) => evaluator.value(node));
  const parameters = Object.entries(isPlain(Parameters) ? Parameters : {}).flatMap(([name, node]) => {
    const [first, second] = outcomes(node);
    const value = first && !second && isScalar(first.result) ? String(first.result) : undefined;
    // `AWS::NoValue` leaves the parameter at its default.
    return first?.result === undefined && !second
      ? []
      : [[name, { value, isPassed: value === undefined || first?.defaults.size === 0 }]];
  });
  const template = assetPath ?? symbolOf(outcomes(TemplateURL ?? Location)[0]?.result);
  return [{ place, template, parameters: Object.fromEntries(parameters) }];
}

export function vpcsOf(resource: TemplateResource, conditions: Conditions): Vpc[] {
  const { file, address } = resource.place;
  if (resource.type === 'AWS::EC2::VPC') return [{ id: address, file, dualStack: NEVER }];
  if (resource.type !== 'AWS::EC2::VPCCidrBlock') return [];
  const ranges = conditions.cases(resource.choices, (evaluator) => {
    const { VpcId, AmazonProvidedIpv6CidrBlock, Ipv6CidrBlock, Ipv6Pool, Ipv6IpamPoolId } = propertiesOf(
      resource,
      evaluator,
    );
    const provided = symbolOf(evaluator.value(AmazonProvidedIpv6CidrBlock)).toLowerCase() === 'true';
    const isIpv6 = provided || [Ipv6CidrBlock, Ipv6Pool, Ipv6IpamPoolId].some((each) => evaluator.branch(each));
    return isIpv6 ? symbolOf(evaluator.value(VpcId)) : undefined;
  });
  return ranges.flatMap(({ result: id, choices }) => (id ? [{ id, file, dualStack: conditions.holds(choices) }] : []));
}

/** A list whose entries depend on a condition is taken to hold all that it can. */
export function prefixListsOf(resource: TemplateResource, conditions: Conditions): PrefixList[] {
  if (resource.type !== 'AWS::EC2::PrefixList') return [];
  const cases = conditions.cases(resource.choices, (evaluator) => {
    const { AddressFamily, MaxEntries, Entries = [] } = propertiesOf(resource, evaluator);
    const entries = [evaluator.branch(Entries) ?? []].flat().flatMap((entry) => evaluator.branch(entry) ?? []);
    const ranges = entries.map((entry) => isPlain(entry) && evaluator.value(entry.Cidr));
    return { family: evaluator.value(AddressFamily), maxEntries: evaluator.value(MaxEntries), ranges };
  });
  const ranges = cases.flatMap(({ result }) => result.ranges);
  return [prefixList(resource.place.address, resource.place.file, { ...cases[0]?.result, ranges })];
}
