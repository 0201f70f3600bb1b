import path from 'node:path';
import type { Machine, Site } from '../shell/machine.js';
import { isKnown } from '../shell/holes.js';
import { isPattern } from '../shell/patterns.js';
import { admitCode, scriptText } from './commands/code.js';
import { observe, runProgram } from './commands/index.js';
import { expose } from './world/exposure.js';
import { readFile, writeFile, type ReadInTime } from './world/files.js';
import { locateOne } from './world/locate.js';
import type { Simulation } from './world/simulation.js';
import { expandWildcards } from './world/walk.js';

/** The simulation, as the shell sees it. */
export function machineOf(simulation: Simulation): Machine {
  const { holes, disk } = simulation;
  return {
    observe: (call) => simulation.acting(call, () => observe(simulation, call)),
    run: (call) => simulation.acting(call, () => runProgram(simulation, call)),
    read: (file, site) => readFile(simulation, file, site),
    show: (text) => expose(simulation, text),
    script: (file, call) => simulation.acting(call, () => scriptText(simulation, file, call)),
    admit: (code) => admitCode(simulation, code),
    enterBranch: () => simulation.enterBranch(),
    carryOn: () => simulation.failing.splice(0).forEach((undo) => undo()),

    open(file, mode, site) {
      if (file === '/dev/null') return () => {};
      if (file === '/dev/stdout' || file === '/dev/fd/1') return site.frame.out;
      if (/^\/dev\/(?:stderr|tty|fd\/\d+)$/.test(file)) return (text) => expose(simulation, text);
      const host = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(file)?.[1];
      if (host !== undefined) return (text) => expose(simulation, text, holes.show(host));
      const openedAt = simulation.clock++;
      // In `sort a | uniq > a`, the file is emptied while it is being read.
      const inTime: ReadInTime = (read) => read.at < openedAt && !runSideBySide(read.site, site);
      return (text) => simulation.acting(site, () => writeFile(simulation, file, site, mode, text, inTime));
    },

    kindOf(word, site) {
      const file = locateOne(simulation, word, site);
      return file === undefined ? 'unknown' : disk.kindOf(file);
    },

    *glob(word, { scope, frame }, reach) {
      if (frame.place || !isPattern(holes, word) || !isKnown(scope.cwd)) return;
      for (const match of expandWildcards(simulation, path.resolve(scope.cwd, word), reach))
        yield word.startsWith('/') ? match : path.relative(scope.cwd, match);
    },

    unreadable(reason, { frame }) {
      simulation.readOnly = false;
      // Like a compiled program, a project's own script is not refused for what cannot be seen in it.
      if (!frame.stored) simulation.record({ kind: 'unreadable', reason });
    },
  };
}

function runSideBySide({ frame: { stage: one } }: Site, { frame: { stage: other } }: Site): boolean {
  return one !== undefined && one.pipeline === other?.pipeline && one.command !== other.command;
}
