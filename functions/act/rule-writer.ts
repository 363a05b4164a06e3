import type { Skipped } from '../../core/alerts/alert.js';
import { afterRefusedAdd, afterRefusedChange, knownToBeFull } from '../../core/decide/restore/refusals.js';
import { groupBy } from '../../core/group-by.js';
import { among, without } from '../../core/rules/diff.js';
import { tagsKey } from '../../core/rules/fingerprint.js';
import { type Rule, ruleKey } from '../../core/rules/rule.js';
import { type Ec2, Refused } from '../ports.js';

/** Each stops the writer by throwing. */
interface Guards {
  beforeWrite(): void;
  afterRead(live: readonly Rule[]): void;
}

/** Writes rules in as few calls as EC2 allows. `written` and `skipped` are true at any moment, also after a call has thrown. */
export class RuleWriter {
  readonly written: string[] = [];
  skipped: Skipped[] = [];

  constructor(
    private readonly ec2: Ec2,
    private readonly groupId: string,
    private readonly guards: Guards,
  ) {}

  async add(rules: readonly Rule[]): Promise<void> {
    const since = this.skipped.length;
    for (const batch of groupBy(rules, (rule) => `${rule.direction} ${tagsKey(rule)}`).values()) {
      await this.addBatch(batch, since, true);
    }
  }

  revoke(rules: readonly Rule[]): Promise<void> {
    return this.changeById('revoke', rules);
  }

  redescribe(rules: readonly Rule[]): Promise<void> {
    return this.changeById('redescribe', rules);
  }

  /** Only the skips from position `since` tell of the quota: before that, a revoke may have made room. */
  private async addBatch(rules: Rule[], since: number, mayRead: boolean): Promise<void> {
    if (rules.length === 0) return;
    const full = knownToBeFull(rules, this.skipped.slice(since));
    const refusal = full ? undefined : await this.attempt(() => this.ec2.authorize(this.groupId, rules));
    const next = full ?? (refusal ? afterRefusedAdd(rules, refusal.code, mayRead) : 'present');
    if (next === 'fail') throw refusal;
    if (next === 'present') this.written.push(...rules.map(ruleKey));
    else if (next === 'read') {
      const live = await this.ec2.rules(this.groupId);
      this.written.push(...among(rules, live).map(ruleKey));
      this.guards.afterRead(live);
      await this.addBatch(without(rules, live), since, false);
    } else {
      this.skipped.push(...next.skipped);
      for (const batch of next.batches) await this.addBatch(batch, since, mayRead);
    }
  }

  private async changeById(change: 'revoke' | 'redescribe', rules: readonly Rule[]): Promise<void> {
    for (const batch of groupBy(rules, (rule) => rule.direction).values()) {
      const refusal = await this.attempt(() => this.ec2[change](this.groupId, batch));
      if (!refusal) continue;
      const { batches, skipped } = afterRefusedChange(batch, change, refusal.code);
      this.skipped.push(...skipped);
      for (const part of batches) await this.changeById(change, part);
    }
  }

  private async attempt(write: () => Promise<void>): Promise<Refused | undefined> {
    this.guards.beforeWrite();
    try {
      await write();
    } catch (error) {
      if (error instanceof Refused) return error;
      throw error;
    }
  }
}
