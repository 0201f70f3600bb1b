import { expect, test } from 'vitest';
import { makeRepository, writeFiles } from '../support/world.js';
import { describeRunner, run, type Sample } from './support.js';

const go = {
  files: {
    'go.mod': 'module example.com/calc\n\ngo 1.19\n',
    'add.go': 'package calc\n\nfunc Add(a, b int) int { return a - b }\n',
    'add_test.go': `package calc

import "testing"

func TestAdd(t *testing.T) {
	t.Run("two", func(t *testing.T) {
		if got := Add(1, 2); got != 3 {
			t.Errorf("got %d", got)
		}
	})
	t.Run("later", func(t *testing.T) { t.Skip() })
}
`,
    'zero/zero_test.go': 'package zero\n\nimport "testing"\n\nfunc TestKeeps(t *testing.T) {}\n',
  },
  source: 'add.go',
  command: 'go test -v ./...',
  failedTest: 'example.com/calc > TestAdd/two',
  assertion: 'got -1',
  passing: ['TestKeeps', './zero/...', 'zero_test.go'],
  withoutTests: { 'add_test.go': null, 'zero/zero_test.go': 'package zero\n' },
  broken: {
    setup: { 'add.go': 'package calc\n\nimport _ "example.com/missing"\n' },
    compile: { 'add.go': 'package calc\n\nfunc Add(a, b int) int { return c }\n' },
  },
  kinds: ['build', 'lint'],
} satisfies Sample;

describeRunner('go', go);

test('go without -v, behind Make, passes and fails without counts of passes', async () => {
  const root = makeRepository({ ...go.files, Makefile: 'test:\n\t-go test ./...\n' });
  const check = { kind: 'tests', command: 'make test', folder: '.', runner: 'shell', source: 'Makefile' } as const;
  expect(await run(root, check)).toMatchObject({ exitCode: 0, outcome: 'failed', failedTests: [go.failedTest] });
  writeFiles(root, { 'add.go': go.files['add.go'].replace('-', '+') });
  expect((await run(root, check)).outcome).toBe('passed');
  writeFiles(root, go.withoutTests);
  expect((await run(root, check)).outcome).toBe('no-tests');
});

test.each([
  ['that runs no test', 'func TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) { t.Fail() }', 'no-tests'],
  ['that prints no newline', 'func TestA(t *testing.T) { print("text") }', 'passed'],
])('a Go package %s', async (_, body, outcome) => {
  const root = makeRepository({
    'go.mod': go.files['go.mod'],
    'a_test.go': `package calc\nimport "testing"\n${body}\n`,
  });
  expect((await run(root)).outcome).toBe(outcome);
});

const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

describeRunner('cargo', {
  files: {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\n',
    'crates/calc/Cargo.toml': crate('calc'),
    'crates/calc/src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a - b }\n',
    'crates/calc/tests/sums.rs':
      '#[test]\nfn two() { assert_eq!(calc::add(1, 2), 3); }\n#[test]\n#[ignore]\nfn later() {}\n',
    'crates/user/Cargo.toml': `${crate('calc-user')}[dependencies]\ncalc = { path = "../calc" }\n`,
    'crates/user/src/lib.rs': '',
    'crates/user/tests/zero.rs': '#[test]\nfn keeps() { assert_eq!(calc::add(0, 0), 0); }\n',
  },
  source: 'crates/calc/src/lib.rs',
  command: 'cargo test --workspace',
  failedTest: 'two',
  assertion: '-1',
  passing: ['keeps', 'calc-user', 'tests/zero.rs'],
  withoutTests: { 'crates/calc/tests': null, 'crates/user/tests': null },
  broken: {
    setup: { 'crates/calc/Cargo.toml': `${crate('calc')}[dependencies]\nnot-installed = "1"\n` },
    compile: { 'crates/calc/src/lib.rs': 'pub fn add(' },
  },
  kinds: ['build', 'typecheck'],
});

describeRunner('make', {
  files: {
    '.gitignore': 'suite\n',
    Makefile: 'all: suite\nsuite: add.c suite.c\n\tcc -o $@ $^\n\n.PHONY: test\ntest: suite\n\t./suite || true\n',
    'add.c': 'int add(int a, int b) { return a - b; }\n',
    'suite.c': `#include <stdio.h>
int add(int, int);
int main(void) {
  printf("1..3\\nok 1 - zero\\n%s 2 - two\\n# got %d\\nok 3 - later # SKIP\\n", add(1, 2) == 3 ? "ok" : "not ok", add(1, 2));
}
`,
  },
  source: 'add.c',
  command: 'make test',
  failedTest: 'two',
  assertion: 'got -1',
  passing: [],
  withoutTests: { 'suite.c': '#include <stdio.h>\nint main(void) { puts("1..0"); }\n' },
  broken: { compile: { 'add.c': 'int add(' } },
  kinds: ['build'],
});
