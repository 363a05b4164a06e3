import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { parseRange, prefixLength } from '../../../core/rules/cidr.js';
import { BadInput } from '../../../files/bad-input.js';
import type { Allowance } from '../allowance.js';
import { isRecord, isScalar, textOf, Unknown } from './values.js';

const section = <Entry extends z.ZodType>(entry: Entry): z.ZodType<Record<string, z.output<Entry>>> =>
  z
    .record(z.string(), entry)
    .nullish()
    .transform((entries) => entries ?? {});

export const templateSchema = z.object({
  Transform: z.unknown().optional(),
  Parameters: section(
    z.object({
      Type: z.string().default('String'),
      Default: z.unknown().optional(),
      AllowedValues: z.array(z.unknown()).optional(),
      NoEcho: z.unknown().optional(),
    }),
  ),
  Mappings: section(z.unknown()),
  Conditions: section(z.unknown()),
  Resources: z.record(z.string(), z.unknown()),
});
type Parsed = z.infer<typeof templateSchema>;

/** With `isPassed`, a parameter's `Default` is what the parent stack gives it. */
export interface Template extends Parsed {
  Parameters: Record<string, Parsed['Parameters'][string] & { isPassed?: boolean }>;
}

/** Which way each `Fn::If` is taken. */
export type Choices = ReadonlyMap<string, boolean>;

/** Thrown at an `Fn::If` whose condition is not among the choices. */
export class Undecided {
  constructor(readonly condition: string) {}
}

const MAX_TEXT = 10_000;
const MAX_STEPS = 10_000;
const MAX_DEPTH = 200;

const OWN_ID = /^AWS::EC2::(SecurityGroup\.(GroupId|Id)|VPC\.VpcId|PrefixList\.PrefixListId)$/;
/** An attribute of these is the property of the same name. A custom resource or a nested stack may answer anything. */
const STATES_ATTRIBUTES = /^AWS::(?!CloudFormation::|Serverless::)/;

/** The name and argument of an intrinsic function. */
export function callIn(node: unknown): [name: string, argument: unknown] | undefined {
  const [entry, other] = isRecord(node) ? Object.entries(node) : [];
  return entry && !other && (entry[0] === 'Ref' || entry[0].startsWith('Fn::')) ? entry : undefined;
}

/** Works out intrinsic functions, for one set of choices. */
export class Evaluator {
  /** The parameters whose defaults were used. */
  readonly defaults = new Map<string, string>();
  private steps = 0;
  private depth = 0;

  constructor(
    private readonly template: Template,
    private readonly choices: Choices,
    private readonly allowance: Allowance,
  ) {}

  /** The node with any `Fn::If` around it taken, and nothing within it worked out. */
  branch(node: unknown): unknown {
    this.allowance.spend('steps', sizeOf(node));
    const [name, argument] = callIn(node) ?? [];
    if (name === 'Ref' && argument === 'AWS::NoValue') return undefined;
    if (name !== 'Fn::If' || !Array.isArray(argument)) return node ?? undefined;
    const condition = literal(argument[0], 'the condition of an Fn::If');
    const holds = this.choices.get(condition);
    if (holds === undefined) throw new Undecided(condition);
    return this.branch(argument[holds ? 1 : 2]);
  }

  value(given: unknown): unknown {
    if (++this.steps > MAX_STEPS || ++this.depth > MAX_DEPTH) {
      throw new BadInput(
        `has an expression that refers to itself, or goes past the limit of ${MAX_STEPS} parts or ${MAX_DEPTH} levels.`,
      );
    }
    const value = this.evaluate(this.branch(given));
    this.allowance.spend('steps', 1 + sizeOf(value));
    this.depth--;
    return value;
  }

  private evaluate(node: unknown): unknown {
    if (Array.isArray(node)) return node.map((item) => this.value(item)).filter((item) => item !== undefined);
    if (typeof node === 'string' && node.includes('{{resolve:')) return new Unknown('is a dynamic reference', node);
    const [name, argument] = callIn(node) ?? [];
    if (name === undefined) return node;
    if (name === 'Ref' && typeof argument === 'string') return this.ref(argument);
    if (name === 'Fn::Sub') return this.substitute(argument);
    const given = this.value(argument);
    const found =
      name === 'Fn::GetAtt' ? this.attribute([given].flat().map(symbolOf).join('.')) : this.apply(name, [given].flat());
    return (
      found ?? new Unknown(`comes from ${name}, which is not known until deployment`, `${name}(${symbolOf(given)})`)
    );
  }

