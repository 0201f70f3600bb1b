import { harmsOfKill, harmsOfKillall, harmsOfPkill, harmsOfPortKill } from '../processes/kills.js';
import type { Program, ProgramTable } from '../program.js';

const freesPort: Program = { inspect: harmsOfPortKill };

/** Programs that end other programs. */
export const PROCESSES: ProgramTable = {
  kill: { singleDash: true, passes: ['-l|-L|-0|--list|-CONT|-SIGCONT', '-s|-n|--signal 0'], inspect: harmsOfKill },
  pkill: { singleDash: true, passes: ['-0|-CONT|-SIGCONT', '--signal 0'], inspect: harmsOfPkill },
  killall: {
    singleDash: true,
    valued: '-s --signal -u --user -o -y',
    passes: ['-l|--list|-0'],
    inspect: harmsOfKillall,
  },
  killall5: { stops: { 'process.mass-kill': [''] } },
  fuser: { passes: ['!-k|--kill'], inspect: harmsOfPortKill },
  'kill-port': freesPort,
  killport: freesPort,
  tmux: {
    stops: {
      'process.mass-kill': ['kill-server !-L|-S', 'kill-session -a'],
      'secrets.print-stored': ['show-environment|showenv -g'],
    },
  },
  loginctl: { stops: { 'process.mass-kill': ['terminate-*|kill-*'] } },
};
