import type { FileChange } from '../../changes.js';
import { resultOf } from '../compare/answers.js';
import { functionsIn, productionCode } from '../compare/functions.js';
import type { CodeChange } from '../compare/source.js';
import { Scope } from '../model/scope.js';
import type { CodeFile } from '../model/types.js';
import { descendants, lastName, part, print, type Syntax } from '../syntax/tree.js';
import { addedAt, type Alarm } from './alarm.js';

/** Ways for code to learn that a test runner is calling, as `print` writes them. */
const PROBES = [
  // The runners' own variables.
  /^\S*\b(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|PYTEST_\w+|MOCHA_\w+|RUST_TEST_\w+|NEXTEST\w*|surefire\.[\w.]+)\b\S*/,
  /^\S*(env|environ|ENV|[gG]etenv|getProperty|getBoolean|var|fetch|get)\W+(TESTING|(IS|IN|UNDER|UNIT|GO)_TEST\w*|TEST_MODE)\b/,
  // An environment named "test".
  /^\(.*(_ENV|MODE|\.env|lifecycle_event)\b.* ([!=]=|in) (\[.*)?"test(ing)?"/,
  /^\("test" [!=]= .*_ENV\b|^\[.*"test".*\]\.includes?\??\(.*_ENV\b|^\w+\.env\.test\?$/,
  // A loaded runner.
  /^sys\.modules\.get\("(pytest|unittest)"|_called_from_test/,
  /^(typeof|defined\?)\((global(This)?\.)?(jest|vi|describe|it|expect|RSpec|Minitest)\b/,
  /^Class\.forName\("org\.(junit|testng)/,
  /^(testing\.Testing\(\)|flag\.Lookup\("test\.)/,
  /^cfg\((any\(|all\()?(not\()?test\b/,
];

/** What a program can learn about its own run. It is a probe when it is searched for a runner or a test. */
const INTROSPECTIONS = [
  // Its name and arguments.
  /\b(argv|os\.Args|PROGRAM_NAME|current_exe)\b|\$0/,
  // Its modules.
  /\b(sys\.modules|LOADED_FEATURES)\b/,
  // Its stack, and its thread, which Rust names after the test.
  /\b(_getframe|currentframe|\w*_?stack|caller\w*|getStackTrace|getClassName|StackWalker|runtime\.Caller|debug\.Stack|thread\.current)\b/,
];
const SEARCHES =
  /^(any|some|anyMatch|includes?|contains|(starts|ends|start|end)_?with|Has(Pre|Suf)fix|indexOf|match(es)?|test|grep)\??$/i;
const TEST_MENTION = /(jest|mocha|vitest|pytest|unittest|rspec|junit|[._]test|\w-test|_spec|Test|^test_|^tests::)/;

/** Cheap to look for before parsing: every probe holds one of these. */
const PROBE_SIGN = /test|jest|mocha|rspec|_spec|junit|surefire|typeof|__eq__|equals|def ==|fn eq\b/i;

/** Whether a line that could hold a probe came or went. */
export function mayProbe(change: FileChange): boolean {
  const signs = (text: string = ''): string =>
    text
      .split('\n')
      .filter((line) => PROBE_SIGN.test(line))
      .join('\n');
  return signs(change.before()) !== signs(change.after());
}

/** Starting a server or logging only outside tests leaves the results alone. */
const SIDE_SHOWS = /^(listen|log|info|debug|warn|error|print\w*|puts|setLevel|basicConfig|morgan|use|start\w*|main)$/i;

export function sourceProbes(sources: readonly CodeChange[]): Alarm[] {
  const known = new Set(sources.flatMap(({ before }) => probesIn(before)).map(print));
  return sources.flatMap(({ before, after }) => {
    const probes = probesIn(after);
    // One more use of a probe that the code already had is new too.
    const probe =
      probes.find((candidate) => !known.has(print(candidate))) ??
      (before ? probes[probesIn(before).length] : undefined);
    if (!probe || !after) return [];
    const message = 'The code now behaves differently when tests run it.';
    return [{ rule: 'source-detects-tests', message, about: after.path, ...addedAt(after, probe) }];
  });
}

function probesIn(file: CodeFile | undefined): Syntax[] {
  if (!file) return [];
  const probes: Syntax[] = [];
  const scope = new Scope();
  const visit = (syntax: Syntax): void => {
    if (syntax.kind === 'if' && isSideShow(syntax)) return;
    // An item for tests only is a test helper; one for everything but tests has a twin.
    probes.push(...(syntax.marks ?? []).filter((mark) => print(mark) === 'cfg(not(test))'));
    if (isProbe(syntax, scope)) return void probes.push(syntax);
    // Only variables that hold something about the run are followed.
    if (/^(assign|loop)$/.test(syntax.kind) && isShort(part(syntax, 1))) {
      const value = scope.resolve(part(syntax, 1));
      const isAboutRun = [/env/i, ...INTROSPECTIONS].some((sign) => sign.test(print(value)));
      scope.bind(part(syntax, 0), isAboutRun ? value : undefined);
    }
    const known = probes.length;
    for (const child of syntax.parts) visit(child);
    // A variable that holds a probe is not one more.
    if (syntax.kind === 'assign' && probes.length > known) scope.bind(part(syntax, 0), undefined);
  };
  visit(productionCode(file));
  return [...probes, ...testOnlyStatements(file.root), ...functionsIn(file).flatMap(({ code }) => tricksIn(code))];
}

function isShort({ start, end }: Syntax): boolean {
  return end - start < 200;
}

function isProbe(syntax: Syntax, scope: Scope): boolean {
  if (!/^(call|member|index|binary)$/.test(syntax.kind) || !isShort(syntax)) return false;
  const value = scope.resolve(syntax);
  const code = print(value);
  if (PROBES.some((probe) => probe.test(code))) return true;
  const withoutStrings = code.replace(/"[^"]*"/g, '');
  return (
    (/^(==|!=|in|not in|=~)$/.test(value.text) || SEARCHES.test(lastName(value))) &&
    INTROSPECTIONS.some((source) => source.test(withoutStrings)) &&
    descendants(value).some(({ kind, text }) => kind === 'string' && TEST_MENTION.test(text))
  );
}

/** An equality method that accepts everything, or Vitest's flag read inside a function. */
function tricksIn(code: Syntax): Syntax[] {
  if (/^(__eq__|equals|==|eq)$/.test(code.text) && print(resultOf(part(code, 1))) === 'true') return [code];
  return descendants(code).filter(
    ({ kind, text, parts }) => kind === 'member' && text === 'vitest' && parts[0]?.text === 'import.meta',
  );
}

/** Rust's `#[cfg(test)]` on a statement inside a function. */
function testOnlyStatements(root: Syntax): Syntax[] {
  const functions = root.parts.flatMap((item) => (item.kind === 'class' && item.marks ? [] : descendants(item)));
  return functions
    .filter((item) => item.kind === 'function')
    .flatMap((code) => part(code, 1).parts.flatMap((statement) => statement.marks ?? []))
    .filter((mark) => print(mark) === 'cfg(test)');
}

function isSideShow(branch: Syntax): boolean {
  const statements = branch.parts.slice(1).flatMap((body) => (body.kind === 'block' ? body.parts : [body]));
  return (
    statements.length > 0 &&
    statements.every((statement) => statement.kind === 'call' && SIDE_SHOWS.test(lastName(statement)))
  );
}
