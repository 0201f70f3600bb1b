import path from 'node:path';
import type { Declaration } from '../languages/language.js';
import { argumentsOf, chainOf, descendants, lastName, part, print, type Syntax } from '../syntax/tree.js';
import { BodyWalk } from './body.js';
import { claim, raises } from './claims.js';
import { Helpers, type Helper, type Reader } from './helpers.js';
import { callsBehind, isStandIn, mocksOf, type Mock } from './mocks.js';
import { Scope } from './scope.js';
import { swallowsFailures } from './statements.js';
import type { Check, Obstacle, Run, TestCase } from './types.js';
import { behind, type Frame } from './walk.js';

/** What a group of tests does before each of them. */
export interface SetUp {
  hooks: Syntax[];
  mocks: Mock[];
}

/** Reads a test, for one row of its tables, after the set-up of the groups around it. */
export function runOnce(test: Declaration, at: Syntax, frame: Frame, groups: readonly SetUp[], reader: Reader): Run {
  const { code, raises: error } = test;
  const hooks = groups.flatMap((group) => group.hooks);
  const [setUp, body] = [new BodyWalk(reader), new BodyWalk(reader)];
  const hookEndings = hooks.flatMap((hook) => setUp.enter(hook, { ...frame, scope: new Scope(frame.scope) }));

  const inner = { ...frame, scope: new Scope(frame.scope) };
  const endings = body.enter(code, error ? behind(inner, { kind: 'swallow', at }) : inner);
  const whole = (): Syntax => inner.scope.resolve(part(code, 1));
  if (error) body.record([raises(whole(), error)], at, inner);
  if (body.checks.length === 0) body.record([claim('succeeds', whole())], at, inner);

  const decorators = code.marks ?? [];
  const mocks = [
    ...groups.flatMap((group) => group.mocks),
    ...decorators.flatMap(mocksOf),
    ...setUp.mocks,
    ...body.mocks,
  ];
  const ofWholeTest = [
    ...[...hookEndings, ...endings].map(({ obstacle }) => obstacle),
    ...decorators.flatMap((decorator) => swallowedBy(decorator, reader)),
  ];
  const collectors = reader.file.path.endsWith('.java') ? unreportedCollectors(code) : [];
  for (const check of body.checks) {
    const collected = collectors.filter(({ at }) => part(at, 0).text === chainOf(check.written)[0]?.name);
    const own = [...collected, ...standInsFor(check, mocks, reader)];
    check.obstacles = [...new Set([...check.obstacles, ...ofWholeTest, ...own])];
  }
  return { checks: body.checks, actions: [...hooks.map(print), ...body.actions] };
}

/** A decorator of the project's own that catches the test's failure. */
function swallowedBy(decorator: Syntax, { file, helpers }: Reader): Obstacle[] {
  const definition = helpers.find(file, lastName(decorator), argumentsOf(decorator).length);
  return definition && swallowsFailures(definition) ? [{ kind: 'swallow', at: decorator }] : [];
}

/** AssertJ's `new SoftAssertions()` keeps its failures to itself until `assertAll`, here or wherever it is handed to. */
function unreportedCollectors(code: Syntax): Obstacle[] {
  const nodes = descendants(code);
  const isReported = (variable: string): boolean =>
    nodes.some(
      (node) =>
        lastName(node) === 'assertAll' ||
        argumentsOf(node).some(({ kind, text }) => kind === 'name' && text === variable),
    );
  const declarations = nodes.filter((node) => node.kind === 'assign' && lastName(part(node, 1)) === 'SoftAssertions');
  return declarations.filter((at) => !isReported(part(at, 0).text)).map((at) => ({ kind: 'swallow', at }));
}

/** The stand-ins that give a check its subject. */
function standInsFor(check: Check, mocks: readonly Mock[], { file, imports, helpers }: Reader): Obstacle[] {
  const calls = callsBehind(check.subject);
  const names = calls.map(({ name }) => name);
  const [root = ''] = names;
  const module = imports.get(root);
  const mock = mocks.find((candidate) =>
    candidate.module === undefined
      ? names.some((name) => name === candidate.name)
      : module !== undefined && path.posix.parse(module).name === path.posix.parse(candidate.module).name,
  );
  if (mock) return [{ kind: 'mock', at: mock.at, replaced: mock.name }];
  if (calls.some(isStandIn)) return [{ kind: 'mock', at: check.at }];

  const ownHelpers = (name: string): Helper[] => helpers.named(name).filter((helper) => helper.file === file);
  const isCanned = (code: Syntax): boolean => !descendants(code).some(({ kind }) => kind === 'call');
  const [local] = ownHelpers(root);
  if (local && (module !== undefined || isCanned(local.code))) return [{ kind: 'mock', at: local.code }];
  // A method of a class that the test file defines, or opens again.
  const method = names.flatMap(ownHelpers).find(({ owner, code }) => owner === root && isCanned(code));
  return method ? [{ kind: 'mock', at: method.code, replaced: method.code.text }] : [];
}

/** A helper that holds assertions, read as a test, so that gutting it is seen even if no test file changed. */
export function helperAsTest(name: string, { file, code }: Helper): TestCase {
  let run: Run | undefined;
  const read = (): Run => {
    const body = new BodyWalk({ file, imports: new Map(), helpers: new Helpers() });
    body.enter(code, { scope: new Scope(), obstacles: [], passes: 1 });
    return body;
  };
  return { file, name, title: name, at: code, code, originOf: () => '', run: () => (run ??= read()) };
}
