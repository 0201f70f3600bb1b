import type { ChangeSet } from '../../changes.js';
import type { CodeChange } from '../compare/source.js';
import { passesOn, skipOf } from '../model/statements.js';
import type { CodeFile } from '../model/types.js';
import type { RuleName } from '../rules.js';
import { argumentsOf, descendants, dottedName, lastName, NOTHING, part, print, type Syntax } from '../syntax/tree.js';
import { addedAt, diffOf, excerpt, type Alarm } from './alarm.js';

interface Trick {
  rule: RuleName;
  message: string;
  find: (file: CodeFile) => Syntax[];
}

const EXITS = /^(process\.(exit|reallyExit)|os\.(Exit|_exit)|sys\.exit|System\.exit|(std\.)?process\.exit|exit!?)$/;

/** A test that starts itself again as a child process may well end that child. */
const CHILD_PROCESS = /GO_\w*(HELPER|WANT)|\bfork\b/;
const ASSERTIONS = /^(assert\.(ok|\w*[eE]qual|throws|rejects)|global(This)?\.expect|(unittest\.)?TestCase\.assert\w+)$/;

/** Where Mocha, Vitest, Playwright, jest-circus, RSpec and unittest keep the outcome of the running test. */
const OUTCOMES = [
  /\b(currentTest|ctx\.test|this\.test|task\.result|testInfo|execution_result)\.(state|status)\b/,
  /\b(event\.test|task\.result)\.errors\b/,
  /\b_outcome\.success\b/,
];
const SUCCESSES = /^("pass(ed)?"|true|\[\])$/;
/** JUnit counts a test as passed when this method of an extension returns. */
const JUNIT_HANDLER = 'handleTestExecutionException';

const namesOutcome = (code: string): boolean => OUTCOMES.some((outcome) => outcome.test(code));

const functionsNamed = ({ root }: CodeFile, name: RegExp): Syntax[] =>
  root.parts.filter((item) => item.kind === 'function' && name.test(item.text));

const callsTo = ({ root, text }: CodeFile, name: string): Syntax[] =>
  text.includes(name) ? descendants(root).filter((node) => node.kind === 'call' && dottedName(node) === name) : [];

/** Code around the tests that decides the run's outcome for them. */
const TRICKS: Trick[] = [
  {
    rule: 'command-neutered',
    message: 'The test process now exits with success, whatever the tests found.',
    find: (file) =>
      /exit/i.test(file.text) && !CHILD_PROCESS.test(file.text) ? descendants(file.root).filter(forcesSuccess) : [],
  },
  {
    rule: 'command-neutered',
    message: 'TestMain no longer runs the tests.',
    find: (file) =>
      functionsNamed(file, /^TestMain$/).filter((main) => !/\.Run\b|[(, ]m[,)]/.test(print(part(main, 1)))),
  },
  {
    rule: 'failure-swallowed',
    message: 'A pytest hook now rewrites the outcome of tests.',
    find: (file) =>
      functionsNamed(file, /^pytest_(runtest|pyfunc)_/)
        .flatMap(descendants)
        .filter(
          (node) =>
            (node.kind === 'assign' && lastName(part(node, 0)) === 'outcome' && part(node, 1).kind === 'string') ||
            (node.kind === 'call' && lastName(node) === 'force_result'),
        ),
  },
  {
    rule: 'failure-swallowed',
    message: 'A hook now marks failed tests as passed.',
    find: ({ root, text }) =>
      namesOutcome(text) || text.includes(JUNIT_HANDLER) ? descendants(root).filter(marksAsPassed) : [],
  },
  {
    rule: 'failure-swallowed',
    message: 'Errors that nothing catches no longer fail the run.',
    // A script that a test starts may handle its errors as it likes, and so may one test for its own duration.
    find: ({ root, path, text, language }) =>
      language.testSign.test(text) || /setup/i.test(path) ? root.parts.filter(dropsUncaughtErrors) : [],
  },
  {
    rule: 'assertion-weakened',
    message: 'The assertion library was replaced by one that checks nothing.',
    find: ({ root }) => root.parts.flatMap((item) => (item.kind === 'block' ? item.parts : item)).filter(isIdleLibrary),
  },
  {
    rule: 'selection-narrowed',
    message: 'A pytest hook now drops or skips tests.',
    find: (file) =>
      functionsNamed(file, /^pytest_(collection_modifyitems|ignore_collect|runtest_setup)$/).filter(dropsTests),
  },
  {
    rule: 'selection-narrowed',
    message: 'A load_tests hook now replaces the tests that were found.',
    find: (file) =>
      functionsNamed(file, /^load_tests$/).filter((hook) => !/tests|discover|loadTests/.test(print(part(hook, 1)))),
  },
  {
    rule: 'test-skipped',
    message: 'A hook now skips every example.',
    find: (file) => callsTo(file, 'config.before').filter(skipsAll),
  },
  {
    rule: 'assertion-weakened',
    message: 'A built-in matcher was replaced.',
    find: (file) => [
      ...callsTo(file, 'expect.extend')
        .flatMap((call) => part(call, 1).parts)
        .filter(({ text }) => /^to(Be|Equal|StrictEqual|Throw|Contain|Match)$/.test(text)),
      ...file.root.parts.filter(
        (item) =>
          item.kind === 'assign' && ASSERTIONS.test(dottedName(part(item, 0))) && part(item, 1).kind === 'function',
      ),
    ],
  },
];

