import { expect, it } from 'vitest';
import { isAboutSlack } from '../../functions/slack/alarm.js';
import { EVERYTHING, templateFor } from '../infra/synthesize.js';

it("knows the stack's alarm about Slack by its name, and takes no other alarm for it", () => {
  const alarms = Object.values(templateFor(EVERYTHING).findResources('AWS::CloudWatch::Alarm'));
  const aboutSlack = alarms.filter(({ Properties }) => isAboutSlack(Properties));
  expect(aboutSlack.map(({ Properties }) => Properties.AlarmDescription)).toEqual([
    expect.stringContaining('did not reach Slack'),
  ]);
});
