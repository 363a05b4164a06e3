import type { Alert, Step } from './alert.js';
import { controlStep, step } from './step.js';

/** For a hub's alert about an install that is silent, missing, or in alarm. */
export function troubleSteps(alert: Alert): Step[] {
  const status = controlStep(alert, 'See what is open there.', { action: 'status' });
  switch (alert.trouble) {
    case 'missing':
      return [
        step(
          "In the hub's account, open CloudFormation's StackSets, and read why this account's stack instance failed. If the account is to have no install, add it to organization.excludeAccounts.",
        ),
      ];
    case 'silent':
      return [
        status,
        controlStep(alert, "Run a sweep, to see its error. If it has none, read the forward function's log.", {
          action: 'sweep',
        }),
      ];
    default:
      return [status];
  }
}
