import { distinct } from '../rules/diff.js';
import { type Direction, type Rule, ruleKey } from '../rules/rule.js';
import type { Entry } from './entry.js';

/** A group's rules, moved on entry by entry. */
export class GroupState {
  /** Until it is started, it knows only the rules that entries have named. */
  #isWhole = false;
  /** Null for a rule that has gone. */
  readonly #rules = new Map<string, Rule | null>();
  /** The latest version of every rule that has had an id, even if it has gone. */
  readonly #versions = new Map<string, Rule>();

  /** Over a `base`, it holds only what differs from that. `directions` are by rule id, for the rules that only a Modify shows. */
  constructor(
    private readonly base?: GroupState,
    private readonly directions?: ReadonlyMap<string, Direction>,
  ) {}

  get rules(): Rule[] {
    return [...this.#rules.values()].filter((rule) => rule !== null);
  }

  start(rules: readonly Rule[]): void {
    this.#isWhole = true;
    this.#rules.clear();
    for (const rule of rules) this.#add(rule);
  }

  /** Undefined if nothing says. */
  has(rule: Rule): boolean | undefined {
    return this.hasKey(ruleKey(rule));
  }

  /** The entry, with the rules that its ids stand for or that its Delete took. */
  withRules(entry: Entry): Entry {
    if (entry.error || entry.deleted) return entry;
    if (entry.kind === 'delete') return this.#isWhole ? { ...entry, removed: this.rules } : entry;
    if (entry.kind === 'modify') return this.#withEdits(entry);
    if (entry.kind !== 'revoke' || !entry.ruleIds) return entry;
    const unknown = entry.ruleIds.filter((id) => !this.withId(id));
    const removed = distinct([...entry.removed, ...entry.ruleIds.flatMap((id) => this.withId(id) ?? [])]);
    return { ...entry, removed, ruleIds: unknown.length > 0 ? unknown : undefined };
  }

  /** The entry must have its rules. */
  apply(entry: Entry): void {
    if (!changesRules(entry)) return;
    if (entry.kind === 'create' || endsGroup(entry)) this.start([]);
    for (const rule of entry.removed) this.#rules.set(ruleKey(rule), null);
    for (const rule of entry.added) this.#add(rule);
    for (const { direction = 'ingress', ...asked } of entry.requested ?? []) {
      // What the rule was before is unknown, but the next call that names its id finds it as this one set it.
      const known = entry.kind === 'modify' && !this.withId(asked.id) && this.directions?.get(asked.id ?? '');
      if (known) this.#add({ ...asked, direction: known });
      const present = this.#rules.get(ruleKey(this.withId(asked.id) ?? { ...asked, direction }));
      if (present) this.#add({ ...present, description: asked.description });
    }
  }

  /** To try an entry out. This state stays as it is. */
  after(entry: Entry): GroupState {
    const next = new GroupState(this, this.directions);
    next.apply(entry);
    return next;
  }

  private hasKey(key: string): boolean | undefined {
    if (this.#isWhole || this.#rules.has(key)) return !!this.#rules.get(key);
    return this.base?.hasKey(key);
  }

  private withId(id = ''): Rule | undefined {
    return this.#versions.get(id) ?? this.base?.withId(id);
  }

  #add(rule: Rule): void {
    this.#rules.set(ruleKey(rule), rule);
    if (rule.id) this.#versions.set(rule.id, rule);
  }

  /** An edit removes a rule and adds another. One that changes only the description stays in `requested`. */
  #withEdits(entry: Entry): Entry {
    const edits = (entry.requested ?? []).map((asked) => {
      const before = this.withId(asked.id);
      const after = before && { ...asked, direction: before.direction };
      return {
        asked: after ?? asked,
        moved: before && after && ruleKey(before) !== ruleKey(after) && { before, after },
      };
    });
    const requested = edits.flatMap(({ asked, moved }) => (moved ? [] : asked));
    return {
      ...entry,
      added: edits.flatMap(({ moved }) => (moved ? moved.after : [])),
      removed: edits.flatMap(({ moved }) => (moved ? moved.before : [])),
      requested: requested.length > 0 ? requested : undefined,
    };
  }
}

/** An alert or an operator's entry lists rules too, but the guardrail's calls are what changed them. */
export function changesRules({ kind, error }: Entry): boolean {
  return !error && kind !== 'alert' && kind !== 'operator';
}

export function endsGroup({ kind, error, deleted }: Entry): boolean {
  return (kind === 'delete' && !error) || !!deleted;
}
