import { DIRECTIONS, type Direction } from '../../../core/rules/rule.js';
import { BadInput } from '../../../files/bad-input.js';
import type { Allowance } from '../allowance.js';
import type { Place, Reading, Sighting, Unresolved } from '../model.js';
import { shaped } from './shaped.js';
import { Conditions } from './template-conditions.js';
import { isPlain, ruleCases, templateOwner } from './template-rules.js';
import { nestedStack, prefixListsOf, propertiesOf, type TemplateResource, vpcsOf } from './template-surroundings.js';
import { type Evaluator, symbolOf, type Template, templateSchema } from './template-values.js';
import { type Attributes, isRecord, isScalar, knownTags, textOf } from './values.js';

const RULES_PROPERTY = { ingress: 'SecurityGroupIngress', egress: 'SecurityGroupEgress' };

const GROUP_PROPERTIES = ['GroupDescription', 'GroupName', 'Tags', 'VpcId', ...Object.values(RULES_PROPERTY)];

/** These add no rule to a group, but through `Fn::ForEach`. */
const HARMLESS_TRANSFORM = /^AWS::(Serverless|LanguageExtensions|SecretsManager|CodeDeployBlueGreen)/;

const STEPS_PER_RESOURCE = 10;

/** What may bring a rule in from within an `Fn::ForEach`. */
const MAY_HAVE_RULES = /AWS::(EC2::SecurityGroup|CloudFormation::Stack|Serverless::Application)|::MODULE/;

export function readTemplate(value: unknown, file: string, lines: Map<string, number>, allowance: Allowance): Reading {
  const template = shaped(templateSchema, value, 'CloudFormation template');
  const asNested: Reading['asNested'] = (name, passed) => {
    const Parameters = Object.entries(template.Parameters).map(([key, parameter]) => {
      const given = Object.hasOwn(passed, key) ? passed[key] : undefined;
      return [key, given ? { ...parameter, Default: given.value, isPassed: given.isPassed } : parameter];
    });
    return {
      ...readParsed({ ...template, Parameters: Object.fromEntries(Parameters) }, name, lines, allowance),
      asNested,
    };
  };
  return { ...readParsed(template, file, lines, allowance), asNested };
}

function readParsed(template: Template, file: string, lines: Map<string, number>, allowance: Allowance): Reading {
  allowance.spend('steps', STEPS_PER_RESOURCE * (1 + Object.keys(template.Resources).length));
  const conditions = new Conditions(template, allowance);
  const placeOf = (address: string): Place => ({ file, line: lines.get(address), address });
  const unresolved = unexpanded(template, placeOf);
  const resources = Object.entries(template.Resources).flatMap(([name, resource]): TemplateResource[] => {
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
    nested: resources.flatMap((resource) => nestedStack(resource, conditions)),
    unresolved,
  };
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
    .filter(([name, body]) => !name.startsWith('Fn::ForEach') || MAY_HAVE_RULES.test(JSON.stringify(body)))
    .map(([name]) => name);
  const reason = 'CloudFormation expands this at deployment. Check the processed template as well.';
  return [...(transforms.length > 0 ? ['Transform'] : []), ...macros].map((name) => ({ ...placeOf(name), reason }));
}

function groupSighting(group: TemplateResource, conditions: Conditions): Sighting {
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
  resource: TemplateResource,
  direction: Direction,
  groups: Map<string, TemplateResource>,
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
