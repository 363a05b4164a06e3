import * as z from 'zod/mini';
import { holdsSchema } from '../alerts/alert.js';
import { CHECK_IDS } from '../policy/finding.js';
import { SEVERITIES } from '../policy/severity.js';
import type { Rule } from '../rules/rule.js';
import { ruleKey, ruleSchema } from '../rules/rule.js';
import { callerSchema } from '../trail/call.js';

export const presentSchema = z.object({
  rule: ruleSchema,
  /** When it was added or, if no event says, first seen. */
  since: z.number(),
  /** Who added it. Our own restore does not change that. */
  owner: z.optional(callerSchema),
  /** It was there at the first sweep, or an operator has accepted it without anyone knowing who added it. */
  original: z.optional(z.boolean()),
  /** Its owner only put it back: the group had it before. */
  putBack: z.optional(z.boolean()),
  /** When the guardrail restored it. */
  restoredAt: z.optional(z.number()),
});
/** A rule that the group had when it was last judged. */
export type Present = z.infer<typeof presentSchema>;

export const removalSchema = z.extend(presentSchema, {
  noticedAt: z.number(),
  /** When it leaves the known good. It is remembered for longer, because evidence may come late. */
  leavesAt: z.number(),
  /** The id of the call that removed it, once an event has said. */
  by: z.optional(z.string()),
  /** An open incident named it as offending when it went. */
  offended: z.optional(z.boolean()),
  /** A visit ended, a service or a trusted caller removed it, or it was an offending rule. */
  excused: z.optional(z.boolean()),
  /** It was edited into another rule, which went before any read showed it. So it also stands for that one's traffic. */
  standsForEdit: z.optional(z.boolean()),
  /** A failed replace did not ask for it again. */
  dropped: z.optional(z.boolean()),
  /** A failed replace asked for it again, but a change that no event explains may be a later apply that did not. */
  mayBeSuperseded: z.optional(z.boolean()),
  keptOut: holdsSchema,
  /** The gravest check under which a person has been told of it. */
  told: z.optional(z.enum(CHECK_IDS)),
  /** Its incident ended because another rule allows its traffic. */
  calledFixed: z.optional(z.boolean()),
  /** Its alert is put off until then. */
  waitsUntil: z.optional(z.number()),
  /** The open incident that names it. */
  incidentId: z.optional(z.string()),
  /** Further open incidents, whose alerts have told of it as part of their own loss. */
  alsoIn: z.optional(z.array(z.string())),
  /** While its traffic is blocked, those incidents stay open and are at least this severe. */
  keepsOpen: z.optional(z.enum(SEVERITIES)),
});
/** A rule that has gone from the group. */
export type Removal = z.infer<typeof removalSchema>;

export function incidentsOf({ incidentId, alsoIn = [] }: Pick<Removal, 'incidentId' | 'alsoIn'>): string[] {
  return incidentId ? [incidentId, ...alsoIn] : [];
}

/** The alert about a failed replace has listed it as a rule that the deploy did not ask for again. */
export function wasLeftOut({ told, dropped }: Removal): boolean {
  return told === 'failed-replace' && !!dropped;
}

export function rulesOf(entries: readonly { rule: Rule }[] = []): Rule[] {
  return entries.map(({ rule }) => rule);
}

export function byRule<Entry extends { rule: Rule }>(entries: readonly Entry[]): (rule: Rule) => Entry | undefined {
  const found = new Map(entries.map((entry) => [ruleKey(entry.rule), entry]));
  return (rule) => found.get(ruleKey(rule));
}
