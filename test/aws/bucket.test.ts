import { describe, expect, it } from 'vitest';
import { awsBucket } from '../../functions/aws/bucket.js';
import { ACCOUNT, faults, REGION } from '../fresh-account.js';
import { emptyAccount, serve } from './endpoints.js';

const connect = (bucketName = 'records') => awsBucket({ region: REGION, account: ACCOUNT, bucketName });

async function start() {
  const account = await emptyAccount();
  const objects = new Map<string, string>();
  account.s3.buckets.set('records', objects);
  return { account, objects, bucket: connect() };
}

describe('the bucket', () => {
  it('creates, reads, replaces and deletes an object', async () => {
    const { bucket } = await start();
    const etag = await bucket.put('groups/a.json', '"größe"');
    expect(await bucket.get('groups/a.json')).toEqual({ body: '"größe"', etag });
    const next = await bucket.put('groups/a.json', '2', etag);
    expect(await bucket.get('groups/a.json')).toEqual({ body: '2', etag: next });
    await bucket.delete('groups/a.json');
    expect(await bucket.get('groups/a.json')).toBeUndefined();
  });

  it('writes nothing when another writer created, replaced or deleted the object, or is writing it', async () => {
    const { account, bucket, objects } = await start();
    objects.set('a', 'theirs');
    expect(await bucket.put('a', 'theirs')).toBeUndefined();
    expect(await bucket.put('a', 'ours', '"old"')).toBeUndefined();
    expect(await bucket.put('b', 'ours', '"old"')).toBeUndefined();
    account.intercept({}, faults.conflict);
    expect(await bucket.put('b', 'ours')).toBeUndefined();
    expect([...objects]).toEqual([['a', 'theirs']]);
  });

  it("does not take its own write, whose reply was lost, for another writer's", async () => {
    const { account, bucket } = await start();
    account.intercept({}, faults.dropReply);
    const etag = await bucket.put('a', 'ours');
    expect(await bucket.get('a')).toEqual({ body: 'ours', etag });
    account.intercept({}, faults.dropRequest);
    expect(await bucket.put('a', 'late')).toBeUndefined();
  });

  it('does not take a missing bucket or a denial for a missing object or a race', async () => {
    const { account, bucket } = await start();
    await expect(connect('other').get('a')).rejects.toMatchObject({ name: 'NoSuchBucket' });
    await expect(connect('other').put('a', '1', '"old"')).rejects.toMatchObject({ name: 'NoSuchBucket' });
    account.intercept({}, faults.refuse('AccessDenied', 403));
    await expect(bucket.get('a')).rejects.toMatchObject({ name: 'AccessDenied' });
  });

  it.each([
    ['PermanentRedirect', 301, 'is not in us-east-1'],
    ['TemporaryRedirect', 307, 'is not in us-east-1'],
    ['AuthorizationHeaderMalformed', 400, 'is not in us-east-1'],
    ['IllegalLocationConstraintException', 400, 'is not in us-east-1'],
    ['AccessDenied', 403, 'belongs to another account'],
    ['NoSuchBucket', 404, 'does not exist'],
  ])('follows no redirect, and explains %s in every call', async (name, status, why) => {
    let requests = 0;
    await serve((_body, response) => {
      requests++;
      response.writeHead(status, { 'x-amz-bucket-region': 'eu-west-1' }).end(`<Error><Code>${name}</Code></Error>`);
    });
    const bucket = connect();
    for (const call of [
      () => bucket.get('a'),
      () => bucket.put('a', '1'),
      () => bucket.delete('a'),
      () => bucket.list('a'),
    ]) {
      await expect(call()).rejects.toMatchObject({ name, message: expect.stringContaining(`records ${why}`) });
    }
    expect(requests).toBe(4);
  });

  it('lists across pages, from a key on and up to a limit', async () => {
    const { bucket, objects } = await start();
    const keys = Array.from({ length: 1200 }, (_, n) => `groups/${1000 + n}`);
    for (const key of [...keys, 'state/a']) objects.set(key, key);
    const listed = async (page?: object) => (await bucket.list('groups/', page)).map(({ key }) => key);
    expect(await listed()).toEqual(keys);
    expect(await listed({ after: keys[9], limit: 1005 })).toEqual(keys.slice(10, 1015));
    expect(await bucket.list('state/')).toEqual([
      { key: 'state/a', bytes: 7, etag: (await bucket.get('state/a'))?.etag },
    ]);
  });

  it('names its owner in every request, and asks for no checksum', async () => {
    const requests = [];
    await serve((_body, response, { url, headers }) => {
      requests.push([
        url?.split('/')[1],
        headers['x-amz-expected-bucket-owner'],
        Object.keys(headers).filter((name) => name.includes('checksum')),
      ]);
      response.writeHead(200, { etag: '"1"' }).end();
    });
    const bucket = connect();
    await Promise.all([bucket.get('a'), bucket.put('a', '1'), bucket.delete('a'), bucket.list('a')]);
    expect(requests).toEqual(Array(4).fill(['records', ACCOUNT, []]));
  });
});
