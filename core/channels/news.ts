import { type Alert, alertSchema, type State } from '../alerts/alert.js';
import { isId, isOfHub } from '../alerts/commands.js';
import { isRecap } from '../alerts/standing.js';
import type { Notification } from '../model/channel-state.js';
import type { Where } from '../policy/match.js';
import { type ChannelId, partName, type Routable } from '../policy/routes.js';
import { hash } from '../rules/fingerprint.js';
import { type Alarm, alarmSchema } from './alarm.js';

// A message of the topic, and what it says about incidents and alarms.

/** That one incident or alarm was open or closed at some time. */
export interface Word extends Routable {
  key: string;
  time: number;
  state: State;
  /** Its position among a digest's entries. */
  entry?: number;
}

export interface News {
  /** The same for a repeat, whether SNS or the guard made it. */
  id: string;
  notification: Notification;
  time: number;
  /** With neither, it is passed on as text. */
  alert?: Alert;
  alarm?: Alarm;
  word?: Word;
  /** One for each alert that was folded into a digest. */
  entries: Word[];
}

/** The topic may be shared. Others' alarms have no word, since nothing says that their end will be told. */
export function readNews(notification: Notification, stackName: string): News {
  const { Message, MessageId, Timestamp } = notification;
  const json = jsonIn(Message);
  const timeOf = (text: string): number => Date.parse(text) || Date.parse(Timestamp);
  const known = { id: hash(Message), notification, entries: [] };

  const alert = alertSchema.safeParse(json).data;
  if (alert) {
    const time = timeOf(alert.time);
    return {
      ...known,
      time,
      alert,
      word: wordOf(alert, time, isOfHub(alert) ? {} : alert),
      entries: entriesOf(alert, time),
    };
  }
  const alarm = alarmSchema.safeParse(json).data;
  if (alarm) {
    const time = timeOf(alarm.StateChangeTime);
    return { ...known, time, alarm, word: isOwn(alarm, stackName) ? alarmWord(alarm, time) : undefined };
  }
  // The same text may be news again tomorrow.
  return { ...known, id: hash(`${MessageId} ${Message}`), time: timeOf(Timestamp) };
}

/** Whether it is the alarm that this channel's own failures raise. */
export function isAboutChannel({ alarm }: News, channel: ChannelId): boolean {
  return alarm?.AlarmName.endsWith(`-${partName(channel, 'DeliveryAlarm')}`) ?? false;
}

/** Each new alarm of the stack says `OK` once, though nothing was wrong. */
export function isFirstAllClear({ alarm, word }: News): boolean {
  return word?.state === 'closed' && alarm?.OldStateValue === 'INSUFFICIENT_DATA';
}

/** infra/resources/alarms.ts names an alarm after the stack and its id. */
function isOwn({ AlarmName }: Alarm, stackName: string): boolean {
  return AlarmName.startsWith(`${stackName}-`) && /^[A-Za-z]+Alarm$/.test(AlarmName.slice(stackName.length + 1));
}

function alarmWord({ AlarmArn, AlarmName, OldStateValue, NewStateValue }: Alarm, time: number): Word | undefined {
  if (NewStateValue === 'INSUFFICIENT_DATA') return undefined;
  const key = `alarm-${hash(AlarmArn ?? AlarmName)}`;
  // A new install has had no sweep yet, and that must not wake anyone.
  const isNewInstall = AlarmName.endsWith('-MissingSweepAlarm') && OldStateValue === 'INSUFFICIENT_DATA';
  return NewStateValue === 'ALARM'
    ? { key, time, state: 'open', severity: isNewInstall ? 'warning' : 'critical' }
    : { key, time, state: 'closed', severity: 'info' };
}

function entriesOf(alert: Alert, sentAt: number): Word[] {
  // It may have been overtaken by the time that it is sent.
  if (isRecap(alert)) return [];
  return (alert.digest?.groups ?? []).flatMap(({ incidentId, state, severity, time, ...group }, entry) => {
    if (!incidentId || !state || !severity) return [];
    // An entry whose alert could not be read has no time. It must not undo an end that is known.
    const at = Date.parse(time ?? '') || (state === 'open' ? 0 : sentAt);
    return { ...wordOf({ ...group, incidentId, state, severity }, at, group.account ? group : alert), entry };
  });
}

type Told = Pick<Alert, 'incidentId' | 'state' | 'severity' | 'groupId' | 'groupName' | 'vpcId' | 'groupTags'>;

function wordOf(told: Told, time: number, { account, region }: Where): Word {
  const { incidentId, state, severity, groupId: id, groupName: name = '', vpcId, groupTags: tags = {} } = told;
  const key = isId(incidentId) ? incidentId : hash(incidentId);
  return { key, time, state, severity, group: id ? { id, name, vpcId, tags } : undefined, where: { account, region } };
}

function jsonIn(message: string): unknown {
  try {
    return JSON.parse(message);
  } catch {
    return undefined;
  }
}
