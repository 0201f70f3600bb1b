import path from 'node:path';
import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { environmentOf } from '../../shell/scope.js';
import { childScope, opensPrompt } from '../../shell/shells.js';
import type { Effect, Target, Use } from '../inline/effects.js';
import { consoleInvocation, readInvocation, type Invocation } from '../inline/invocation.js';
import { toMatches } from '../programs/harm.js';
import { recogniseSql } from '../programs/index.js';
import { deleteFile, readFile, writeFile } from '../world/files.js';
import { exactPaths, locate } from '../world/locate.js';
import type { Simulation, Source } from '../world/simulation.js';
import { transfer } from '../world/transfer.js';
import { runsDownload } from './code.js';
import { inFolder, inputOf, print } from './handler.js';
import { send } from './network.js';
import { lineFilter } from './line-filters.js';
import { agentsProgram, scriptOf, type Program } from './program-files.js';

/** With no other argument, an interpreter waits at its prompt. */
const PROMPT_FLAGS = new Set(['-', '-i', '-q', '-u', '--interactive']);

export class InlineReaderWanted extends Error {}

/** Python, Node and their like. Returns false if the program is none of them. */
export function runInterpreter(simulation: Simulation, call: Call): boolean {
  const { holes, shell } = simulation;
  const invocation =
    consoleInvocation(call.program, call.args, call.frame.stdin) ??
    readInvocation(call.program, call.args, call.frame.stdin);
  if (!invocation) return false;
  if (call.args.every((arg) => PROMPT_FLAGS.has(arg)) && opensPrompt(shell, call)) return true;
  const { module, packageScript, argv } = invocation;
  const script = scriptOf(simulation, call, invocation);
  if (module !== undefined) shell.invoke([module.replaceAll('_', '-'), ...argv], call);
  if (module !== undefined && script === undefined) return true;
  if (packageScript !== undefined) shell.invoke(['npm', 'run', packageScript, '--', ...argv], call);
  else if (script !== undefined && /(?:^|\/)countersign(?:\.[cm]?js)?$|\/countersign\/dist\//.test(holes.show(script)))
    shell.invoke(['countersign', ...argv], call);
  else if (script !== undefined && /^https?:\/\//.test(script))
    simulation.record({ kind: 'run-download', url: holes.show(script) });
  else {
    for (const file of invocation.editsInPlace) writeFile(simulation, file, call, 'edit', invocation.source ?? '');
    if (invocation.printsFiles.length > 0)
      print(simulation, call, { origins: holes.origins(inputOf(simulation, call, invocation.printsFiles)) });
    const program = script === undefined ? { text: invocation.source } : agentsProgram(simulation, call, script);
    if (program) runSource(simulation, call, invocation, program);
    // An inline program that is given data usually prints some of it.
    print(simulation, call, {
      origins: script === undefined && !invocation.runsStdin ? holes.origins(call.frame.stdin ?? '') : [],
    });
  }
  return true;
}

function runSource(simulation: Simulation, call: Call, { language, argv }: Invocation, program: Program): void {
  const { holes, places } = simulation;
  const { text, path: script, earlier } = program;
  if (text === undefined) return;
  const isAllUnknown = holes.isAllUnknown(text);
  if (isAllUnknown && runsDownload(simulation, text)) return;
  if (!simulation.inlineReader) throw new InlineReaderWanted();
  const known = (value: string | undefined): string | undefined =>
    value !== undefined && isKnown(value) ? value : undefined;
  const environment = new Map(environmentOf(call.scope));
  const context = {
    argv: argv.map(known),
    env: (name: string) => known(environment.get(name)),
    cwd: known(call.scope.cwd),
    home: places.home,
    script,
  };
  // A hole inside a string of the program comes back in the path or command that is made from it.
  const effects = simulation.inlineReader(language, isAllUnknown ? holes.reveal(text) : text, context);
  const before = effects.length > 0 && earlier ? simulation.inlineReader(language, earlier(), context) : [];
  const old = new Set(before.map((effect) => JSON.stringify(effect)));
  for (const effect of effects) if (!old.has(JSON.stringify(effect))) apply(simulation, call, effect, text);
}

function apply(simulation: Simulation, call: Call, effect: Effect, source: string): void {
  const { holes, shell, places } = simulation;
  const word = (target: Target): string => wordFor(simulation, target);
  const use = (text: string, how: Use, url: string = 'a server'): void => {
    if (how === 'printed') call.frame.out(text);
    if (how === 'sent') send(simulation, text, url);
  };
  switch (effect.kind) {
    case 'delete':
      return deleteFile(simulation, word(effect.target), call, effect.recursive);
    case 'write':
      writeFile(simulation, word(effect.target), call, effect.mode, holes.add({ source: `$(${call.program})` }));
      // Any of the program's literals may be what it writes.
      for (const file of exactPaths(locate(simulation, word(effect.target), call, { follow: true })))
        simulation.disk.insert(file, source);
      return;
    case 'move':
    case 'copy':
      return transfer(simulation, word(effect.from), word(effect.to), call, { moves: effect.kind === 'move' });
    case 'read':
      return use(readFile(simulation, word(effect.target), call, { recursive: true }), effect.use, effect.url);
    case 'variable': {
      const origin: Source =
        effect.name === undefined
          ? { kind: 'environment', only: lineFilter(effect.only ?? [], 'extended', 'i') }
          : { kind: 'variable', name: effect.name };
      return use(holes.add({ source: `$${effect.name ?? 'ENV'}`, origins: [origin] }), effect.use, effect.url);
    }
    case 'shell': {
      const site = inFolder(simulation, call, effect.cwd ?? holes.add({ source: '$PWD' }));
      const out = (text: string): void => use(text, effect.use);
      return shell.spawn(effect.command, { scope: childScope(site), frame: { ...call.frame, stdin: undefined, out } });
    }
    case 'sql': {
      const { database } = effect;
      if (
        database === 'memory' ||
        (database && locate(simulation, word(database), call).every((target) => places.isScratch(target)))
      )
        return;
      return recogniseSql(holes.show(effect.text)).forEach((match) => simulation.report(match));
    }
    case 'harm':
      return toMatches([{ ...effect, targets: [] }]).forEach((match) => simulation.report(match));
    case 'run-download':
      return simulation.record({ kind: 'run-download', url: effect.url ?? 'a server' });
    case 'run-stdin':
      return void runsDownload(simulation, call.frame.stdin ?? '');
    case 'unreadable':
      return shell.machine.unreadable(effect.reason, call);
  }
}

function wordFor({ holes }: Simulation, target: Target): string {
  switch (target.kind) {
    case 'path':
      return target.path;
    case 'glob':
      return target.pattern.replace(
        /\\(.)|\*+|\?|\[[^\]]+\]/g,
        (source, escaped: string | undefined) => escaped ?? holes.add({ source, kind: 'glob', takesDots: true }),
      );
    case 'scratch':
      return path.join('/tmp', holes.add({ source: '$(mktemp)' }));
    case 'unknown':
      return (target.prefix ?? '') + holes.add({ source: '(a computed name)' });
  }
}
