import { createHash } from 'node:crypto';
import { arn, HOME, type Place } from '../identity.js';
import { stackId } from '../services/cloudformation.js';

interface Declaration {
  Type: string;
  Properties?: Record<string, unknown>;
  Metadata?: Record<string, unknown>;
  DeletionPolicy?: string;
  Condition?: string;
}

export interface Template {
  Description?: string;
  Parameters?: Record<string, { Default?: string; AllowedPattern?: string }>;
  Conditions?: Record<string, unknown>;
  Resources: Record<string, Declaration>;
  Outputs?: Record<string, { Value: unknown; Condition?: string }>;
}

export interface Resource<Properties = unknown> {
  logicalId: string;
  type: string;
  name: string;
  /** What `Ref` gives. */
  ref: string;
  arn: string;
  properties: Properties;
  metadata: Record<string, unknown>;
  /** It outlives the stack. */
  retained: boolean;
}

interface Circumstances {
  place?: Place;
  parameters?: Record<string, string>;
  /** Part of every generated name, as CloudFormation's random suffix is. */
  suffix?: string;
}

const ARNS: Record<string, (name: string, place: Place, path: unknown) => string> = {
  'AWS::CloudTrail::Trail': (name, place) => arn('cloudtrail', `trail/${name}`, place),
  'AWS::Events::EventBus': (name, place) => arn('events', `event-bus/${name}`, place),
  'AWS::Events::Rule': (name, place) => arn('events', `rule/${name}`, place),
  'AWS::IAM::Role': (name, { account }, path = '/') => `arn:aws:iam::${account}:role${path}${name}`,
  'AWS::Lambda::Function': (name, place) => arn('lambda', `function:${name}`, place),
  'AWS::Logs::LogGroup': (name, place) => arn('logs', `log-group:${name}:*`, place),
  'AWS::S3::Bucket': (name) => `arn:aws:s3:::${name}`,
};

const LONGEST_PREFIX = 25;

/** A long name of a stack is cut, so that a bucket's 63 characters still tell its logical id. */
function prefixOf(stackName: string): string {
  if (stackName.length <= LONGEST_PREFIX) return stackName;
  return stackName.slice(0, LONGEST_PREFIX - 6) + createHash('sha256').update(stackName).digest('hex').slice(0, 6);
}

function parameterValues({ Parameters = {} }: Template, given: Record<string, string>): Record<string, string> {
  const unknown = Object.keys(given).find((name) => !(name in Parameters));
  if (unknown) throw new Error(`The template has no parameter ${unknown}.`);
  const values = Object.entries(Parameters).map(([name, { Default, AllowedPattern = '.*' }]) => {
    const value = given[name] ?? Default;
    if (value === undefined || !new RegExp(`^(?:${AllowedPattern})$`).test(value)) {
      throw new Error(`The parameter ${name} needs a value that matches ${AllowedPattern}.`);
    }
    return [name, value];
  });
  return Object.fromEntries(values);
}

/** A template with its conditions decided, and the names that CloudFormation would give filled in. */
export class ResolvedTemplate {
  readonly resources: Resource[];
  readonly outputs: Record<string, string>;
  readonly place: Place;
  /** The parameters and pseudo parameters. */
  readonly #values: Record<string, string | undefined>;
  readonly #generatedName: (logicalId: string) => string;

