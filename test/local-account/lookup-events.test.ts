import { CloudTrail, type LookupEventsCommandInput } from '@aws-sdk/client-cloudtrail';
import { expect, it } from 'vitest';
import { freshAccount, OFFICE, postgres, tcp } from '../fresh-account.js';
import { refusal } from './clients.js';

const START = Date.UTC(2026, 5, 1);
const named = (AttributeValue: string) => ({ LookupAttributes: [{ AttributeKey: 'EventName', AttributeValue }] });

async function withoutTrail() {
  const account = await freshAccount({ deploy: false, trail: false, startAt: START });
  const client = new CloudTrail({ ...account.clientConfig(), maxAttempts: 1 });
  const lookUp = async (input: LookupEventsCommandInput = {}) => {
    await account.advance(1);
    return client.lookupEvents(input);
  };
  const names = async (input?: LookupEventsCommandInput) => (await lookUp(input)).Events.map((one) => one.EventName);
  return { account, client, lookUp, names, db: account.seed({ ingress: [postgres(OFFICE)] }) };
}

it('gives every write, newest first and with its whole record, though no trail is logging', async () => {
  const { account, lookUp, db } = await withoutTrail();
  await account.terraform.replace(db, [postgres(OFFICE), postgres(OFFICE)]);
  const { Events } = await lookUp();
  expect(Events.map((one) => JSON.parse(one.CloudTrailEvent))).toEqual(account.cloudtrail.records.toReversed());
  expect(Events).toMatchObject([
    { EventName: 'AuthorizeSecurityGroupIngress', EventTime: new Date(START), Username: 'terraform' },
    { EventName: 'RevokeSecurityGroupIngress' },
  ]);
  expect(account.events.log).toEqual([]);
});

it('filters by one attribute, and by times that are included', async () => {
  const { account, names, db } = await withoutTrail();
  await account.person.wipe(db);
  await account.advance(60);
  await account.person.authorize(db, [postgres(OFFICE)]);
  expect(await names(named('RevokeSecurityGroupIngress'))).toEqual(['RevokeSecurityGroupIngress']);
  expect(await names({ EndTime: new Date(START) })).toEqual(['RevokeSecurityGroupIngress']);
  expect(await names({ StartTime: new Date(START + 60_000) })).toEqual(['AuthorizeSecurityGroupIngress']);
});

it('gives 50 to a page, and a write between two pages repeats nothing', async () => {
  const { account, lookUp, db } = await withoutTrail();
  for (let port = 1; port <= 52; port++) await account.ci.authorize(db, [tcp(port, OFFICE)]);
  const first = await lookUp();
  await account.person.wipe(db);
  const second = await lookUp({ NextToken: first.NextToken });
  expect([first.Events.length, second.Events.length, second.NextToken]).toEqual([50, 2, undefined]);
  await expect(lookUp({ NextToken: first.NextToken, ...named('CreateTags') })).rejects.toMatchObject(
    refusal('InvalidNextTokenException'),
  );
});

it('shows a call after its delay, and for 90 days', async () => {
  const { account, names, db } = await withoutTrail();
  account.cloudtrail.history.delaySeconds = 300;
  await account.person.wipe(db);
  expect(await names()).toEqual([]);
  await account.advance(90 * 86_400 - 10);
  expect(await names()).toEqual(['RevokeSecurityGroupIngress']);
  await account.advance(10);
  expect(await names()).toEqual([]);
});

it('throttles the third request in a second', async () => {
  const { client, lookUp } = await withoutTrail();
  await lookUp();
  await client.lookupEvents({});
  await expect(client.lookupEvents({})).rejects.toMatchObject(refusal('ThrottlingException', 400));
  expect(await lookUp()).toMatchObject({ Events: [] });
});

it.each([
  ['InvalidMaxResultsException', { MaxResults: 51 }],
  ['InvalidTimeRangeException', { StartTime: new Date(START), EndTime: new Date(START - 1000) }],
  [
    'InvalidLookupAttributesException',
    { LookupAttributes: ['A', 'B'].flatMap((name) => named(name).LookupAttributes) },
  ],
])('refuses with %s', async (code, input) => {
  const { lookUp } = await withoutTrail();
  await expect(lookUp(input)).rejects.toMatchObject(refusal(code));
});

it('needs cloudtrail:LookupEvents', async () => {
  const { account } = await withoutTrail();
  const client = new CloudTrail(account.clientConfig({ who: 'nobody', name: 'nobody', policy: [] }));
  await expect(client.lookupEvents({})).rejects.toMatchObject(refusal('AccessDeniedException'));
});
