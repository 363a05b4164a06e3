import { orNothing } from '../../core/decide/blank-alert.js';
import { openToWorld, sensitiveLists } from '../../core/policy/checks/open-to-world.js';
import type { Rule } from '../../core/rules/rule.js';
import { readPrefixLists } from '../act/facts.js';
import type { Services } from '../services.js';
import type { ChangesPage } from './ledger-answers.js';

/**
 * Tells which rules open a sensitive port to the internet. An override does not hide one from an auditor, so it goes by
 * the account's `sensitivePorts`. A prefix list counts as it is today.
 */
export class Exposures {
  readonly #lists = new Map<string, readonly string[] | 'unreadable'>();

  constructor(private readonly services: Services) {}

  get unreadLists(): string[] | undefined {
    return orNothing([...this.#lists].flatMap(([id, ranges]) => (ranges === 'unreadable' ? id : [])));
  }

  /** The test holds for these rules, whose prefix lists have then been read. */
  async testFor(rules: readonly Rule[]): Promise<(rule: Rule) => boolean> {
    const options = this.services.settings.checks['open-to-world'];
    const unread = sensitiveLists(rules, options).filter((id) => !this.#lists.has(id));
    for (const [id, ranges] of (await readPrefixLists(this.services, unread)).lists) this.#lists.set(id, ranges);
    return (rule) => openToWorld([rule], options, this.#lists).length > 0;
  }

  async openNow(groupId: string | undefined): Promise<ChangesPage['openNow']> {
    const { ec2, account } = this.services;
    const open: ChangesPage['openNow'] = [];
    for await (const page of groupId ? [[await ec2.group(groupId)]] : ec2.groupPages()) {
      const groups = page.flatMap((group) => (group && (group.ownerId ?? account) === account ? group : []));
      const isExposure = await this.testFor(groups.flatMap(({ rules }) => rules));
      for (const { id, name, rules } of groups) {
        if (rules.some(isExposure)) open.push({ groupId: id, groupName: name, rules: rules.filter(isExposure) });
      }
    }
    return open;
  }
}
