import type { Ending, Outcome } from '../../../core/alerts/alert.js';

/** The words that differ between what the guardrail did and what it would have done. */
export interface Wording {
  outcomes: Record<Outcome, string>;
  endings: Record<Ending, string>;
  stillOpen: string;
  heldBy: string;
  incidents: string;
  restores: string;
}

export const FACTUAL: Wording = {
  outcomes: {
    restored: 'restored',
    'partly-restored': 'partly restored',
    alerted: 'alerted',
    failed: 'restore failed',
    resolved: 'resolved',
    digest: 'alerted in a digest',
    operator: 'handled by an operator',
  },
  endings: { fixed: 'Fixed', accepted: 'Accepted', deleted: 'Ended by the group’s deletion', expired: 'Expired' },
  stillOpen: 'Still open when the period ended',
  heldBy: 'Held by',
  incidents: 'Incidents',
  restores: 'Restores',
};

export const HYPOTHETICAL: Wording = {
  outcomes: {
    restored: 'would have been restored',
    'partly-restored': 'would have been partly restored',
    alerted: 'would have been alerted',
    failed: 'the restore would have failed',
    resolved: 'would have been resolved',
    digest: 'would have been alerted in a digest',
    operator: 'would have been left to an operator',
  },
  endings: { ...FACTUAL.endings, accepted: 'Would have been accepted', expired: 'Would have expired' },
  stillOpen: 'Would still have been open when the period ended',
  heldBy: 'Would have been held by',
  incidents: 'Would have been incidents',
  restores: 'Would have restored',
};
