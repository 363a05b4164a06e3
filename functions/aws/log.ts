import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import type { Log } from '../ports.js';
import type { Deployment } from './deployment.js';

export function awsLog({ stackName: serviceName }: Pick<Deployment, 'stackName'>): Log {
  const logger = new Logger({ serviceName });
  // A single metric is written at once, so a function that dies later has still counted it.
  const metrics = new Metrics({ namespace: 'SgGuardrail', serviceName, singleMetric: true });
  return {
    info: (message, fields = {}) => logger.info(message, fields),
    warn: (message, fields = {}) => logger.warn(message, fields),
    error: (message, fields = {}) => logger.error(message, fields),
    count(metric) {
      // Each metric costs $0.30 a month, and a member's heartbeat tells the hub the same.
      if (process.env.METRICS !== 'off') metrics.addMetric(metric, MetricUnit.Count, 1);
    },
  };
}
