import type { Finding } from '../../../core/policy/finding.js';
import type { Declared, Place, Unresolved } from '../model.js';
import type { Note, PredictedFinding } from '../report.js';

export interface Predicted {
  finding: PredictedFinding;
  /** The resource to change comes first. */
  places: Place[];
  /** The declarations whose conditions and defaults the finding depends on. */
  declared?: Declared[];
  fix: string;
  /** EC2 will refuse a call of the deploy. */
  failsDeploy?: boolean;
}

/** A finding that the input is too incomplete to prove. */
interface Unproven extends Unresolved {
  finding: Pick<Finding, 'check'>;
}

export type Prediction = Predicted | Unproven | Note;
