import { DIRECTIONS, type Direction } from '../../../core/rules/rule.js';
import { BadInput } from '../../../files/bad-input.js';
import type { Allowance } from '../allowance.js';
import { NEVER } from '../condition.js';
import type { Place, PrefixList, Reading, Sighting, Unresolved, Vpc } from '../model.js';
import { prefixList } from './prefix-lists.js';
import { shaped } from './shaped.js';
import { Conditions } from './template-conditions.js';
import { isPlain, ruleCases, templateOwner } from './template-rules.js';
import { type Choices, type Evaluator, symbolOf, type Template, templateSchema } from './template-values.js';
import { type Attributes, isRecord, isScalar, knownTags, textOf } from './values.js';

const RULES_PROPERTY = { ingress: 'SecurityGroupIngress', egress: 'SecurityGroupEgress' };

const GROUP_PROPERTIES = ['GroupDescription', 'GroupName', 'Tags', 'VpcId', ...Object.values(RULES_PROPERTY)];

/** These add no rule to a group, but through `Fn::ForEach`. */
const HARMLESS_TRANSFORM = /^AWS::(Serverless|LanguageExtensions|SecretsManager|CodeDeployBlueGreen)/;

interface Resource {
  type: string;
  place: Place;
  properties: unknown;
  /** Its own `Condition`. */
  choices: Choices;
  isRetained: boolean;
  /** The file that the CDK has made this resource's asset from. */
  assetPath?: string;
}

export function readTemplate(value: unknown, file: string, lines: Map<string, number>, allowance: Allowance): Reading {
  const template = shaped(templateSchema, value, 'CloudFormation template');
  const conditions = new Conditions(template, allowance);
  const placeOf = (address: string): Place => ({ file, line: lines.get(address), address });
  const unresolved = unexpanded(template, placeOf);
  const resources = Object.entries(template.Resources).flatMap(([name, resource]): Resource[] => {
    if (isMacro(name, resource)) return [];
    if (!isRecord(resource) || typeof resource.Type !== 'string')
      throw new BadInput(`has a resource with no Type: ${name}.`);
    const choices = new Map(isScalar(resource.Condition) ? [[String(resource.Condition), true]] : []);
    const isRetained = symbolOf(resource.DeletionPolicy).startsWith('Retain');
    const assetPath = isRecord(resource.Metadata) ? textOf(resource.Metadata['aws:asset:path']) : undefined;
    return [
      { type: resource.Type, place: placeOf(name), properties: resource.Properties, choices, isRetained, assetPath },
    ];
  });
  const groups = new Map(
    resources.filter(({ type }) => type === 'AWS::EC2::SecurityGroup').map((each) => [each.place.address, each]),
  );
  allowance.spend('groups', groups.size);
  const sightings = [
    ...[...groups.values()].map((group) => ({
      ...groupSighting(group, conditions),
      complete: unresolved.length === 0,
    })),
    ...DIRECTIONS.flatMap((direction) =>
      resources
        .filter(({ type }) => type === `AWS::EC2::${RULES_PROPERTY[direction]}`)
        .flatMap((resource) => ruleSightings(resource, direction, groups, conditions)),
    ),
  ];
  return {
    sightings,
    vpcs: resources.flatMap((resource) => vpcsOf(resource, conditions)),
    prefixLists: resources.flatMap((resource) => prefixListsOf(resource, conditions)),
    nested: resources.flatMap(nestedStack),
    unresolved,
  };
}

function nestedStack({ type, place, properties, assetPath }: Resource): NonNullable<Reading['nested']> {
  if (type !== 'AWS::CloudFormation::Stack' && type !== 'AWS::Serverless::Application') return [];
  const location = assetPath ?? (isRecord(properties) && JSON.stringify(properties.TemplateURL ?? properties.Location));
  // The location may be put together by Fn::Sub or Fn::Join, which leave its end as it is.
  return [{ place, template: (location || '').match(/[\w.-]{1,200}\.(json|ya?ml|template)\b/g)?.at(-1) }];
}