  private apply(name: string, [first, second, third]: unknown[]): unknown {
    if (name === 'Fn::Select' && Array.isArray(second)) return isScalar(first) ? second[Number(first)] : undefined;
    if (name === 'Fn::Split' && typeof second === 'string')
      return second.split(literal(first, 'the delimiter of an Fn::Split'));
    if (name === 'Fn::Join' && Array.isArray(second))
      return joined(second, literal(first, 'the delimiter of an Fn::Join'));
    if (name === 'Fn::Cidr') return subnets(first, second, third);
    if (name !== 'Fn::FindInMap') return undefined;
    const within = (map: unknown, key: unknown): unknown =>
      isRecord(map) && isScalar(key) && Object.hasOwn(map, String(key)) ? map[String(key)] : undefined;
    return this.value([first, second, third].reduce(within, this.template.Mappings));
  }

  private ref(name: string): unknown {
    if (!Object.hasOwn(this.template.Parameters, name))
      return new Unknown(`is ${name}, which is not known until deployment`, name);
    const { Type: type = '', Default: given, NoEcho: hidden, isPassed } = this.template.Parameters[name] ?? {};
    const unknown = (why: string): Unknown => new Unknown(`is the parameter ${name}, which ${why}`, name);
    // Its default is the name of an SSM parameter, not the value.
    if (type.startsWith('AWS::SSM::Parameter::Value')) return unknown('is read from SSM at deployment');
    if (symbolOf(hidden).toLowerCase() === 'true') return unknown('is NoEcho');
    if (!isScalar(given) || given === '')
      return unknown(isPassed ? 'the parent stack sets at deployment' : 'has no default');
    if (!isPassed) this.defaults.set(name, String(given));
    return type.includes('List')
      ? String(given)
          .split(',')
          .map((item) => item.trim())
      : this.value(given);
  }

  private attribute(path: string): unknown {
    const [name = '', ...steps] = path.split('.');
    const attribute = steps.join('.');
    const resource = this.template.Resources[name];
    const { Type: type, Properties: properties } = isRecord(resource) ? resource : {};
    if (OWN_ID.test(`${symbolOf(type)}.${attribute}`)) return this.ref(name);
    const property = /endpoint\.Port$/i.test(attribute) ? 'Port' : attribute;
    const isStated =
      STATES_ATTRIBUTES.test(symbolOf(type)) && isRecord(properties) && Object.hasOwn(properties, property);
    return (
      (isStated && this.value(properties[property])) ||
      new Unknown(`is ${path}, which is not known until deployment`, path)
    );
  }

  private substitute(argument: unknown): unknown {
    const [text, variables] = [argument].flat();
    if (typeof text !== 'string') return new Unknown('comes from a malformed Fn::Sub');
    const parts = text.split(/\$\{([^!{}][^{}]*)\}/).map((part, at) => {
      if (at % 2 === 0) return this.value(part);
      if (isRecord(variables) && Object.hasOwn(variables, part)) return this.value(variables[part]);
      return part.includes('.') ? this.attribute(part) : this.ref(part);
    });
    return joined(
      parts.filter((part) => part !== ''),
      '',
    );
  }
}

/** The steps that it takes to look through a value. */
function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length >> 4;
  if (Array.isArray(value)) return value.length;
  return isRecord(value) ? Object.keys(value).length : 0;
}

/** For an argument that CloudFormation takes only as it is written. */
function literal(value: unknown, what: string): string {
  if (isScalar(value)) return String(value);
  throw new BadInput(`has something other than text as ${what}.`);
}

/** `Fn::Cidr` of an IPv4 range. A template never states an IPv6 one, which AWS assigns. */
function subnets(block: unknown, howMany: unknown, hostBits: unknown): string[] | undefined {
  const range = parseRange(textOf(block) ?? '');
  const [length, bits] = [Number(symbolOf(howMany)), Number(symbolOf(hostBits))];
  if (
    range?.kind !== 'ipv4' ||
    !(length >= 1 && length <= 256 && length * 2 ** bits <= 2 ** (32 - prefixLength(range.cidr)))
  )
    return undefined;
  const start = Buffer.from(ipaddr.parseCIDR(range.cidr)[0].toByteArray()).readUInt32BE();
  return Array.from({ length }, (_, at) => `${ipaddr.parse(String(start + at * 2 ** bits))}/${32 - bits}`);
}

function joined(parts: unknown[], separator: string): unknown {
  if (parts.length === 1) return parts[0];
  const text = parts.map((part) => (part instanceof Unknown ? `\${${part.symbol}}` : symbolOf(part))).join(separator);
  if (text.length > MAX_TEXT)
    throw new BadInput(`has an expression whose text is longer than the limit of ${MAX_TEXT} characters.`);
  const unknown = parts.find((part) => part instanceof Unknown);
  return unknown ? new Unknown(unknown.why, text) : text;
}

/** The value, or the text that stands for it. */
export function symbolOf(value: unknown): string {
  if (value instanceof Unknown) return value.symbol ?? '';
  if (Array.isArray(value)) return value.map(symbolOf).join(', ');
  return isScalar(value) ? String(value) : (JSON.stringify(value) ?? '');
}
