import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

const SCHEMA = /^((?:export )?var [\w$]+ = )([^;]+);$/gm;

/** Strings and `() => OtherSchema`. What is left of a schema must have no call, assignment or `new`. */
const HARMLESS = /"[^"\\]*"|`[^`$\\]*`|\(\) =>/g;

/** Everything else that a generated schema file is known to hold. */
const OTHER_STATEMENTS = [
  /^import [^;]+;$/gm,
  /^const [\w$]+ = ".*";$/gm,
  /^const \w+_registry = (?:new TypeRegistry|TypeRegistry\.for)\(\w+\);$/gm,
  /^\w+_registry\.registerError\([\w$]+, [\w$]+\);$/gm,
  /^export const errorTypeRegistries = \[[\w\s,]*\];$/gm,
];

/**
 * Each SDK client describes all of its operations in one file of array literals, which esbuild cannot prove to be free
 * of side effects. Marked pure, the operations that we never call drop out.
 */
export function markSchemasPure(source: string, path: string): string {
  const unknown = [SCHEMA, ...OTHER_STATEMENTS].reduce((rest, known) => rest.replace(known, ''), source).trim();
  if (unknown) throw sdkChanged(`${path} has a statement of a new kind: ${unknown.slice(0, 80)}`);
  return source.replace(SCHEMA, (statement, declaration: string, value: string) => {
    if (/[(=`]|\bnew\b|\+\+|--/.test(value.replace(HARMLESS, ''))) {
      throw sdkChanged(`${path} has a schema that is more than data: ${statement.slice(0, 80)}`);
    }
    return `${declaration}/* @__PURE__ */ (() => (${value}))();`;
  });
}

export const pureSchemas: Plugin = {
  name: 'pure-schemas',
  setup(build) {
    const clients = new Set<string>();
    const marked = new Set<string>();
    const clientOf = (path: string): string => /client-[\w-]+(?=[\\/]dist-)/.exec(path)?.[0] ?? path;

    build.onLoad({ filter: /@aws-sdk[\\/]client-[\w-]+[\\/]dist-\w+[\\/]index\.js$/ }, ({ path }) => {
      clients.add(clientOf(path));
      return undefined;
    });
    build.onLoad({ filter: /@aws-sdk[\\/]client-[\w-]+[\\/]dist-es[\\/]schemas[\\/]/ }, async ({ path }) => {
      marked.add(clientOf(path));
      return { contents: markSchemasPure(await readFile(path, 'utf8'), path) };
    });
    build.onEnd(({ errors }) => {
      const missed = [...clients].filter((client) => !marked.has(client));
      if (errors.length === 0 && missed.length > 0) throw sdkChanged(`no schemas were found in ${missed.join(', ')}`);
    });
  },
};

/** Lambda puts the role's credentials in the environment. The rest of the SDK's chain brings four more clients along. */
export const lambdaCredentials: Plugin = {
  name: 'lambda-credentials',
  setup(build) {
    let replaced = false;
    // If a client comes to import anything else from this module, esbuild reports the missing export.
    build.onLoad({ filter: /@aws-sdk[\\/]credential-provider-node[\\/]dist-es[\\/]index\.js$/ }, () => {
      replaced = true;
      return { contents: `export { fromEnv as defaultProvider } from '@aws-sdk/credential-provider-env';` };
    });
    build.onEnd(({ errors }) => {
      if (errors.length === 0 && !replaced) throw sdkChanged('the default credential chain has moved');
    });
  },
};

/** S3's client brings a codec for event streams along. No operation that the functions call has one. */
export const noEventStreams: Plugin = {
  name: 'no-event-streams',
  setup(build) {
    const contents = `
      export const resolveEventStreamSerdeConfig = (config) => config;
      export const eventStreamSerdeProvider = () => {
        throw new Error('This bundle has no event streams. Adapt infra/bundler/sdk-trimming.ts.');
      };`;
    build.onLoad({ filter: /@smithy[\\/]core[\\/]dist-es[\\/]submodules[\\/]event-streams[\\/]index\.js$/ }, () => ({
      contents,
    }));
  },
};

function sdkChanged(what: string): Error {
  return new Error(`The AWS SDK has changed: ${what}. Adapt infra/bundler/sdk-trimming.ts.`);
}
