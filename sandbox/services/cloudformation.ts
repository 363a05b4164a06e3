import { AwsError } from '../aws-error.js';
import { arn, type Place } from '../identity.js';
import type { Service } from './service.js';

interface Stack {
  name: string;
  status: string;
  createdAt: number;
  description?: string;
  tags: Record<string, string>;
  outputs: Record<string, string>;
  resources: { logicalId: string; physicalId: string; type: string }[];
}

export function stackId(name: string, place: Place): string {
  return arn('cloudformation', `stack/${name}/5d1e0000-0000-4000-8000-000000000001`, place);
}

export class CloudFormation implements Service {
  /** By name. */
  readonly stacks = new Map<string, Stack>();

  constructor(private readonly place: Place) {}

  readonly actions = {
    DescribeStacks: ({ StackName }: { StackName?: string }): object => ({
      Stacks: (StackName ? [this.#stack(StackName)] : [...this.stacks.values()]).map((stack) => ({
        StackId: stackId(stack.name, this.place),
        StackName: stack.name,
        StackStatus: stack.status,
        CreationTime: new Date(stack.createdAt).toISOString(),
        Description: stack.description,
        Tags: Object.entries(stack.tags).map(([Key, Value]) => ({ Key, Value })),
        Outputs: Object.entries(stack.outputs).map(([OutputKey, OutputValue]) => ({ OutputKey, OutputValue })),
      })),
    }),

    ListStackResources: ({ StackName }: { StackName: string }): object => {
      const { resources, createdAt } = this.#stack(StackName);
      const StackResourceSummaries = resources.map(({ logicalId, physicalId, type }) => ({
        LogicalResourceId: logicalId,
        PhysicalResourceId: physicalId,
        ResourceType: type,
        ResourceStatus: 'CREATE_COMPLETE',
        LastUpdatedTimestamp: new Date(createdAt).toISOString(),
      }));
      return { StackResourceSummaries };
    },
  };

  #stack(nameOrId: string): Stack {
    const stack = [...this.stacks.values()].find(({ name }) => [name, stackId(name, this.place)].includes(nameOrId));
    if (!stack) throw new AwsError('ValidationError', `Stack with id ${nameOrId} does not exist`);
    return stack;
  }
}
