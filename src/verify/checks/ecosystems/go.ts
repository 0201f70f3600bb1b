import path from 'node:path';
import type { CheckKind } from '../check.js';
import type { Ecosystem, Runner } from '../ecosystem.js';
import { patternFlag, withPaths, WINDOWS } from '../words.js';

/** Without `-o`, building a lone program would leave it in the work tree. */
const BUILD = `go build -o ${WINDOWS ? 'NUL' : '/dev/null'} ./...`;

/** Only `-v` reports the tests that pass. */
const COMMANDS: Record<CheckKind, string> = {
  tests: 'go test -v ./...',
  build: BUILD,
  typecheck: BUILD,
  lint: 'go vet ./...',
};

const GOLANGCI_SETTINGS = ['yml', 'yaml', 'toml', 'json'].map((extension) => `.golangci.${extension}`);

const goTest: Runner = {
  name: 'go',
  invocation: /go test/,
  select: (args, { paths, names }, folder) => {
    // Go runs packages, not files, and reads a slash in a pattern as the step to a subtest.
    const packages = paths
      .map((each) => (folder.has(each) ? path.posix.dirname(each) : path.posix.join(each, '...')))
      .map((each) => (each === '.' ? each : `./${each}`));
    const tests = names.map((name) => name.replace(/\/.*/, ''));
    return tests.includes('') ? undefined : [...withPaths(args, [...new Set(packages)]), ...patternFlag('-run', tests)];
  },
};

export const go: Ecosystem = {
  manifests: ['go.mod'],
  find: (folder, kind, preferredTool) => {
    if (!folder.has('go.mod')) return undefined;
    const linter = kind === 'lint' && preferredTool !== 'vet' && folder.first(GOLANGCI_SETTINGS);
    return linter
      ? { command: 'golangci-lint run --fix=false', source: linter }
      : { command: COMMANDS[kind], source: 'go.mod' };
  },
  excludesNested: true,
  sources: /\.go$/,
  runners: [goTest],
  scratch: { link: ['vendor'], copy: ['go.work', 'go.work.sum'], prepare: () => ({ GOPROXY: 'off' }) },
};
