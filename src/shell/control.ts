import { matchesPattern } from './conditions.js';
import { expandText, expandWord } from './expand.js';
import type { Reach } from './holes.js';
import type { Frame, Shell, Site } from './machine.js';
import { lookUp } from './parameters.js';
import { hasWildcard } from './patterns.js';
import { assign, either, merge, valueOf, type Flow, type Scope } from './scope.js';
import type { AndOr, Case, For, If, Pipeline, Statement, SyntaxNode, While } from './syntax.js';

/** A longer loop is read once, with a variable that may be any of its items. */
const MAX_UNROLLED = 24;

export function runList(shell: Shell, statements: readonly Statement[], { scope, frame }: Site): Flow {
  let flow: Flow = { ok: scope };
  let mayExit = false;
  for (const { command, background } of statements) {
    const exits = mayExit && flow.failed?.exitsOnError;
    if (exits && flow.failed) frame.jumps.exit.push(flow.failed);
    const next = merge(shell.holes, flow.ok, exits ? undefined : flow.failed);
    if (!next) return {};
    if (flow.failed && !exits) shell.machine.carryOn();
    const site = { scope: next, frame };
    flow = background
      ? inSubshell(shell, site, (inner) => shell.execute(command, inner))
      : shell.execute(command, site);
    // `set -e` overlooks a failure inside an and-or list, and a negated one.
    mayExit = command.type === 'Command' || command.type === 'TestCommand';
  }
  return flow;
}

/** Whatever `body` does to the shell's state ends with it, after its traps have run. */
export function inSubshell(shell: Shell, site: Site, body: (site: Site) => Flow): Flow {
  const frame: Frame = { ...site.frame, jumps: { exit: [], return: [], break: [], continue: [] }, traps: [] };
  const { ok, failed, doubtful } = body({ scope: site.scope, frame });
  for (const trap of frame.traps.splice(0)) {
    // A trap is set after the variables that it names, so an earlier exit does not make them empty.
    const scope = merge(shell.holes, ok, failed) ?? frame.jumps.exit.at(-1) ?? site.scope;
    shell.evaluate(trap, { scope, frame });
  }
  return { ...either(site.scope), doubtful };
}

export function runPipeline(shell: Shell, { commands, prefixes }: Pipeline, site: Site): Flow {
  let flow: Flow = {};
  let stdin = site.frame.stdin;
  const pipeline = {};
  for (const command of commands) {
    let output = '';
    const out = command === commands.at(-1) ? site.frame.out : (text: string): void => void (output += text);
    const stage = { scope: site.scope, frame: { ...site.frame, stdin, out, stage: { pipeline, command } } };
    flow =
      commands.length === 1
        ? shell.execute(command, site)
        : inSubshell(shell, stage, (inner) => shell.execute(command, inner));
    stdin = output;
  }
  const isNegated = prefixes.filter((prefix) => prefix.type === 'Negation').length % 2 === 1;
  return isNegated ? { ok: flow.failed, failed: flow.ok, doubtful: true } : flow;
}

export function runAndOr(shell: Shell, { commands, operators }: AndOr, { scope, frame }: Site): Flow {
  let flow: Flow = { ok: scope };
  let leaveBranch: (() => void) | undefined;
  for (const [index, command] of commands.entries()) {
    const onFailure = operators[index - 1] === '||';
    const start = onFailure ? flow.failed : flow.ok;
    if (!start) continue;
    if (onFailure) leaveBranch?.();
    if (onFailure || (flow.doubtful && !leaveBranch)) leaveBranch = shell.machine.enterBranch();
    const result = shell.execute(command, { scope: start, frame });
    flow = onFailure
      ? { ok: merge(shell.holes, flow.ok, result.ok), failed: result.failed, doubtful: result.doubtful }
      : {
          ok: result.ok,
          failed: merge(shell.holes, flow.failed, result.failed),
          doubtful: flow.doubtful || result.doubtful,
        };
  }
  leaveBranch?.();
  return flow;
}

export function runIf(shell: Shell, node: If, { scope, frame }: Site): Flow {
  const ends: (Scope | undefined)[] = [];
  let rest: Scope | undefined = scope;
  for (const branch of [node, ...node.elif]) {
    if (!rest) break;
    const tested: Flow = shell.execute(branch.clause, { scope: rest, frame });
    ends.push(runBranch(shell, branch.then, tested.ok, frame));
    rest = tested.failed;
  }
  return joined(shell, [...ends, node.else ? runBranch(shell, node.else, rest, frame) : rest]);
}