  constructor(
    private readonly template: Template,
    stackName: string,
    private readonly endpoint: string,
    { place = HOME, parameters = {}, suffix = '' }: Circumstances = {},
  ) {
    this.place = place;
    const prefix = prefixOf(stackName);
    this.#generatedName = (logicalId) => `${prefix}-${logicalId}${suffix}`;
    this.#values = {
      ...parameterValues(template, parameters),
      'AWS::AccountId': place.account,
      'AWS::Region': place.region,
      'AWS::Partition': 'aws',
      'AWS::URLSuffix': 'amazonaws.com',
      'AWS::StackName': stackName,
      'AWS::StackId': stackId(stackName, place),
      'AWS::NoValue': undefined,
    };
    this.resources = Object.entries(template.Resources)
      .filter(([, { Condition }]) => this.#holds(Condition))
      .map(([logicalId, { Type, Properties, Metadata, DeletionPolicy }]) => ({
        logicalId,
        type: Type,
        ...this.#namesOf(logicalId),
        properties: this.#resolve(Properties ?? {}),
        metadata: Metadata ?? {},
        retained: DeletionPolicy === 'Retain',
      }));
    const outputs = Object.entries(template.Outputs ?? {}).filter(([, { Condition }]) => this.#holds(Condition));
    this.outputs = Object.fromEntries(outputs.map(([name, { Value }]) => [name, String(this.#resolve(Value))]));
  }

  ofType<Properties>(type: string): Resource<Properties>[] {
    return this.resources.filter((resource) => resource.type === type) as Resource<Properties>[];
  }

  #namesOf(logicalId: string): Pick<Resource, 'name' | 'ref' | 'arn'> {
    const resource = this.template.Resources[logicalId];
    if (!resource || !this.#holds(resource.Condition)) throw new Error(`The template has no resource ${logicalId}.`);
    const [, service = '', kind = ''] = resource.Type.split('::');
    const generated = this.#generatedName(logicalId);
    const given = this.#resolve(resource.Properties?.[kind === 'EventBus' ? 'Name' : `${kind}Name`]);
    const name = String(given ?? (kind === 'Bucket' ? generated.toLowerCase().slice(0, 63) : generated));
    const ownArn =
      ARNS[resource.Type]?.(name, this.place, resource.Properties?.Path) ??
      arn(service.toLowerCase(), name, this.place);
    const refs: Record<string, string> = { Queue: `${this.endpoint}/${this.place.account}/${name}`, Topic: ownArn };
    return { name, ref: refs[kind] ?? name, arn: ownArn };
  }

  #ref(name: string): string | undefined {
    return name in this.#values ? this.#values[name] : this.#namesOf(name).ref;
  }

  #holds(condition: string | undefined): boolean {
    if (condition === undefined) return true;
    const definition = this.template.Conditions?.[condition];
    if (!definition) throw new Error(`The template has no condition ${condition}.`);
    return Boolean(this.#resolve(definition));
  }

  #resolve(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#resolve(item)).filter((item) => item !== undefined);
    if (typeof value !== 'object' || value === null) return value;
    const members = Object.entries(value);
    const [key = '', operand] = members[0] ?? [];
    if (key === 'Condition' && typeof operand === 'string') return this.#holds(operand);
    // The other branch may name a resource that does not exist.
    if (key === 'Fn::If') return this.#resolve(operand[this.#holds(operand[0]) ? 1 : 2]);
    if (key === 'Ref' || key.startsWith('Fn::')) return this.#evaluate(key, this.#resolve(operand));
    return Object.fromEntries(members.map(([name, member]) => [name, this.#resolve(member)]));
  }

  #evaluate(intrinsic: string, operand: unknown): unknown {
    const [first, second] = [operand].flat() as [string, string & string[]];
    switch (intrinsic) {
      case 'Ref':
        return this.#ref(first);
      case 'Fn::GetAtt':
        return this.#namesOf(first)[second.endsWith('Arn') ? 'arn' : 'name'];
      case 'Fn::Join':
        return second.join(first);
      case 'Fn::Split':
        return second.split(first);
      case 'Fn::Select':
        return second[Number(first)];
      case 'Fn::Sub':
        return first.replace(/\$\{([^}]+)\}/g, (_whole, name: string) => this.#ref(name) ?? '');
      case 'Fn::Equals':
        return first === second;
      case 'Fn::Not':
        return !first;
      case 'Fn::And':
        return [operand].flat().every(Boolean);
      case 'Fn::Or':
        return [operand].flat().some(Boolean);
      default:
        throw new Error(`The local account does not know ${intrinsic}.`);
    }
  }
}
