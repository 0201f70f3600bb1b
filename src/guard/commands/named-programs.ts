import path from 'node:path';
import { isKnown } from '../../shell/holes.js';
import type { Call } from '../../shell/machine.js';
import { environmentOf } from '../../shell/scope.js';
import { recognise, type ProgramMatch } from '../programs/index.js';
import { exactPaths, locate, locateOne } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';

/** Puts the call to the packs that go by a program's name and arguments. */
export function matchPrograms(simulation: Simulation, call: Call): void {
  const { holes, disk, context } = simulation;
  const { stdin, place } = call.frame;
  const shown = (args: readonly string[]): string[] => args.map((arg) => holes.show(arg));
  const isFromFile = (text: string): boolean =>
    !isKnown(text) && holes.origins(text).every(({ kind }) => kind === 'file');
  const matches = recognise({
    program: call.program,
    isScript: call.name.includes('/'),
    // SQL may come as "$(cat drop.sql)".
    args: shown(call.args.map((arg) => (isFromFile(arg) && /\.sql\b/.test(holes.show(arg)) ? holes.reveal(arg) : arg))),
    get stdin() {
      return stdin === undefined ? undefined : holes.show(isFromFile(stdin) ? holes.reveal(stdin) : stdin);
    },
    env: Object.fromEntries(
      environmentOf(call.scope).flatMap(([name, value]) => (name === 'HOME' ? [] : [[name, holes.show(value)]])),
    ),
    remote: place !== undefined,
    readFile(word) {
      const text = disk.text(locateOne(simulation, word, call) ?? '/');
      return text === undefined ? undefined : holes.show(text);
    },
    session: context.session,
    stateUnknown: context.stateUnknown,
    argumentsFrom: holes.origins(call.args.join(' ')).flatMap((origin) => {
      if (origin.kind === 'file') return [{ program: 'cat', args: shown([origin.word]) }];
      return origin.kind === 'output' ? [{ program: origin.call.program, args: shown(origin.call.args) }] : [];
    }),
  });
  const secretOutputs = matches.filter((match) => match.output);
  if (secretOutputs.length > 0) simulation.secretOutputs.set(call.args, secretOutputs);
  for (const match of matches) {
    if (match.output) continue;
    if (match.localFile === undefined) simulation.report(match);
    else
      reportDatabaseFile(
        simulation,
        call,
        match,
        call.args.find((arg) => holes.show(arg) === match.localFile) ?? match.localFile,
      );
  }
}

/** A scratch database, or one that the action itself creates, holds nothing to lose. */
function reportDatabaseFile(simulation: Simulation, call: Call, match: ProgramMatch, word: string): void {
  const { disk, places } = simulation;
  const targets = locate(simulation, word, call, { follow: true }).filter((target) => !places.isScratch(target));
  const files = exactPaths(targets);
  const creates = /create\s+table/i.test([...call.args, call.frame.stdin].join(' '));
  const isNew = (file: string): boolean =>
    disk.kindOf(file) === 'missing' ? creates : disk.isVisible && !disk.stat(file) && disk.kindOf(file) === 'file';
  if (files.length === targets.length && files.every(isNew)) return;
  const losses = files.filter((file) => disk.stat(file)).map((file) => ({ kind: 'file', path: file }) as const);
  simulation.report(
    losses.length > 0
      ? { ...match, losses, subjects: [...match.subjects, ...files.map((file) => `loss:${file}`)] }
      : match,
  );
}

/** `bash deploy.sh` meets the packs that `./deploy.sh` would. */
export function matchShellScript(simulation: Simulation, call: Call): void {
  if (!/^(?:ba|z)?sh$/.test(call.program) || call.args.includes('-n')) return;
  const position = call.args.findIndex((arg) => !arg.startsWith('-'));
  const name = call.args[position] ?? '';
  if (/^\S+\.sh$/.test(name))
    matchPrograms(simulation, { ...call, name, program: path.basename(name), args: call.args.slice(position + 1) });
}
