import { createHash } from 'node:crypto';
import { AwsError } from '../aws-error.js';
import { allows, globalContext, type Need } from '../iam.js';
import type { Place } from '../identity.js';
import { type Call, denied, type Service } from './service.js';

interface ObjectRequest {
  Bucket: string;
  Key: string;
  Body?: string;
  IfMatch?: string;
  IfNoneMatch?: string;
}

interface ListRequest {
  Bucket: string;
  Prefix?: string;
  StartAfter?: string;
  ContinuationToken?: string;
  MaxKeys?: number;
}

function etagOf(body: string): string {
  return `"${createHash('md5').update(body).digest('hex')}"`;
}

const noSuchKey = (): AwsError => new AwsError('NoSuchKey', 'The specified key does not exist.', 404);
const preconditionFailed = (): AwsError =>
  new AwsError('PreconditionFailed', 'At least one of the pre-conditions you specified did not hold', 412);

/** The current version of each object, as text. A deleted key behaves as one under a delete marker does. */
export class S3 implements Service {
  readonly buckets = new Map<string, Map<string, string>>();
  /** The buckets that are in another account or region, by name. Their owners let everyone in. */
  readonly elsewhere = new Map<string, { account?: string; region?: string }>();

  constructor(private readonly place: Place) {}

  readonly actions = {
    GetObject: ({ Bucket, Key }: ObjectRequest, { identity }: Call): object => {
      const Body = this.bucket(Bucket).get(Key);
      if (Body !== undefined) return { Body, ETag: etagOf(Body) };
      const mayList = allows(identity.policy, {
        action: 's3:ListBucket',
        resource: `arn:aws:s3:::${Bucket}`,
        context: globalContext(this.place),
      });
      throw mayList ? noSuchKey() : denied('s3', 'Access Denied');
    },

    PutObject: ({ Bucket, Key, Body = '', IfMatch, IfNoneMatch }: ObjectRequest): object => {
      if (IfMatch === '*' || (IfNoneMatch !== undefined && (IfNoneMatch !== '*' || IfMatch !== undefined))) {
        throw new AwsError(
          'NotImplemented',
          'A header you provided implies functionality that is not implemented',
          501,
        );
      }
      const existing = this.bucket(Bucket).get(Key);
      if (IfNoneMatch && existing !== undefined) throw preconditionFailed();
      if (IfMatch !== undefined) {
        if (existing === undefined) throw noSuchKey();
        if (![IfMatch, `"${IfMatch}"`].includes(etagOf(existing))) throw preconditionFailed();
      }
      this.bucket(Bucket).set(Key, Body);
      return { ETag: etagOf(Body) };
    },

    DeleteObject: ({ Bucket, Key, IfMatch }: ObjectRequest): object => {
      const existing = this.bucket(Bucket).get(Key);
      if (IfMatch && existing === undefined) throw noSuchKey();
      if (IfMatch && ![etagOf(existing ?? ''), '*'].includes(IfMatch)) throw preconditionFailed();
      this.bucket(Bucket).delete(Key);
      return {};
    },

    ListObjectsV2: ({
      Bucket,
      Prefix = '',
      StartAfter = '',
      ContinuationToken,
      MaxKeys = 1000,
    }: ListRequest): object => {
      const objects = this.bucket(Bucket);
      const after = ContinuationToken ? Buffer.from(ContinuationToken, 'base64url').toString() : StartAfter;
      const keys = [...objects.keys()].filter((key) => key.startsWith(Prefix) && key > after).sort();
      const page = keys.slice(0, Math.min(MaxKeys, 1000));
      const IsTruncated = page.length < keys.length;
      const Contents = page.map((Key) => {
        const body = objects.get(Key) ?? '';
        return { Key, ETag: etagOf(body), Size: Buffer.byteLength(body), LastModified: new Date(0).toISOString() };
      });
      const NextContinuationToken = IsTruncated ? Buffer.from(page.at(-1) ?? after).toString('base64url') : undefined;
      return { Name: Bucket, Prefix, KeyCount: page.length, IsTruncated, NextContinuationToken, Contents };
    },
  };

  bucket(name: string): Map<string, string> {
    const bucket = this.buckets.get(name);
    if (!bucket) throw new AwsError('NoSuchBucket', 'The specified bucket does not exist', 404);
    return bucket;
  }

  admit({ input }: Call): void {
    const { account = this.place.account, region = this.place.region } = this.elsewhere.get(String(input.Bucket)) ?? {};
    if (region !== this.place.region) {
      throw new AwsError('PermanentRedirect', 'The bucket must be addressed using the specified endpoint.', 301);
    }
    if ((input.ExpectedBucketOwner ?? account) !== account) throw denied('s3', 'Access Denied');
  }

  needs({ action, input }: Call): Need[] {
    const { Bucket, Key, Prefix, IfMatch, IfNoneMatch } = input as Partial<ObjectRequest & ListRequest>;
    const bucket = `arn:aws:s3:::${Bucket}`;
    if (action === 'ListObjectsV2')
      return [{ action: 's3:ListBucket', resource: bucket, context: { 's3:prefix': Prefix } }];
    const context = { 's3:if-match': IfMatch, 's3:if-none-match': IfNoneMatch };
    const actions = IfMatch ? [action, 'GetObject'] : [action];
    return actions.map((name) => ({ action: `s3:${name}`, resource: `${bucket}/${Key}`, context }));
  }
}
