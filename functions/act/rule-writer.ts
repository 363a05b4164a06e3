import type { Skipped } from '../alerts/alert.js';
import { type Ec2, Refused } from '../aws/ports.js';
import { skip } from '../decide/restore-progress.js';
import { groupBy } from '../rules/buckets.js';
import { among, without } from '../rules/diff.js';
import { tagsKey } from '../rules/fingerprint.js';
import { type Rule, ruleKey } from '../rules/rule.js';

const DUPLICATE = 'InvalidPermission.Duplicate';
const QUOTA = 'RulesPerSecurityGroupLimitExceeded';
const DENIED = /Unauthorized|AccessDenied|OperationNotPermitted/;
const TAGS_REFUSED = /Unauthorized|Tag/;
const PEER_GONE = /^Invalid(Group|PrefixListI[Dd])\.NotFound$/;

/** A prefix list can weigh as much as the whole quota, so it goes last. */
const PEER_ORDER = ['ipv4', 'ipv6', 'group', 'prefix-list'];

/**
 * Writes rules in as few calls as EC2 allows. One bad rule gets a whole call rejected, so a rejected call is split until
 * that rule stands alone. `written` and `skipped` are true at any moment, also after a call has thrown.
 */
export class RuleWriter {
  readonly written: string[] = [];
  skipped: Skipped[] = [];

  constructor(
    private readonly ec2: Ec2,
    private readonly groupId: string,
    private readonly beforeWrite: () => void,
  ) {}

  async add(rules: readonly Rule[]): Promise<void> {
    const full = new Set<string>();
    for (const batch of groupBy(rules, (rule) => `${rule.direction} ${tagsKey(rule)}`).values()) {
      await this.addBatch(batch, full, true);
    }
  }

  revoke(rules: readonly Rule[]): Promise<void> {
    return this.changeById('revoke', rules);
  }

  redescribe(rules: readonly Rule[]): Promise<void> {
    return this.changeById('redescribe', rules);
  }

  private async addBatch(rules: Rule[], full: Set<string>, mayRead: boolean): Promise<void> {
    const [first] = rules;
    if (!first) return;
    const room = `${first.direction} ${first.peer.kind}`;
    const byKind = PEER_ORDER.map((kind) => rules.filter(({ peer }) => peer.kind === kind)).filter(
      ({ length }) => length > 0,
    );
    const noRoom = byKind.length === 1 && full.has(room);
    const refusal = noRoom ? new Refused(QUOTA) : await this.attempt(() => this.ec2.authorize(this.groupId, rules));
    const code = refusal?.code;

    if (!code || (code === DUPLICATE && rules.length === 1)) {
      this.written.push(...rules.map(ruleKey));
    } else if (code === DUPLICATE && mayRead) {
      // Someone is fixing the group too, or this is our own write, retried after its answer was lost.
      const live = await this.ec2.rules(this.groupId);
      this.written.push(...among(rules, live).map(ruleKey));
      await this.addBatch(without(rules, live), full, false);
    } else if (PEER_GONE.test(code) && rules.every(({ peer }) => 'cidr' in peer)) {
      // With no peer to miss, it is the group itself that EC2 cannot find.
      throw refusal;
    } else if (first.tags && TAGS_REFUSED.test(code)) {
      // An organization's policy may refuse the tags alone, and the access matters more than they do.
      await this.addBatch(
        rules.map(({ tags: _tags, ...rule }) => rule),
        full,
        mayRead,
      );
    } else if (rules.length === 1 || noRoom || DENIED.test(code)) {
      if (code === QUOTA && first.peer.kind !== 'prefix-list') full.add(room);
      this.skipped.push(...rules.map((rule) => refused(rule, 'add', code)));
    } else {
      for (const part of byKind.length > 1 ? byKind : halves(rules)) await this.addBatch(part, full, mayRead);
    }
  }

  private async changeById(change: 'revoke' | 'redescribe', rules: readonly Rule[]): Promise<void> {
    for (const batch of groupBy(rules, (rule) => rule.direction).values()) {
      const code = (await this.attempt(() => this.ec2[change](this.groupId, batch)))?.code;
      if (!code) continue;
      if (batch.length > 1 && !DENIED.test(code)) {
        for (const half of halves(batch)) await this.changeById(change, half);
      } else if (!code.endsWith('.NotFound')) {
        this.skipped.push(...batch.map((rule) => refused(rule, change, code)));
      }
    }
  }

  private async attempt(write: () => Promise<void>): Promise<Refused | undefined> {
    this.beforeWrite();
    try {
      await write();
    } catch (error) {
      if (error instanceof Refused) return error;
      throw error;
    }
  }
}

function refused(rule: Rule, change: Skipped['change'], code: string): Skipped {
  const cause =
    code === QUOTA ? 'quota' : PEER_GONE.test(code) ? 'peer-gone' : DENIED.test(code) ? 'denied' : 'rejected';
  return skip(rule, change, cause, code);
}

function halves(rules: Rule[]): Rule[][] {
  const middle = Math.ceil(rules.length / 2);
  return [rules.slice(0, middle), rules.slice(middle)];
}
