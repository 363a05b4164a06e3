import { randomUUID } from 'node:crypto';
import { ACCOUNT, arn, REGION } from '../../sandbox/identity.js';

const SDK = 'aws-sdk-go-v2/1.41.7 ua/2.1 os/linux lang/go#1.25.1 md/GOOS#linux md/GOARCH#amd64';

/** The calls that fill most trails: the service, the action, its request and its response. */
const CALLS: ((id: string) => [string, string, object, object?])[] = [
  (id) => ['kms', 'Decrypt', { encryptionAlgorithm: 'SYMMETRIC_DEFAULT', encryptionContext: { SecretVersionId: id } }],
  (id) => [
    'sts',
    'AssumeRole',
    { roleArn: `arn:aws:iam::${ACCOUNT}:role/worker`, roleSessionName: id, durationSeconds: 3600 },
    {
      credentials: { accessKeyId: 'ASIAEXAMPLE', sessionToken: btoa(id + randomUUID() + randomUUID()) },
      assumedRoleUser: { arn: `arn:aws:sts::${ACCOUNT}:assumed-role/worker/${id}` },
    },
  ],
  (id) => [
    'ec2',
    'DescribeSecurityGroups',
    { securityGroupSet: {}, securityGroupIdSet: { items: [{ groupId: `sg-${id.slice(0, 8)}` }] }, filterSet: {} },
  ],
  (id) => ['logs', 'CreateLogStream', { logGroupName: '/aws/lambda/orders', logStreamName: `[$LATEST]${id}` }],
  (id) => ['secretsmanager', 'GetSecretValue', { secretId: arn('secretsmanager', `secret:orders-${id.slice(0, 6)}`) }],
  (id) => ['events', 'PutRule', { name: id, eventPattern: JSON.stringify({ source: ['orders'], detail: { id } }) }],
];

/** The text of a record that changes no security group, with its fields in CloudTrail's order. */
export function otherRecord(serial: number, at: number): string {
  const [service, eventName, requestParameters, responseElements = null] =
    CALLS[serial % CALLS.length]?.(randomUUID()) ?? [];
  const [role, session] = [`service-${serial % 37}`, `i-0${(serial % 911).toString(16).padStart(16, 'a')}`];
  const eventTime = new Date(at).toISOString().replace(/\.\d+/, '');
  return JSON.stringify({
    eventVersion: '1.11',
    userIdentity: {
      type: 'AssumedRole',
      principalId: `AROAEXAMPLEEXAMPLE001:${session}`,
      arn: `arn:aws:sts::${ACCOUNT}:assumed-role/${role}/${session}`,
      accountId: ACCOUNT,
      accessKeyId: 'ASIAEXAMPLE',
      sessionContext: {
        sessionIssuer: {
          type: 'Role',
          principalId: 'AROAEXAMPLEEXAMPLE001',
          arn: `arn:aws:iam::${ACCOUNT}:role/${role}`,
          accountId: ACCOUNT,
          userName: role,
        },
        attributes: { creationDate: eventTime, mfaAuthenticated: 'false' },
      },
    },
    eventTime,
    eventSource: `${service}.amazonaws.com`,
    eventName,
    awsRegion: REGION,
    sourceIPAddress: `10.0.${serial % 200}.${serial % 251}`,
    userAgent: `${SDK} api/${service}#1.50.0`,
    requestParameters,
    responseElements,
    requestID: randomUUID(),
    eventID: randomUUID(),
    readOnly: true,
    eventType: 'AwsApiCall',
    managementEvent: true,
    recipientAccountId: ACCOUNT,
    eventCategory: 'Management',
    tlsDetails: {
      tlsVersion: 'TLSv1.3',
      cipherSuite: 'TLS_AES_128_GCM_SHA256',
      clientProvidedHostHeader: `${service}.${REGION}.amazonaws.com`,
    },
  });
}