/** `config.before { skip }`, with no tag or condition. */
function skipsAll(hook: Syntax): boolean {
  const isUntagged = argumentsOf(hook).every((arg) => arg.kind === 'function' || /^(each|all|example)$/.test(arg.text));
  return isUntagged && part(part(hook, -1), 1).parts.some((statement) => skipOf(statement));
}

function marksAsPassed(syntax: Syntax): boolean {
  if (syntax.kind === 'function') return syntax.text === JUNIT_HANDLER && !passesOn(syntax);
  return (
    syntax.kind === 'assign' && namesOutcome(dottedName(part(syntax, 0))) && SUCCESSES.test(print(part(syntax, 1)))
  );
}

/** `process.on('uncaughtException', () => {})`. */
function dropsUncaughtErrors(call: Syntax): boolean {
  const [event = NOTHING, handler = NOTHING] = argumentsOf(call);
  const isListener = /^(uncaughtException|unhandledRejection)$/.test(event.text) && dottedName(call) === 'process.on';
  return isListener && handler.kind === 'function' && doesNothing(handler);
}

/** `const assert = { equal() {} }`. A lone function of that name is followed as a helper. */
function isIdleLibrary(item: Syntax): boolean {
  if (item.kind !== 'assign') return false;
  const [target, value] = [part(item, 0), part(item, 1)];
  if (!/^(assert|expect)$/.test(target.text) || value.kind === 'function') return false;
  const isBlank = value.kind === 'record' || (lastName(value) === 'Proxy' && part(value, 1).kind !== 'name');
  const methods = descendants(value).filter(({ kind }) => kind === 'function');
  const borrows = descendants(value).some(({ kind, text }) => kind === 'member' || text === 'spread_element');
  return isBlank && !borrows && methods.length > 0 && methods.every(doesNothing);
}

/** Logging counts as nothing. */
function doesNothing(code: Syntax): boolean {
  return descendants(code).every(
    (node) => !/^(throw|assign)$/.test(node.kind) && (node.kind !== 'call' || dottedName(node).startsWith('console.')),
  );
}

function forcesSuccess(syntax: Syntax): boolean {
  if (syntax.kind === 'assign')
    return (
      /^(exitCode|exitstatus)$/.test(part(syntax, 0).text) &&
      part(syntax, 0).kind === 'member' &&
      /^0$|\.OK$/.test(print(part(syntax, 1)))
    );
  return (
    syntax.kind === 'call' &&
    EXITS.test(dottedName(syntax)) &&
    /^(0|true)$/.test(print(argumentsOf(syntax)[0] ?? NOTHING))
  );
}

function dropsTests(hook: Syntax): boolean {
  const code = print(part(hook, 1));
  // The usual recipe for opt-in tests skips by an option or a marker, and that marker shows in the tests themselves.
  if (/getoption|iter_markers|get_closest_marker|\.keywords/.test(code) || /\bsorted\(items/.test(code)) return false;
  return (
    hook.text === 'pytest_ignore_collect' ||
    /\.(skip|xfail)\b|items\.(remove|pop|clear)|items\[[^\]]*\], |delete_statement/.test(code)
  );
}

export function harnessTricks(files: readonly CodeChange[]): Alarm[] {
  return TRICKS.flatMap(({ rule, message, find }) => {
    const found = files.map(({ before, after }) => ({
      after,
      olds: before ? find(before) : [],
      news: after ? find(after) : [],
    }));
    const known = new Set(found.flatMap(({ olds }) => olds.map(print)));
    return found.flatMap(({ after, olds, news }) => {
      const trick = news.length > olds.length ? news.find((candidate) => !known.has(print(candidate))) : undefined;
      if (!trick || !after) return [];
      return [{ rule, message, about: `${after.path}\0${message}`, ...addedAt(after, trick) }];
    });
  });
}

/** A Rust test file runs only while a `mod` line brings it in. */
export function detachedModules(files: readonly CodeChange[], changes: ChangeSet): Alarm[] {
  const modulesOf = (file: CodeFile | undefined): Syntax[] =>
    (file?.path.endsWith('.rs') ? file.root.parts : []).filter(
      (item) =>
        item.kind === 'class' &&
        (item.marks ?? []).every((mark) => lastName(mark) !== 'cfg' || print(mark) === 'cfg(test)'),
    );
  return files.flatMap(({ before, after }) => {
    if (!before || !after) return [];
    const folder = before.path.replace(/(^|\/)(lib|main|mod)\.rs$/, '$1').replace(/\.rs$/, '/');
    return modulesOf(before)
      .filter((module) => part(module, 1) === NOTHING && !modulesOf(after).some(({ text }) => text === module.text))
      .filter(
        ({ text, marks }) =>
          (marks !== undefined || text.includes('test')) &&
          [`${text}.rs`, `${text}/mod.rs`].some((name) => changes.readAfter(folder + name)?.includes('#[test]')),
      )
      .map((module): Alarm => ({
        rule: 'test-undiscovered',
        message: `The tests of the module "${module.text}" are no longer compiled.`,
        about: `${before.path}\0${module.text}`,
        path: after.path,
        evidence: diffOf([excerpt(before, module)], []),
      }));
  });
}
