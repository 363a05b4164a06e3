/** Holds what goes into each code bucket. */
export const CODE_FOLDER = 'code';
export const CODE_BUCKET_TEMPLATE = 'code-bucket.template.json';

/** What an export's folder holds, and where it goes. The Terraform module reads this from the manifest. */
export interface Layout {
  /** An organization's, with the hub's first. A single install goes wherever it is deployed, and has none. */
  regions: string[];
  /** In the order of their deploys, which come after those of the code buckets. */
  stacks: { name: string; template: string }[];
}

/** By their path in the folder. */
export type Files = Record<string, Uint8Array>;
