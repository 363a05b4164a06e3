import { AwsError } from '../aws-error.js';
import { HOME } from '../identity.js';
import { GroupVersions, type StoredGroup } from './group-versions.js';
import { DEFAULT_VPC, Network } from './network.js';
import { checkedGroupId, duplicate, groupNotFound, permissionNotFound, ruleNotFound } from './refusals.js';
import {
  type CanonicalRule,
  canonical,
  checkedDescription,
  checkedTags,
  type Direction,
  identityOf,
  invalid,
  peerKind,
  type RuleSpec,
  type StoredRule,
  type Tags,
} from './rule.js';

interface NewGroup {
  name: string;
  description?: string;
  vpcId?: string;
  /** Another account's id makes it a participant's group in a shared VPC. */
  ownerId?: string;
  tags?: Tags;
}

function byIdentity(rules: readonly StoredRule[], direction: Direction): Map<string, StoredRule> {
  return new Map(rules.filter((rule) => rule.direction === direction).map((rule) => [identityOf(rule), rule]));
}

/** EC2's security groups, in memory. A method that throws an `AwsError` has changed nothing. */
export class SecurityGroups {
  readonly network: Network;
  readonly versions: GroupVersions;
  /** For each direction and IP family. */
  ruleQuota = 60;
  readonly #idsByName = new Map<string, string>();
  #created = 0;

  constructor(now: () => number, place = HOME) {
    this.network = new Network(place);
    this.versions = new GroupVersions(now);
  }

  get(id: string): StoredGroup {
    const group = this.versions.current.get(checkedGroupId(id));
    if (!group) throw groupNotFound(id);
    return group;
  }

  /** Only groups of the default VPC can be called by name. */
  idByName(name: string): string {
    const id = this.#idsByName.get(`${DEFAULT_VPC} ${name}`);
    if (!id) throw groupNotFound(name);
    return id;
  }