function isMacro(name: string, resource: unknown): boolean {
  return (
    name.startsWith('Fn::') ||
    (isRecord(resource) && (!isPlain(resource) || symbolOf(resource.Type).endsWith('::MODULE')))
  );
}

/** What CloudFormation expands only at deployment. */
function unexpanded({ Transform, Resources }: Template, placeOf: (address: string) => Place): Unresolved[] {
  const transforms = [Transform ?? []]
    .flat()
    .filter((name) => !(typeof name === 'string' && HARMLESS_TRANSFORM.test(name)));
  const macros = Object.entries(Resources)
    .filter(([name, resource]) => isMacro(name, resource))
    .filter(
      ([name, body]) => !name.startsWith('Fn::ForEach') || JSON.stringify(body).includes('AWS::EC2::SecurityGroup'),
    )
    .map(([name]) => name);
  const reason = 'CloudFormation expands this at deployment. Check the processed template as well.';
  return [...(transforms.length > 0 ? ['Transform'] : []), ...macros].map((name) => ({ ...placeOf(name), reason }));
}

function propertiesOf({ properties }: Resource, evaluator: Evaluator): Attributes {
  const chosen = evaluator.branch(properties);
  return isRecord(chosen) ? chosen : {};
}

function groupSighting(group: Resource, conditions: Conditions): Sighting {
  const { place, choices } = group;
  const owners = DIRECTIONS.map((direction) => {
    const lists = conditions.cases(choices, (evaluator) => {
      const properties = propertiesOf(group, evaluator);
      return isPlain(properties) ? evaluator.branch(properties[RULES_PROPERTY[direction]]) : properties;
    });
    const entries = lists.flatMap((list) =>
      [list.result].flat().flatMap((entry) => ruleCases(entry, direction, list.choices, conditions)),
    );
    return templateOwner(entries, { place, direction, form: 'inline' }, conditions);
  });

  /** The value, if no condition changes it. */
  const settled = (pick: (properties: Attributes, evaluator: Evaluator) => unknown): unknown => {
    const [first, second] = conditions.cases(choices, (evaluator) =>
      evaluator.value(pick(propertiesOf(group, evaluator), evaluator)),
    );
    return second ? undefined : first?.result;
  };
  const tags = isRecord(group.properties) ? [group.properties.Tags].flat().filter(isRecord) : [];
  const info = {
    name: textOf(settled(({ GroupName }) => GroupName)) ?? '',
    vpcId: textOf(symbolOf(settled(({ VpcId }) => VpcId))),
    tags: knownTags(tags.map((tag) => [tag.Key, settled(() => tag.Value)])),
  };
  const doubts = Object.keys(isPlain(group.properties) ? group.properties : {})
    .filter((name) => !GROUP_PROPERTIES.includes(name))
    .map((name) => ({ place, reason: `A security group has no property ${name}, so it was not read.` }));
  return { id: place.address, place, role: 'defined', info, owners, doubts };
}

function ruleSightings(
  resource: Resource,
  direction: Direction,
  groups: Map<string, Resource>,
  conditions: Conditions,
): Sighting[] {
  const { place } = resource;
  const targets = conditions.cases(resource.choices, (evaluator) => {
    const { GroupId, GroupName } = propertiesOf(resource, evaluator);
    return symbolOf(evaluator.value(GroupId) ?? evaluator.value(GroupName));
  });
  return targets.map((target) => {
    const choices = new Map([...(groups.get(target.result)?.choices ?? []), ...target.choices]);
    const cases = ruleCases(resource.properties ?? {}, direction, choices, conditions);
    const owners = [
      templateOwner(cases, { place, direction, form: 'single', isRetained: resource.isRetained }, conditions),
    ];
    return target.result && conditions.allowsDefaults(target)
      ? { id: target.result, place, role: 'mentioned', owners }
      : { id: `the group of ${place.address}`, place, role: 'unidentified', owners };
  });
}

function vpcsOf(resource: Resource, conditions: Conditions): Vpc[] {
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
function prefixListsOf(resource: Resource, conditions: Conditions): PrefixList[] {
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
