import type { Alert, Install } from './alert.js';
import { isOfHub } from './commands.js';
import { cutToSize } from './cut-to-size.js';
import { emailBody, emailSubject } from './email.js';
import { nextSteps } from './next-steps.js';
import { alertOutline } from './outline.js';

const SNS_BYTES = 256 * 1024;

interface SnsMessage {
  Subject: string;
  Message: string;
  MessageStructure: 'json';
  MessageAttributes: { outcome: { DataType: 'String'; StringValue: string } };
}

/** People get text. Every other protocol gets `default`, so the JSON counts against SNS's limit only once. */
export function snsMessage(alert: Alert, install: Install): SnsMessage {
  const placed = {
    ...openIncidentsFirst(alert),
    controlFunction: install.controlFunctionName ?? alert.controlFunction,
  };
  const whole = { ...placed, nextSteps: nextSteps(placed) };
  const outline = alertOutline(whole, install.partition);
  const Subject = emailSubject(outline, alert.viaHub && !isOfHub(alert) ? alert.account : undefined);
  const email = emailBody(outline);
  const MessageAttributes = { outcome: { DataType: 'String', StringValue: alert.outcome } } as const;
  // AWS does not say whether a filter on the body reads a protocol's body or the whole message, so both have these
  // fields. SNS ignores a key that names no protocol.
  const { outcome, state, severity, digest } = alert;
  const filtered = { outcome, state, severity, digest: digest && { kind: digest.kind } };
  const message = (json: string): string => JSON.stringify({ default: json, email, sms: Subject, ...filtered });
  const taken = Buffer.byteLength(message('') + Subject + JSON.stringify(MessageAttributes));
  const Message = message(JSON.stringify(cutToSize(whole, SNS_BYTES - taken)));
  return { Subject, Message, MessageStructure: 'json', MessageAttributes };
}

/** Only an alert that the guardrail did not write can be too large once it has been cut. */
export function fitsSns(alert: Alert, install: Install): boolean {
  const { Message, Subject, MessageAttributes } = snsMessage(alert, install);
  return Buffer.byteLength(Message + Subject + JSON.stringify(MessageAttributes)) <= SNS_BYTES;
}

/** A digest is cut from its end. */
function openIncidentsFirst(alert: Alert): Alert {
  if (!alert.digest) return alert;
  const groups = alert.digest.groups.toSorted((a, b) => Number(!a.incidentId) - Number(!b.incidentId));
  return { ...alert, digest: { ...alert.digest, groups } };
}
