import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import type { Cloud } from '../cloud.js';
import { OPERATOR } from '../identity.js';
import type { CodeFinder } from '../stack/functions.js';
import type { Template } from '../stack/template.js';
import { temporaryFolder } from '../stack/temporary-folder.js';

/** By the zip file's key, which holds the hash of its contents. */
const folders = new Map<string, string>();

function unzipped(key: string, zip: Uint8Array): string {
  const known = folders.get(key);
  if (known) return known;
  const folder = join(temporaryFolder(), key);
  mkdirSync(folder);
  for (const [name, contents] of Object.entries(unzipSync(zip))) writeFileSync(join(folder, name), contents);
  folders.set(key, folder);
  return folder;
}

/** The files in the code buckets, as CloudFormation and Lambda fetch them. The model of S3 holds only text. */
export class Uploads {
  /** By key, the same in every code bucket. */
  files: Record<string, Uint8Array> = {};

  constructor(private readonly clouds: readonly Cloud[]) {}

  template(url: string): Template {
    const [, bucket = '', region = '', key = ''] =
      /^https:\/\/(.+)\.s3\.([^.]+)\.amazonaws\.com\/(.+)$/.exec(url) ?? [];
    this.#owner(bucket, region);
    return JSON.parse(Buffer.from(this.#file(key)).toString());
  }

  /** Lambda takes code only from its own region, and only what the deploying account may read. */
  codeFor({ place: { account, region } }: Cloud): CodeFinder {
    return ({ properties }) => {
      const { S3Bucket, S3Key } = (properties as { Code: { S3Bucket: string; S3Key: string } }).Code;
      const { place, policies } = this.#owner(S3Bucket, region);
      const need = { action: 's3:GetObject', resource: `arn:aws:s3:::${S3Bucket}/${S3Key}` };
      if (place.account !== account && !policies.allowsOutsider({ ...OPERATOR, account }, need)) {
        throw new Error(`${account} may not read ${need.resource}.`);
      }
      return unzipped(S3Key, this.#file(S3Key));
    };
  }

  #owner(bucket: string, region: string): Cloud {
    const owner = this.clouds.find(({ s3, place }) => place.region === region && s3.buckets.has(bucket));
    if (!owner) throw new Error(`There is no bucket ${bucket} in ${region}.`);
    return owner;
  }

  #file(key: string): Uint8Array {
    const file = this.files[key];
    if (!file) throw new Error(`${key} has not been uploaded.`);
    return file;
  }
}
