import { Duration, RemovalPolicy } from 'aws-cdk-lib';
import { ReadWriteType, Trail } from 'aws-cdk-lib/aws-cloudtrail';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { BlockPublicAccess, Bucket, BucketEncryption, type BucketProps, type IBucket } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import type { Settings } from '../../core/policy/settings.js';

const OLD_VERSION_DAYS = 30;
/** Well past the four days for which a channel is tried. */
const MESSAGE_DAYS = 14;
const TRAIL_DAYS = 90;

export const PRIVATE_BUCKET: BucketProps = {
  encryption: BucketEncryption.S3_MANAGED,
  blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
  enforceSSL: true,
};

/** A bucket's id in the stack, and its folders that expire after `historyDays`. */
export interface BucketLayout {
  id: string;
  history: readonly string[];
}

export function createBucket(scope: Construct, { id, history }: BucketLayout, settings: Settings, key?: IKey): IBucket {
  if (settings.existingBucket) return Bucket.fromBucketName(scope, id, settings.existingBucket);
  const expiration = Duration.days(settings.historyDays);
  const bucket = retainedBucket(scope, id, {
    versioned: true,
    ...(key && { encryption: BucketEncryption.KMS, encryptionKey: key, bucketKeyEnabled: true }),
    lifecycleRules: [
      ...history.map((folder) => ({ id: folder, prefix: `${folder}/`, expiration })),
      { id: 'messages', prefix: 'channels/messages/', expiration: Duration.days(MESSAGE_DAYS) },
      {
        id: 'old-versions',
        noncurrentVersionExpiration: Duration.days(OLD_VERSION_DAYS),
        expiredObjectDeleteMarker: true,
      },
    ],
  });
  // An install that reuses the bucket adds no policy, so this one must go on refusing plain HTTP and other writers.
  bucket.policy?.applyRemovalPolicy(RemovalPolicy.RETAIN);
  return bucket;
}

/** The least that makes EC2's calls reach EventBridge: this region's write events. */
export function createTrail(scope: Construct): void {
  new Trail(scope, 'Trail', {
    bucket: retainedBucket(scope, 'TrailLogs', { lifecycleRules: [{ expiration: Duration.days(TRAIL_DAYS) }] }),
    managementEvents: ReadWriteType.WRITE_ONLY,
    isMultiRegionTrail: false,
    includeGlobalServiceEvents: false,
  });
}

function retainedBucket(scope: Construct, id: string, props: BucketProps): Bucket {
  return new Bucket(scope, id, { ...PRIVATE_BUCKET, removalPolicy: RemovalPolicy.RETAIN, ...props });
}
