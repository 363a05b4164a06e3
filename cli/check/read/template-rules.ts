import type { Direction, Peer } from '../../../core/rules/rule.js';
import type { Owner, Place } from '../model.js';
import type { Case, Conditions } from './template-conditions.js';
import { type Choices, callIn, type Evaluator, symbolOf } from './template-values.js';
import { type Attributes, isRecord, type Read, readRules, textOf, Unknown, type Written } from './values.js';

const PEER_PROPERTIES = Object.entries({
  CidrIp: 'ipv4',
  CidrIpv6: 'ipv6',
  SourcePrefixListId: 'prefix-list',
  DestinationPrefixListId: 'prefix-list',
  SourceSecurityGroupId: 'group',
  DestinationSecurityGroupId: 'group',
  SourceSecurityGroupName: 'group',
} satisfies Record<string, Peer['kind']>);

/** A mapping whose keys are all there to see: no function or macro supplies any. */
export function isPlain(node: unknown): node is Attributes {
  return isRecord(node) && !callIn(node) && !('Fn::Transform' in node);
}

/** One entry of a group's list, or the properties of a rule resource, in each way that its `Fn::If`s can go. */
export function ruleCases(
  node: unknown,
  direction: Direction,
  given: Choices,
  conditions: Conditions,
): Case<Written | Unknown | undefined>[] {
  const cases = conditions.cases(given, (evaluator) => writtenRule(node, direction, evaluator));
  conditions.allowance.spend('rules', cases.filter(({ result }) => result !== undefined).length);
  return cases;
}

/** Undefined for `AWS::NoValue`. */
function writtenRule(node: unknown, direction: Direction, evaluator: Evaluator): Written | Unknown | undefined {
  const entry = evaluator.branch(node);
  if (entry === undefined) return undefined;
  if (!isPlain(entry)) return new Unknown(`The ${direction} comes from a macro or function, or is no list of rules.`);
  const named = PEER_PROPERTIES.filter(([name]) => (evaluator.branch(entry[name]) ?? '') !== '');
  const [property = '', peerKind = 'group'] = named[0] ?? [];
  // A rule has exactly one peer, though a group may be given by both id and name.
  const hasSeveral = named.some(([, kind]) => kind !== peerKind);
  const peer = evaluator.value(hasSeveral ? named.map(([name]) => entry[name]) : entry[property]);
  const isRange = peerKind === 'ipv4' || peerKind === 'ipv6';
  return {
    direction,
    protocol: evaluator.value(entry.IpProtocol),
    fromPort: evaluator.value(entry.FromPort),
    toPort: evaluator.value(entry.ToPort),
    peerKind,
    // Of a group or prefix list, the checks only need to know whether two rules name the same one.
    peer: peer instanceof Unknown && !isRange ? symbolOf(peer) : peer,
    description: textOf(entry.Description)?.includes('{{resolve:') ? undefined : entry.Description,
  };
}

/** A template does not say what is deployed, so its rules count as there before and after. */
export function templateOwner(
  cases: Case<Written | Unknown | undefined>[],
  { place, direction, form, isRetained }: Pick<Owner, 'place' | 'direction' | 'form' | 'isRetained'>,
  conditions: Conditions,
): Owner {
  const read = cases.map((each) => readCase(each, place, direction, conditions));
  const after = read.flatMap(({ rules }) => rules);
  const doubts = read.flatMap((each) => each.doubts);
  return {
    place,
    tool: 'cloudformation',
    direction,
    form,
    isRetained,
    change: 'unknown',
    before: after.map(({ rule }) => rule),
    after,
    doubts,
  };
}

function readCase(
  found: Case<Written | Unknown | undefined>,
  place: Place,
  direction: Direction,
  conditions: Conditions,
): Read {
  const { result, choices } = found;
  if (result === undefined) return { rules: [], doubts: [] };
  if (result instanceof Unknown) return { rules: [], doubts: [{ place, direction, reason: result.why }] };
  const when = conditions.when(choices);
  const defaults = [...found.defaults.keys()];
  if (when && !conditions.allowsDefaults(found)) {
    const reason = `It exists only when ${when.label}, which rules out the default of ${defaults.join(' or ')}.`;
    return { rules: [], doubts: [{ place, direction, peerKind: result.peerKind, reason }] };
  }
  const { rules, doubts } = readRules([result], place);
  const proviso = provisoOf(result, defaults, when?.label);
  return {
    rules: rules.map((rule) => ({ ...rule, when, defaults })),
    doubts: doubts.map((doubt) =>
      doubt.invalid && proviso ? { ...doubt, invalid: false, reason: `${proviso}, ${doubt.reason}` } : doubt,
    ),
  };
}

/** Why an invalid rule may never be deployed as it was read. */
function provisoOf({ peer }: Written, defaults: string[], condition: string | undefined): string | undefined {
  // A default such as x.x.x.x/32 is a placeholder for the value that the deploy will be given.
  if (defaults.length > 0) return `With the default of ${defaults.join(' and ')}`;
  // A template that offers a choice of peers leaves it to the user to choose exactly one.
  return condition && !textOf(peer) ? `When ${condition}` : undefined;
}
