import { expect, it, vi } from 'vitest';
import { awsLog } from '../../functions/aws/log.js';

function linesOf(act: (log: ReturnType<typeof awsLog>) => void) {
  const lines = [];
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockImplementation((line) => lines.push(JSON.parse(String(line))) > 0),
  );
  try {
    act(awsLog({ stackName: 'Guardrail' }));
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return lines;
}

it('logs one line of JSON for each entry, with the name and message of an error', () => {
  const lines = linesOf((log) => {
    log.info('Noted', { groupId: 'sg-1' });
    log.warn('Slow');
    log.error('Failed', { error: new RangeError('too\nfar') });
  });
  expect(lines).toMatchObject([
    { level: 'INFO', message: 'Noted', service: 'Guardrail', groupId: 'sg-1' },
    { level: 'WARN', message: 'Slow' },
    { level: 'ERROR', message: 'Failed', error: { name: 'RangeError', message: 'too\nfar' } },
  ]);
});

it('publishes each count at once, with the stack as its only dimension', () => {
  const metrics = ['Restores', 'Sweeps', 'Restores'] as const;
  expect(linesOf((log) => metrics.forEach(log.count))).toEqual(
    metrics.map((Name) => ({
      _aws: {
        Timestamp: expect.any(Number),
        CloudWatchMetrics: [
          { Namespace: 'SgGuardrail', Dimensions: [['service']], Metrics: [{ Name, Unit: 'Count' }] },
        ],
      },
      service: 'Guardrail',
      [Name]: 1,
    })),
  );
});