export function runCase(shell: Shell, node: Case, site: Site): Flow {
  const subject = expandText(shell, node.word, site);
  const ends: (Scope | undefined)[] = [];
  let fallsThrough = false;
  for (const item of node.items) {
    const truths = item.pattern.map((pattern) => matchesPattern(shell, subject, expandText(shell, pattern, site)));
    if (!fallsThrough && truths.every((truth) => truth === false)) continue;
    ends.push(runBranch(shell, item.body, site.scope, site.frame));
    fallsThrough = item.terminator === ';&' || item.terminator === ';;&';
    if (truths.includes(true) && !fallsThrough) return joined(shell, ends);
  }
  return joined(shell, [...ends, site.scope]);
}

export function runFor(shell: Shell, node: Pick<For, 'name' | 'wordlist' | 'body'>, site: Site): Flow {
  const words = node.wordlist?.flatMap((word) => expandWord(shell, word, site)) ?? lookUp(shell, '@', site);
  const ends: Scope[] = [];
  let scope: Scope | undefined = site.scope;
  for (const item of roundsOf(shell, `$${node.name.value}`, words, site))
    if (scope) scope = runLoopBody(shell, node.body, { ...site, scope: assign(scope, node.name.value, [item]) }, ends);
  return joined(shell, [...ends, scope]);
}

/** The values with which the body of a `for` loop is read. */
function roundsOf(shell: Shell, source: string, words: readonly string[], site: Site): string[] {
  const { holes } = shell;
  const rounds: string[] = [];
  for (const item of itemsOf(shell, words, site, 'all')) {
    if (rounds.push(item) <= MAX_UNROLLED) continue;
    const values = (reach: Reach): string[] => [...itemsOf(shell, words, site, reach)];
    return [holes.add({ source, values, origins: holes.origins(words.join('')) })];
  }
  return rounds;
}

/** A wildcard that matches nothing stays as it is. */
function* itemsOf({ holes, machine }: Shell, words: readonly string[], site: Site, reach: Reach): Generator<string> {
  for (const word of words) {
    let isMatched = false;
    for (const match of hasWildcard(holes, word) ? machine.glob(word, site, reach) : []) {
      isMatched = true;
      yield match;
    }
    if (!isMatched) yield word;
  }
}

/** A loop that goes through a script's arguments is read round by round. Any other body is read once. */
export function runWhile(shell: Shell, node: While, site: Site): Flow {
  const { frame } = site;
  const ends: Scope[] = [];
  let { scope } = site;
  for (let round = 1; ; round++) {
    const { ok, failed } = shell.execute(node.clause, { scope, frame });
    const [enters, leaves] = node.kind === 'while' ? [ok, failed] : [failed, ok];
    const after = enters && runLoopBody(shell, node.body, { scope: enters, frame }, ends);
    if (leaves) ends.push(leaves);
    if (!after || !(argumentsLeft(after) < argumentsLeft(scope)) || round === MAX_UNROLLED)
      return joined(shell, [...ends, after]);
    scope = after;
  }
}

/** It falls with each `shift` and `getopts`. */
function argumentsLeft(scope: Scope): number {
  return (scope.variables.get('@')?.items.length ?? 0) - Number(valueOf(scope, 'OPTIND') ?? 1);
}

/** Returns the state in which the next round starts. Each `break` adds its own to `ends`. */
export function runLoopBody(shell: Shell, body: SyntaxNode, { scope, frame }: Site, ends: Scope[]): Scope | undefined {
  const jumps = { ...frame.jumps, break: ends, continue: [] };
  const end = runBranch(shell, body, scope, { ...frame, jumps });
  return joined(shell, [end, ...jumps.continue]).ok;
}

function runBranch(shell: Shell, body: SyntaxNode, scope: Scope | undefined, frame: Frame): Scope | undefined {
  if (!scope) return undefined;
  const leave = shell.machine.enterBranch();
  const { ok, failed } = shell.execute(body, { scope, frame });
  leave();
  return merge(shell.holes, ok, failed?.exitsOnError && ok ? undefined : failed);
}

export function joined({ holes }: Shell, ends: readonly (Scope | undefined)[]): Flow {
  const scope = ends.reduce((all, end) => merge(holes, all, end), undefined);
  return scope ? either(scope) : {};
}
