import type { IncomingHttpHeaders } from 'node:http';
import type { AwsError } from '../aws-error.js';
import { wireName } from '../ec2/wire-names.js';
import type { InvokeResult } from '../lambda/lambda.js';
import type { ServiceName } from '../services/service.js';
import { parseQuery } from './query.js';
import { xml } from './xml.js';

interface HttpRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface HttpReply {
  status?: number;
  headers?: Record<string, string | undefined>;
  body?: string;
}

export interface Protocol {
  contentType: string;
  read(request: HttpRequest): { action: string; input: Record<string, unknown> };
  answer(action: string, output: object): HttpReply;
  refusal(error: AwsError): HttpReply;
}

const ec2: Protocol = {
  contentType: 'text/xml',
  read: ({ body }) => parseQuery(body),
  answer: (action, output) => ({ body: xml(`${action}Response`, output, { item: 'item', nameOf: wireName }) }),
  refusal: ({ code, message }) => ({ body: xml('Response', { Errors: { Error: { Code: code, Message: message } } }) }),
};

const query: Protocol = {
  contentType: 'text/xml',
  read: ({ body }) => parseQuery(body),
  answer: (action, output) => ({ body: xml(`${action}Response`, { [`${action}Result`]: output }, { item: 'member' }) }),
  refusal: ({ code, message, status }) => ({
    body: xml('ErrorResponse', { Error: { Type: status < 500 ? 'Sender' : 'Receiver', Code: code, Message: message } }),
  }),
};

const json: Protocol = {
  contentType: 'application/x-amz-json-1.1',
  read: ({ headers, body }) => ({
    action: String(headers['x-amz-target']).replace(/.*\./, ''),
    input: JSON.parse(body || '{}'),
  }),
  answer: (_action, output) => ({ body: JSON.stringify(output) }),
  refusal: ({ code, message }) => ({
    headers: { 'x-amzn-errortype': code },
    body: JSON.stringify({ __type: code, message }),
  }),
};

const S3_ACTIONS: Record<string, string> = { GET: 'GetObject', PUT: 'PutObject', DELETE: 'DeleteObject' };

const s3: Protocol = {
  contentType: 'application/xml',
  read({ method, url, headers, body }) {
    const [, Bucket, ...path] = url.pathname.split('/').map(decodeURIComponent);
    const bucket = { Bucket, ExpectedBucketOwner: headers['x-amz-expected-bucket-owner'] };
    const parameter = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;
    if (parameter('list-type') === '2') {
      const page = { StartAfter: parameter('start-after'), ContinuationToken: parameter('continuation-token') };
      const MaxKeys = Number(parameter('max-keys') ?? 1000);
      return { action: 'ListObjectsV2', input: { ...bucket, Prefix: parameter('prefix'), MaxKeys, ...page } };
    }
    const Key = path.join('/');
    const input = { ...bucket, Key, Body: body, IfMatch: headers['if-match'], IfNoneMatch: headers['if-none-match'] };
    return { action: (Key && S3_ACTIONS[method]) || `${method} ${url.pathname}`, input };
  },
  answer(action, output) {
    if (action === 'ListObjectsV2') return { body: xml('ListBucketResult', output) };
    const { ETag, Body } = output as { ETag?: string; Body?: string };
    return { status: action === 'DeleteObject' ? 204 : 200, headers: { etag: ETag }, body: Body };
  },
  refusal: ({ code, message }) => ({ body: xml('Error', { Code: code, Message: message }) }),
};

const lambda: Protocol = {
  contentType: 'application/json',
  read({ method, url, headers, body }) {
    const name = /^\/2015-03-31\/functions\/([^/]+)\/invocations$/.exec(url.pathname)?.[1];
    const input = {
      FunctionName: decodeURIComponent(name ?? ''),
      InvocationType: headers['x-amz-invocation-type'],
      Payload: body,
    };
    return { action: name ? 'Invoke' : `${method} ${url.pathname}`, input };
  },
  answer(_action, output) {
    const { StatusCode, FunctionError, Payload } = output as InvokeResult;
    const headers = { 'x-amz-function-error': FunctionError, 'x-amz-executed-version': '$LATEST' };
    return { status: StatusCode, headers, body: Payload };
  },
  refusal: json.refusal,
};

const securityhub: Protocol = {
  ...json,
  contentType: 'application/json',
  read: ({ method, url, body }) => ({
    action: url.pathname === '/findings/import' ? 'BatchImportFindings' : `${method} ${url.pathname}`,
    input: JSON.parse(body || '{}'),
  }),
};

export const PROTOCOLS: Record<ServiceName, Protocol> = {
  ec2,
  s3,
  lambda,
  sns: query,
  sts: query,
  cloudformation: query,
  sqs: { ...json, contentType: 'application/x-amz-json-1.0' },
  cloudtrail: json,
  secretsmanager: json,
  securityhub,
  events: json,
  organizations: json,
};
