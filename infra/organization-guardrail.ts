import { RemovalPolicy, Stack, Stage, Token } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import { BucketDeployment, Source } from 'aws-cdk-lib/aws-s3-deployment';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { HUB_NAME } from '../core/hub-names.js';
import type { SettingsInput } from '../core/policy/settings.js';
import { memberSettings } from '../core/policy/shares.js';
import { hash } from '../core/rules/fingerprint.js';
import { codeStackName } from './code-names.js';
import { addHub } from './organization/hub.js';
import { addRollout, ROLLOUT_NAME } from './organization/rollout.js';
import { checkOrganization } from './organization/settings.js';
import { parseSettings } from './parse-settings.js';
import { hubRegion } from './regions.js';
import { codeBucketFiles, memberKey, renderMembers } from './render.js';
import { addCodeBucket } from './resources/code-bucket.js';
import { assetCode, stageFiles } from './resources/function-code.js';
import { reviewSettings } from './review-settings.js';
import { refuseTokensForMembers, refuseUnusableTokens } from './settings-tokens.js';

/** Every key of `guardrail.yaml`, with `organization`. */
export interface OrganizationGuardrailProps extends SettingsInput {
  readonly organization: NonNullable<SettingsInput['organization']>;
  /** The hub's account. By default the stage's, or else the one that you deploy to. */
  readonly account?: string;
}

/** Watches every account of an organization's units. It makes its own stacks, so its scope is an app or a stage. */
export class OrganizationGuardrail extends Construct {
  readonly hubStack: Stack;
  /** Gets every member's alerts and alarms, and the hub's own. */
  readonly topic: ITopic;
  /** Holds what the hub knows of its members, and outlives the stack. */
  readonly bucket: IBucket;
  /** Answers `status --org`. Its role can write nothing but its log. */
  readonly overviewFunction: IFunction;

  constructor(scope: Construct, id: string, props: OrganizationGuardrailProps) {
    super(scope, id);
    const { account = Stage.of(this)?.account, ...given } = props;
    refuseUnusableTokens(given);
    refuseTokensForMembers({ organization: given.organization });
    const hubAccount = Token.isUnresolved(account) ? undefined : account;
    const settings = checkOrganization(parseSettings(given), { hubAccount });
    const { organization } = settings;
    for (const unit of organization.units) refuseTokensForMembers(memberSettings(settings, unit));
    const stackIn = (region: string, stackName: string): Stack =>
      new Stack(this, stackName, { stackName, env: { account, region } });

    const members = renderMembers(settings);
    const folder = stageCode(this, codeBucketFiles(members));
    const codeStacks = organization.regions.map((region) => stackIn(region, codeStackName(region)));
    for (const stack of codeStacks) addFilledBucket(stack, organization.id, folder);

    this.hubStack = stackIn(hubRegion(organization), HUB_NAME);
    reviewSettings(this.hubStack, settings, false);
    const hub = addHub(this.hubStack, settings, assetCode);
    this.topic = hub.topic;
    this.bucket = hub.bucket;
    this.overviewFunction = hub.overview;

    const rollout = stackIn(hubRegion(organization), ROLLOUT_NAME);
    addRollout(rollout, organization, (unit) => memberKey(members, unit));
    for (const stack of [...codeStacks, this.hubStack]) rollout.addStackDependency(stack);
  }
}

function stageCode(scope: Construct, files: Record<string, Uint8Array>): string {
  // Each key has a hash of its contents.
  return stageFiles(scope, `members-${hash(Object.keys(files).join())}`, files).folder;
}

function addFilledBucket(stack: Stack, organizationId: string, folder: string): void {
  new BucketDeployment(stack, 'Upload', {
    destinationBucket: addCodeBucket(stack, organizationId, { autoDeleteObjects: true }),
    sources: [Source.asset(folder)],
    // A member that rolls back, now or after a later deploy, fetches its earlier code again.
    prune: false,
    logGroup: new LogGroup(stack, 'UploadLogs', {
      retention: RetentionDays.THREE_MONTHS,
      removalPolicy: RemovalPolicy.DESTROY,
    }),
  });
}
