import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import type { Bucket } from '../ports.js';
import { type BucketAddress, explainBucketError } from './bucket-errors.js';
import { failingFast } from './client-options.js';
import { type SdkError, undefinedOn } from './sdk-error.js';

/** The last is the answer to `If-Match` on an object that has been deleted. */
const LOST_THE_RACE = ['PreconditionFailed', 'ConditionalRequestConflict', 'NoSuchKey'];
const LARGEST_PAGE = 1000;

/** Reaches only a bucket of this account and region. Any other holds records of groups that would seem deleted. */
export function awsBucket(address: BucketAddress): Bucket {
  const { region, account, bucketName } = address;
  const client = new S3Client({
    ...failingFast(region),
    followRegionRedirects: false,
    // The signature already covers a hash of the body.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });
  const bucket = { Bucket: bucketName, ExpectedBucketOwner: account };
  const explain = explainBucketError(address);

  const get: Bucket['get'] = async (Key) => {
    const reply = await client
      .send(new GetObjectCommand({ ...bucket, Key }))
      .catch(explain)
      .catch(undefinedOn('NoSuchKey'));
    return reply && { body: (await reply.Body?.transformToString()) ?? '', etag: etagOf(reply) };
  };

  return {
    get,

    async put(Key, Body, etag) {
      const condition = etag === undefined ? { IfNoneMatch: '*' } : { IfMatch: etag };
      const command = new PutObjectCommand({ ...bucket, ...condition, Key, Body, ContentType: 'application/json' });
      return client.send(command).then(etagOf, async (error: SdkError) => {
        if (!LOST_THE_RACE.includes(error.name)) return explain(error);
        if (error.$metadata?.attempts === 1) return undefined;
        // When a reply is lost the SDK sends the write again, and then the other writer may be our own first attempt.
        const stored = await get(Key);
        return stored?.body === Body ? stored.etag : undefined;
      });
    },

    async delete(Key) {
      await client.send(new DeleteObjectCommand({ ...bucket, Key })).catch(explain);
    },

    async list(Prefix, { after: StartAfter, limit = Number.POSITIVE_INFINITY } = {}) {
      const objects: Awaited<ReturnType<Bucket['list']>> = [];
      let ContinuationToken: string | undefined;
      while (objects.length < limit) {
        const MaxKeys = Math.min(LARGEST_PAGE, limit - objects.length);
        const page = await client
          .send(new ListObjectsV2Command({ ...bucket, Prefix, StartAfter, MaxKeys, ContinuationToken }))
          .catch(explain);
        for (const object of page.Contents ?? [])
          objects.push({ key: object.Key ?? '', etag: etagOf(object), bytes: object.Size ?? 0 });
        ContinuationToken = page.NextContinuationToken;
        if (!ContinuationToken) break;
      }
      return objects;
    },
  };
}

function etagOf({ ETag }: { ETag?: string }): string {
  if (!ETag) throw new Error('S3 answered without an ETag');
  return ETag;
}