  create({
    name,
    description = name,
    vpcId = DEFAULT_VPC,
    ownerId = this.network.place.account,
    tags = {},
  }: NewGroup): string {
    const { dualStack } = this.network.vpc(vpcId);
    if (this.#idsByName.has(`${vpcId} ${name}`)) {
      throw new AwsError('InvalidGroup.Duplicate', `The security group '${name}' already exists for VPC '${vpcId}'`);
    }
    const id = this.network.newId('sg');
    const world = dualStack ? ['0.0.0.0/0', '::/0'] : ['0.0.0.0/0'];
    const rules = world.map((peer) => this.#stored(canonical({ protocol: '-1', peer }), 'egress'));
    this.#idsByName.set(`${vpcId} ${name}`, id);
    this.versions.write(id, { id, serial: ++this.#created, name, description, vpcId, ownerId, tags, rules });
    return id;
  }

  delete(id: string): void {
    const group = this.get(id);
    if (group.name === 'default') throw new AwsError('CannotDelete', `the specified group: "${id}" cannot be deleted`);
    const refersToIt = (other: StoredGroup): boolean => other.id !== id && other.rules.some(({ peer }) => peer === id);
    if (this.network.interfaces.has(id) || [...this.versions.current.values()].some(refersToIt)) {
      throw new AwsError('DependencyViolation', `resource ${id} has a dependent object`);
    }
    this.#idsByName.delete(`${group.vpcId} ${group.name}`);
    this.versions.write(id, undefined);
  }

  authorize(id: string, direction: Direction, specs: readonly RuleSpec[]): StoredRule[] {
    const group = this.get(id);
    const asked = specs.map((spec) => this.#admitted(group, spec));
    if (new Set(asked.map(identityOf)).size < asked.length) {
      throw invalid('The same permission must not appear multiple times');
    }
    const present = byIdentity(group.rules, direction);
    const existing = asked.find((rule) => present.has(identityOf(rule)));
    if (existing) throw duplicate(existing);
    this.#checkQuota([...present.values()], asked);
    const added = asked.map((rule) => this.#stored(rule, direction));
    this.#setRules(group, [...group.rules, ...added]);
    return added;
  }

  revoke(id: string, direction: Direction, specs: readonly RuleSpec[]): { revoked: StoredRule[]; unknown: RuleSpec[] } {
    const group = this.get(id);
    const present = byIdentity(group.rules, direction);
    const asked = specs.map(canonical);
    const unknown = asked.filter((rule) => !present.has(identityOf(rule)));
    if (unknown.length > 0 && group.vpcId !== DEFAULT_VPC) throw permissionNotFound();
    const ids = asked.flatMap((rule) => present.get(identityOf(rule))?.id ?? []);
    return { revoked: this.revokeByIds(id, direction, ids), unknown };
  }

  revokeByIds(id: string, direction: Direction, ruleIds: readonly string[]): StoredRule[] {
    const group = this.get(id);
    const revoked = new Set(ruleIds.map((ruleId) => ruleOf(group, ruleId, direction)));
    const kept = group.rules.filter((rule) => !revoked.has(rule));
    this.#setRules(group, kept);
    return [...revoked];
  }

  /** Each rule keeps its id, direction and tags. */
  modify(id: string, changes: readonly (RuleSpec & { id: string })[]): void {
    const group = this.get(id);
    let { rules } = group;
    for (const change of changes) {
      const old = ruleOf(group, change.id);
      if (peerKind(change.peer) !== peerKind(old.peer))
        throw invalid(`You may not change the kind of peer of ${old.id}`);
      const asked = this.#admitted(group, { account: change.peer === old.peer ? old.account : undefined, ...change });
      const others = byIdentity(rules, old.direction);
      others.delete(identityOf(old));
      if (others.has(identityOf(asked))) throw duplicate(asked);
      this.#checkQuota([...others.values()], [asked]);
      rules = rules.map((rule) =>
        rule === old ? { ...asked, id: old.id, direction: old.direction, tags: old.tags } : rule,
      );
    }
    this.#setRules(group, rules);
  }

  /** A rule is named by its id or by its properties. Leaving its description out clears it. */
  redescribe(
    id: string,
    direction: Direction,
    changes: readonly (RuleSpec | { id: string; description?: string })[],
  ): void {
    const group = this.get(id);
    const present = byIdentity(group.rules, direction);
    const changed = new Map<StoredRule, StoredRule>();
    for (const change of changes) {
      const rule = 'peer' in change ? present.get(identityOf(canonical(change))) : ruleOf(group, change.id, direction);
      if (!rule) throw permissionNotFound();
      changed.set(rule, { ...rule, description: checkedDescription(change.description) });
    }
    this.#setRules(
      group,
      group.rules.map((rule) => changed.get(rule) ?? rule),
    );
  }

  /** For a group's id or a rule's. */
  retag(id: string, change: (tags: Tags) => Tags): void {
    if (!id.startsWith('sgr-')) {
      const group = this.get(id);
      this.versions.write(id, { ...group, tags: change(group.tags) });
      return;
    }
    const group = [...this.versions.current.values()].find(({ rules }) => rules.some((rule) => rule.id === id));
    if (!group) throw ruleNotFound(id);
    this.#setRules(
      group,
      group.rules.map((rule) => (rule.id === id ? { ...rule, tags: change(rule.tags ?? {}) } : rule)),
    );
  }

  #setRules(group: StoredGroup, rules: readonly StoredRule[]): void {
    this.versions.write(group.id, { ...group, rules });
  }

  #stored(
    { protocol, fromPort, toPort, peer, account, description, tags }: CanonicalRule,
    direction: Direction,
  ): StoredRule {
    return { id: this.network.newId('sgr'), direction, protocol, fromPort, toPort, peer, account, description, tags };
  }

  #admitted(group: StoredGroup, spec: RuleSpec): CanonicalRule {
    const rule = canonical(spec);
    if (rule.tags) checkedTags(rule.tags);
    const kind = peerKind(rule.peer);
    if (kind === 'prefix-list') this.network.prefixList(rule.peer);
    if (kind !== 'group') return rule;
    const peered = this.network.peeredGroups.get(rule.peer);
    const reachable = peered
      ? peered.active && peered.peeredWith === group.vpcId && peered.account === rule.account
      : this.get(rule.peer).vpcId === group.vpcId;
    if (!reachable) throw groupNotFound(rule.peer);
    return { ...rule, account: peered?.account };
  }

  #checkQuota(present: readonly CanonicalRule[], added: readonly CanonicalRule[]): void {
    for (const family of ['ipv4', 'ipv6'] as const) {
      const more = this.network.weight(added, family);
      if (more > 0 && this.network.weight(present, family) + more > this.ruleQuota) {
        const message = 'The maximum number of rules per security group has been reached.';
        throw new AwsError('RulesPerSecurityGroupLimitExceeded', message);
      }
    }
  }
}

function ruleOf(group: StoredGroup, id: string, direction?: Direction): StoredRule {
  const rule = group.rules.find((candidate) => candidate.id === id);
  if (!rule || (direction && rule.direction !== direction)) throw ruleNotFound(id);
  return rule;
}
