import type { AdvancedFieldSelector, EventSelector, GetEventSelectorsResponse } from '@aws-sdk/client-cloudtrail';

const EC2 = 'ec2.amazonaws.com';

/** What every event that the guard listens to has in common. A selector on any other field leaves some of them out. */
const EVENT_FIELDS = new Map<string | undefined, string>([
  ['eventCategory', 'Management'],
  ['eventSource', EC2],
  ['eventType', 'AwsApiCall'],
  ['readOnly', 'false'],
]);

export function selectsEc2Writes(selectors: GetEventSelectorsResponse): boolean {
  const { EventSelectors: basic = [], AdvancedEventSelectors: advanced = [] } = selectors;
  // A trail without selectors logs all management events.
  if (basic.length + advanced.length === 0) return true;
  return basic.some(basicSelects) || advanced.some(({ FieldSelectors = [] }) => FieldSelectors.every(fieldSelects));
}

function basicSelects({
  IncludeManagementEvents,
  ReadWriteType,
  ExcludeManagementEventSources,
}: EventSelector): boolean {
  return (
    IncludeManagementEvents !== false && ReadWriteType !== 'ReadOnly' && !ExcludeManagementEventSources?.includes(EC2)
  );
}

function fieldSelects(selector: AdvancedFieldSelector): boolean {
  const value = EVENT_FIELDS.get(selector.Field);
  if (value === undefined) return false;
  const matches = (equals: string[] = [], starts: string[] = [], ends: string[] = []): boolean[] => [
    ...equals.map((text) => value === text),
    ...starts.map((text) => value.startsWith(text)),
    ...ends.map((text) => value.endsWith(text)),
  ];
  const selecting = matches(selector.Equals, selector.StartsWith, selector.EndsWith);
  const deselecting = matches(selector.NotEquals, selector.NotStartsWith, selector.NotEndsWith);
  return (selecting.length === 0 || selecting.includes(true)) && !deselecting.includes(true);
}
