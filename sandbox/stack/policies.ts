import type { ResourcePolicies, ResourceStatement } from '../resource-policies.js';
import type { ResolvedTemplate } from './template.js';

interface PolicyProperties {
  PolicyDocument: { Statement: ResourceStatement[] };
  Bucket?: string;
  Queues?: string[];
  Topics?: string[];
}

const TYPES = ['AWS::S3::BucketPolicy', 'AWS::SQS::QueuePolicy', 'AWS::SNS::TopicPolicy'];

function busPolicies(template: ResolvedTemplate): [string, ResourceStatement[]][] {
  const grants = template.ofType<{ EventBusName: string; Statement: ResourceStatement }>('AWS::Events::EventBusPolicy');
  return template
    .ofType<{ Policy?: { Statement: ResourceStatement[] } }>('AWS::Events::EventBus')
    .map(({ name, arn, properties: { Policy } }) => [
      arn,
      [
        ...(Policy?.Statement ?? []),
        ...grants.flatMap(({ properties }) => (properties.EventBusName === name ? properties.Statement : [])),
      ],
    ]);
}

/** A resource has one policy, so each takes the place of what was there. Gives the ARNs whose policy goes with the stack. */
export function attachPolicies(template: ResolvedTemplate, { attached }: ResourcePolicies): string[] {
  const passing: string[] = [];
  const attach = (arn: string, statements: ResourceStatement[], retained = false): void => {
    attached.set(arn, { statements });
    if (!retained) passing.push(arn);
  };
  for (const { properties, retained } of TYPES.flatMap((type) => template.ofType<PolicyProperties>(type))) {
    const { PolicyDocument, Bucket, Queues = [], Topics = [] } = properties;
    const queues = template.resources.filter(({ ref }) => Queues.includes(ref)).map(({ arn }) => arn);
    for (const arn of Bucket ? [`arn:aws:s3:::${Bucket}`] : [...queues, ...Topics]) {
      attach(arn, PolicyDocument.Statement, retained);
    }
  }
  for (const [arn, statements] of busPolicies(template)) attach(arn, statements);
  return passing;
}
