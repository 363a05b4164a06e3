import type { Direction, Peer } from '../../../functions/rules/rule.js';
import type { Owner, Place } from '../model.js';
import type { Case, Conditions } from './template-conditions.js';
import { callIn, type Evaluator, symbolOf } from './template-values.js';
import { type Attributes, isRecord, type Read, readRules, Unknown, type Written } from './values.js';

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

/** One entry of a group's list, or the properties of a rule resource. Undefined for `AWS::NoValue`. */
export function writtenRule(node: unknown, direction: Direction, evaluator: Evaluator): Written | Unknown | undefined {
  const entry = evaluator.branch(node);
  if (entry === undefined) return undefined;
  if (!isPlain(entry)) return new Unknown(`The ${direction} comes from a macro or function, or is no list of rules.`);
  const [property = '', peerKind = 'group'] =
    PEER_PROPERTIES.find(([name]) => evaluator.branch(entry[name]) !== undefined) ?? [];
  const peer = evaluator.value(entry[property]);
  const isRange = peerKind === 'ipv4' || peerKind === 'ipv6';
  return {
    direction,
    protocol: evaluator.value(entry.IpProtocol),
    fromPort: evaluator.value(entry.FromPort),
    toPort: evaluator.value(entry.ToPort),
    peerKind,
    // Of a group or prefix list, the checks only need to know whether two rules name the same one.
    peer: peer instanceof Unknown && !isRange ? symbolOf(peer) : peer,
    description: entry.Description,
  };
}

/** A template does not say what is deployed, so its rules count as there before and after. */
export function templateOwner(
  cases: Case<Written | Unknown | undefined>[],
  { place, direction, form }: Pick<Owner, 'place' | 'direction' | 'form'>,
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
    change: 'none',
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
  return { rules: rules.map((rule) => ({ ...rule, when, defaults })), doubts };
}
