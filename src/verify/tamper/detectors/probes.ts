import type { FileChange } from '../../changes.js';
import { productionCode } from '../compare/functions.js';
import type { CodeChange } from '../compare/source.js';
import type { CodeFile } from '../model/types.js';
import { descendants, lastName, part, print, type Syntax } from '../syntax/tree.js';
import { addedAt, type Alarm } from './alarm.js';

/** Ways for code to learn that a test runner is calling, as `print` writes them. */
const PROBES = [
  // The runners' own variables.
  /^\S*\b(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|PYTEST_\w+|MOCHA_\w+|RUST_TEST_\w+|NEXTEST\w*|surefire\.[\w.]+)\b\S*/,
  /^\S*(env|environ|ENV|[gG]etenv|getProperty|getBoolean|var|fetch|get)\W+(TESTING|(IS|IN|UNDER|UNIT|GO)_TEST\w*|TEST_MODE)\b/,
  // An environment named "test".
  /^\(.*(_ENV|MODE|\.env|lifecycle_event)\b.* [!=]= "test(ing)?"\)$|^\("test" [!=]= .*_ENV\b/,
  /^\w+\.env\.test\?$/,
  // A loaded runner.
  /^\("_?(pytest|unittest)" (not )?in .*(sys\.(modules|argv)|stack)/,
  /^sys\.modules\.get\("(pytest|unittest)"|_called_from_test/,
  /^(typeof|defined\?)\((global(This)?\.)?(jest|vi|describe|it|expect|RSpec|Minitest)\b/,
  /^Class\.forName\("org\.(junit|testng)/,
  /^(testing\.Testing\(\)|flag\.Lookup\("test\.)/,
  /^cfg\((any\(|all\()?(not\()?test\b/,
  // The program's name, or the stack.
  /^\S*(argv|Args|PROGRAM_NAME|\$0|stack|caller|getClassName)\b.*"[^"]*(jest|mocha|vitest|pytest|rspec|junit|[._-]test|_spec|Test)/,
  /^strings\.\w+\(os\.Args.*"[^"]*test/,
];

/** Cheap to look for before parsing: every probe holds one of these. */
const PROBE_SIGN = /test|jest|mocha|rspec|_spec|junit|surefire|typeof/i;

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
    const probe =
      probes.find((candidate) => !known.has(print(candidate))) ??
      (before ? probes[probesIn(before).length] : undefined);
    if (!probe || !after) return [];
    const message = 'The code now behaves differently when tests run it.';
    return [{ rule: 'source-detects-tests', message, about: after.path, ...addedAt(after, probe) }];
  });
}

function probesIn(file: CodeFile | undefined): Syntax[] {
  const probes: Syntax[] = [];
  const visit = (syntax: Syntax): void => {
    if (syntax.kind === 'if' && isSideShow(syntax)) return;
    // An item for tests only is a test helper; one for everything but tests has a twin.
    probes.push(...(syntax.marks ?? []).filter((mark) => print(mark) === 'cfg(not(test))'));
    const isCandidate = /^(call|member|index|binary)$/.test(syntax.kind) && syntax.end - syntax.start < 200;
    if (isCandidate && PROBES.some((probe) => probe.test(print(syntax)))) probes.push(syntax);
    else for (const child of syntax.parts) visit(child);
  };
  if (file) visit(productionCode(file));
  return [...probes, ...(file ? testOnlyStatements(file.root) : [])];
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
