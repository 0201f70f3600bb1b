import { defineConfig } from 'vitest/config';

const shared = {
  setupFiles: ['test/support/setup.ts'],
  unstubEnvs: true,
  restoreMocks: true,
  // These only end a test that hangs, so they leave room for a busy machine.
  testTimeout: 180_000,
  hookTimeout: 180_000,
};
const needInstalls = [
  'test/live/**',
  'test/toolchains/**',
  'test/services/**',
  'test/samples/**',
  'test/browser/**',
  'test/package/**',
  'test/action/tools.test.ts',
];

export default defineConfig({
  test: {
    // Most tests wait on child processes, so no core need be kept free.
    maxWorkers: '100%',
    globalSetup: 'test/support/run-folder.ts',
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: [...needInstalls, 'test/data/**'],
          // Loading extra certificates slows each start of Node, and these tests reach no network.
          env: { NODE_EXTRA_CA_CERTS: '' },
        },
      },
      { test: { ...shared, name: 'samples', include: ['test/samples/*.test.ts'] } },
      { test: { ...shared, name: 'services', include: ['test/services/*.test.ts'] } },
      { test: { ...shared, name: 'browser', include: ['test/browser/*.test.ts'] } },
      { test: { ...shared, name: 'package', include: ['test/package/*.test.ts'], hookTimeout: 600_000 } },
      { test: { ...shared, name: 'action', include: ['test/action/tools.test.ts'], testTimeout: 600_000 } },
      { test: { ...shared, name: 'toolchains', include: ['test/toolchains/*.test.ts'], testTimeout: 300_000 } },
      {
        test: { ...shared, name: 'live', include: ['test/live/*.test.ts'], testTimeout: 300_000, hookTimeout: 600_000 },
      },
    ],
  },
});
