import type { BatchImportFindingsResponse } from '@aws-sdk/client-securityhub';
import { z } from 'zod';
import { AwsError } from '../aws-error.js';
import type { Need } from '../iam.js';
import { arn, HOME } from '../identity.js';
import type { Service } from './service.js';

const FINDING_BYTES = 240_000;

const upTo = (length: number): z.ZodString => z.string().min(1).max(length);
const finding = z.looseObject({
  SchemaVersion: z.literal('2018-10-08'),
  Id: upTo(512),
  ProductArn: z.string(),
  GeneratorId: upTo(512),
  AwsAccountId: z.string(),
  CreatedAt: z.iso.datetime(),
  UpdatedAt: z.iso.datetime(),
  Title: upTo(256),
  Description: upTo(1024),
  FindingProviderFields: z.object({
    Severity: z.object({ Label: z.enum(['INFORMATIONAL', 'LOW', 'MEDIUM', 'HIGH', 'CRITICAL']) }),
    Types: z.array(z.string()).min(1),
  }),
  Remediation: z.object({ Recommendation: z.object({ Text: upTo(512) }) }).optional(),
  Resources: z
    .array(z.looseObject({ Type: upTo(256), Id: upTo(512) }))
    .min(1)
    .max(32),
  RecordState: z.enum(['ACTIVE', 'ARCHIVED']).default('ACTIVE'),
});
type Finding = z.infer<typeof finding>;

/** Security Hub CSPM, as far as a custom product sees it. */
export class SecurityHub implements Service {
  enabled = true;
  /** By `Id`. */
  readonly findings = new Map<string, Finding>();

  constructor(private readonly place = HOME) {}

  readonly actions = {
    BatchImportFindings: ({ Findings }: { Findings: { Id?: string }[] }): BatchImportFindingsResponse => {
      if (Findings.length < 1 || Findings.length > 100) {
        throw new AwsError('InvalidInputException', 'Findings must have 1 to 100 members.');
      }
      const FailedFindings = Findings.flatMap((given) => {
        const [ErrorCode, ErrorMessage] = this.#import(given) ?? [];
        return ErrorCode ? [{ Id: given.Id, ErrorCode, ErrorMessage }] : [];
      });
      return {
        FailedCount: FailedFindings.length,
        SuccessCount: Findings.length - FailedFindings.length,
        FailedFindings,
      };
    },
  };

  active(): Finding[] {
    return [...this.findings.values()].filter(({ RecordState }) => RecordState === 'ACTIVE');
  }

  needs(): Need[] {
    return [{ action: 'securityhub:BatchImportFindings', resource: this.#product }];
  }

  get #product(): string {
    return arn('securityhub', `product/${this.place.account}/default`, this.place);
  }

  /** Gives the code and the message of a refusal. An update that is no later than the finding is passed over. */
  #import(given: object): [string, string] | undefined {
    if (!this.enabled) return ['InvalidAccess', `Account ${this.place.account} is not subscribed to AWS Security Hub`];
    if (Buffer.byteLength(JSON.stringify(given)) > FINDING_BYTES) return ['InvalidInput', 'The finding is too large'];
    const { data, error } = finding.safeParse(given);
    if (!data) return ['InvalidInput', `Finding does not adhere to Amazon Finding Format. ${z.prettifyError(error)}`];
    if (data.ProductArn !== this.#product || data.AwsAccountId !== this.place.account) {
      return ['InvalidInput', 'The finding is of another account or region'];
    }
    const before = this.findings.get(data.Id);
    if (!before || before.UpdatedAt < data.UpdatedAt) this.findings.set(data.Id, data);
    return undefined;
  }
}
