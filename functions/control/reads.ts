import { isRead, READS, type Read } from '../../core/payloads/reads.js';
import { BadRequest, type Request } from '../../core/payloads/request.js';
import type { SweepServices } from '../services.js';
import type { Answers } from './answers.js';
import { changes, ledger } from './changes.js';
import { explain } from './explain.js';
import { diff, history } from './history.js';
import { show } from './show.js';
import { status } from './status.js';

export function answerRead(services: SweepServices, request: Read, timeLeft: number): Promise<Answers[Read['action']]> {
  switch (request.action) {
    case 'status':
      return status(services, request);
    case 'history':
      return history(services, request);
    case 'diff':
      return diff(services, request);
    case 'explain':
      return explain(services, request);
    case 'changes':
      return changes(services, request, timeLeft);
    case 'show':
      return show(services, request);
    case 'ledger':
      return ledger(services, request, timeLeft);
  }
}

export function requireRead(request: Request): Read {
  if (isRead(request)) return request;
  throw new BadRequest(
    `action: the reader function answers only ${READS.join(', ')}. Send ${request.action} to the control function.`,
  );
}
