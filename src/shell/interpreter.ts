import { CountersignError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { BUILTINS } from './builtins.js';
import { runCommand } from './command.js';
import { flowOf, testExpression } from './conditions.js';
import {
  inSubshell,
  joined,
  runAndOr,
  runCase,
  runFor,
  runIf,
  runList,
  runLoopBody,
  runPipeline,
  runWhile,
} from './control.js';
import { runArithmetic } from './expand.js';
import { isKnown, type Holes } from './holes.js';
import type { Call, Frame, Machine, Shell, Site } from './machine.js';
import { redirected } from './redirect.js';
import { assign, either, type Flow, type Scope } from './scope.js';
import { runShell, SHELLS } from './shells.js';
import { parseScript, type ParsedScript, type SyntaxNode } from './syntax.js';
import { toolNamedBy } from './tool-variables.js';
import { unwrap } from './wrappers.js';

const MAX_STEPS = 100_000;
const MAX_DEPTH = 200;
const TOO_DEEP = 'it is nested too deeply, or calls itself without end';

/** Follows every path through a script without running anything, and tells its machine what would happen. */
export class Interpreter implements Shell {
  readonly holes: Holes;
  readonly machine: Machine;
  readonly #deadline: number;
  /** The stored scripts and function bodies that are under way. */
  readonly #running = new Set<string | SyntaxNode>();
  #steps = 0;
  #depth = 0;

  constructor(holes: Holes, machine: Machine, deadline: number = Infinity) {
    this.holes = holes;
    this.machine = machine;
    this.#deadline = deadline;
  }

  /** The surroundings of a command that an agent types: its output goes back to the agent. */
  topFrame(): Frame {
    const out = (text: string): void => this.machine.show(text);
    return {
      stdin: undefined,
      out,
      stored: false,
      jumps: { exit: [], return: [], break: [], continue: [] },
      traps: [],
    };
  }

  spawn(code: string, site: Site): void {
    this.#once(`${site.scope.cwd}\n${this.#argumentsOf(site)}\n${code}`, site, () =>
      inSubshell(this, site, (inner) => this.evaluate(code, inner)),
    );
  }

  evaluate(code: string, site: Site): Flow {
    if (!this.machine.admit(code, site)) return either(site.scope);
    // A hole that is the whole text, like the output of `cat script`, may yet be filled in.
    return this.execute(parseScript(this.holes.isAllUnknown(code) ? this.holes.reveal(code) : code), site);
  }

  capture(script: ParsedScript | undefined, site: Site): string {
    let output = '';
    const frame = { ...site.frame, out: (text: string): void => void (output += text) };
    if (script) inSubshell(this, { scope: site.scope, frame }, (inner) => this.execute(script, inner));
    else this.machine.unreadable('a substitution is nested too deeply', site);
    return output;
  }

  execute(node: SyntaxNode, site: Site): Flow {
    return this.#step(site, () => this.#run(node, site));
  }

  invoke([name = '', ...args]: readonly string[], site: Site): Flow {
    const program = name.slice(name.lastIndexOf('/') + 1);
    return this.#step(site, () => {
      if (!isKnown(program)) return this.#invokeUnknown(name, args, site);
      const call: Call = { name, program, args, scope: site.scope, frame: site.frame };
      this.machine.observe(call);
      const builtin = BUILTINS.get(program);
      if (builtin) return builtin(this, call) ?? either(call.scope);
      if (SHELLS.has(program)) {
        runShell(this, call);
        return { ...either(call.scope), doubtful: true };
      }
      return unwrap(this, call) ?? { ...either(call.scope), doubtful: !this.machine.run(call) };
    });
  }

  /** A stored script that calls itself, as `"test": "pnpm -r test"` seems to, has nothing new to show. */
  #once(key: string | SyntaxNode, site: Site, body: () => Flow): Flow {
    if (!site.frame.stored) return body();
    if (this.#running.has(key)) return either(site.scope);
    this.#running.add(key);
    const flow = body();
    this.#running.delete(key);
    return flow;
  }

  #argumentsOf({ scope }: Site): string {
    return this.holes.show(scope.variables.get('@')?.items.join(' ') ?? '');
  }

  #step(site: Site, body: () => Flow): Flow {
    if (++this.#steps > MAX_STEPS) throw new CountersignError('too-large', 'it takes too many steps to follow');
    if (this.#steps % 256 === 0 && Date.now() > this.#deadline) throw new CountersignError('too-large', 'time ran out');
    if (this.#depth >= MAX_DEPTH) {
      if (!site.frame.stored) throw new CountersignError('too-large', TOO_DEEP);
      this.machine.unreadable(TOO_DEEP, site);
      return either(site.scope);
    }
    this.#depth++;
    const flow = body();
    this.#depth--;
    return flow;
  }

  #run(node: SyntaxNode, site: Site): Flow {
    const { scope } = site;
    switch (node.type) {
      case 'Script':
        if (node.errors?.[0]?.message.includes('depth exceeded'))
          throw new CountersignError('too-large', `it is nested too deeply (${node.errors[0].message})`);
        // Bash still runs what comes before a syntax error, so that is read too.
        if (node.errors?.[0]) this.machine.unreadable(`it does not parse as Bash (${node.errors[0].message})`, site);
        return runList(this, node.commands, site);
      case 'CompoundList':
        return runList(this, node.commands, site);
      case 'Command':
        return runCommand(this, node, site);
      case 'Pipeline':
        return runPipeline(this, node, site);
      case 'AndOr':
        return runAndOr(this, node, site);
      case 'If':
        return runIf(this, node, site);
      case 'Case':
        return runCase(this, node, site);
      case 'For':
      case 'Select':
        return runFor(this, node, site);
      case 'While':
        return runWhile(this, node, site);
      case 'ArithmeticFor': {
        const counting = [node.initialize, node.test, node.update].reduce(
          (next, part) => this.#count(part, { ...site, scope: next }),
          scope,
        );
        const ends = [counting];
        const after = runLoopBody(this, node.body, { ...site, scope: counting }, ends);
        return joined(this, [...ends, after]);
      }
      case 'ArithmeticCommand':
        return flowOf(undefined, this.#count(node.expression, site));
      case 'TestCommand':
        return flowOf(testExpression(this, node.expression, site), scope);
      case 'BraceGroup':
        return this.#once(node, site, () => this.execute(node.body, site));
      case 'Subshell':
      case 'Coproc':
        return inSubshell(this, site, (inner) => this.execute(node.body, inner));
      case 'Redirected':
        return redirected(this, node.redirects, site, (inner) => this.execute(node.command, inner));
      case 'Function':
        return { ok: { ...scope, functions: new Map(scope.functions).set(node.name.value, node.body) } };
      default:
        this.machine.unreadable(`it holds syntax that the guard does not know (${node.type})`, site);
        return either(scope);
    }
  }

  /** Arithmetic such as `i++` or `n = 0` leaves its variable some number. */
  #count(node: SyntaxNode | undefined, site: Site): Scope {
    runArithmetic(this, node, site);
    const target =
      node?.type === 'ArithmeticUnary' ? node.operand : node?.type === 'ArithmeticBinary' ? node.left : undefined;
    if (target?.type !== 'ArithmeticWord') return site.scope;
    return assign(site.scope, target.value, [this.holes.add({ source: `$${target.value}`, kind: 'number' })]);
  }

  /** The program's name has a hole: try each value that it may have. */
  #invokeUnknown(name: string, args: readonly string[], site: Site): Flow {
    const shown = this.holes.show(name);
    if (!this.machine.admit(name, site)) return either(site.scope);
    const tool = this.holes.within(name).some((hole) => hole.values) ? undefined : toolNamedBy(shown);
    if (tool !== undefined) return this.invoke([tool, ...args], site);
    for (const candidate of this.holes.candidates(name)) {
      const words = candidate === '' ? args : [candidate, ...args];
      if (isKnown(candidate.slice(candidate.lastIndexOf('/') + 1))) this.invoke(words, site);
      // A path with a known folder, like `./build/test-$n`, is no more unknown than any other program.
      else if (candidate.includes('/')) this.invoke([this.holes.show(candidate), ...args], site);
      else this.machine.unreadable(`the command ${oneLine(shown, 80)} is not known until it runs`, site);
    }
    return { ...either(site.scope), doubtful: true };
  }
}
