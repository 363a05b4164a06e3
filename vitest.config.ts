import { availableParallelism, devNull } from 'node:os';
import { defineConfig } from 'vitest/config';

// Removed and not emptied: the AWS CLI takes an empty profile for a name.
delete process.env.AWS_PROFILE;
delete process.env.AWS_SESSION_TOKEN;

/** Full scale, and the tests that play dozens of incidents or days of time. They would take `npm test` past five minutes. */
const SLOW = [
  'test/scale/*.test.ts',
  'test/check/limits.test.ts',
  'test/faults/{aws-errors,every-call,races}.test.ts',
  'test/local-account/demo.test.ts',
  'test/ledger/{entering,kills,missing-events,report}.test.ts',
  'test/replay/same-as-the-guard.test.ts',
  'test/channels/{any-order,deployed}.test.ts',
  'test/hub/{deployed,command-line,member-status}.test.ts',
  'test/cli/{drill,restore,run,sample-payloads}.test.ts',
];

const globalSetup = 'test/global-setup.ts';

export default defineConfig({
  test: {
    // No test can reach AWS or use the developer's credentials. Nothing listens on port 1.
    env: {
      AWS_ACCESS_KEY_ID: 'testing',
      AWS_SECRET_ACCESS_KEY: 'testing',
      AWS_CONFIG_FILE: devNull,
      AWS_SHARED_CREDENTIALS_FILE: devNull,
      AWS_REGION: 'us-east-1',
      AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
      // The local account is on loopback, whatever proxy the developer has.
      npm_config_no_proxy: '*',
      CDK_DISABLE_CLI_TELEMETRY: 'true',
    },
    // Vitest would leave one of two cores idle.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Files share the loaded CDK, its templates and the functions' warm threads, which cost more than most tests.
    isolate: false,
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          globalSetup,
          include: ['test/**/*.test.ts'],
          exclude: ['test/tools/**', ...SLOW],
        },
      },
      { extends: true, test: { name: 'slow', globalSetup, include: SLOW, testTimeout: 900_000 } },
      {
        extends: true,
        test: {
          name: 'tools',
          globalSetup,
          include: ['test/tools/*.test.ts'],
          testTimeout: 900_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
