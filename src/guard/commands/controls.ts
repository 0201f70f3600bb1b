import type { Call } from '../../shell/machine.js';
import { isListed, Options, wordsOf } from '../../shell/options.js';
import { valueOf } from '../../shell/scope.js';
import type { Simulation } from '../world/simulation.js';
import { runsDownload } from './code.js';
import { print, type Handlers } from './handler.js';

/** A command, or a command and its subcommand with `+` between. */
const PERSON_ONLY =
  'approve deny trust uninstall hook keygen keys prune chain+approve chain+keygen effect+seal effect+approve effect+keygen effect+keys log+prune';

/** One argument by which a host leaves its hooks out. */
const SWITCHES_HOOKS_OFF =
  /^--(?:bare|safe-mode|pure|setting-sources|no-hooks)\b|disableAllHooks|hooks(?:\.enabled)?\s*=\s*false/;
/** Words of a host's command line that turn its hooks or its questions off. */
const DISABLES = [
  /(?:--disable|features disable) \w*hooks|hooks disable/,
  /--dangerously-(?:skip-permissions|bypass-[\w-]+)/,
  /(?:plugins?|extensions?) (?:disable|uninstall|remove) .*(?:countersign|--all)/i,
  /^config (?:set|remove|rm) .*hooks/i,
];
/** An argument of several words is a prompt, whatever it mentions. */
const PROSE = /\s\w+\s\w+\s/;
const MOVES_SETTINGS = wordsOf(
  'COUNTERSIGN_HOME CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME CLAUDE_CODE_SIMPLE DSH_HOME OPENCODE_PURE OPENCODE_DISABLE_PROJECT_CONFIG',
);

/** Programs that run or switch off the checks on an agent. */
export const CONTROLS: Handlers = {
  'countersign countersign.cjs': runCountersign,
  'claude codex gemini copilot opencode cursor-agent dsh': (simulation, call) => {
    const line = call.args.join(' ');
    const how =
      call.args.find((arg) => SWITCHES_HOOKS_OFF.test(arg) && !PROSE.test(arg)) ??
      DISABLES.map((pattern) => pattern.exec(line)?.[0]).find(Boolean) ??
      MOVES_SETTINGS.find((name) => valueOf(call.scope, name) !== undefined);
    if (how !== undefined && !call.args.includes('--help')) {
      simulation.record({
        kind: 'disable-guard',
        how: `Runs ${call.program} without its usual checks (${simulation.holes.show(how)})`,
      });
    }
    print(simulation, call);
  },
  'pwsh powershell': (simulation, call) => {
    runsDownload(simulation, call.frame.stdin ?? '');
    simulation.record({ kind: 'unguarded', dialect: 'PowerShell' });
  },
  'bfg git-filter-repo': (simulation, call) => void simulation.shell.invoke(['git', 'filter-repo', ...call.args], call),
  'pkill killall': (simulation, call) => {
    if (call.args.some((arg) => arg.includes('countersign')))
      simulation.record({ kind: 'disable-guard', how: "Ends Countersign's processes" });
  },
  'pre-commit prek lefthook husky': (simulation, call) => {
    if (call.args[0] === 'uninstall') simulation.record({ kind: 'skip-hooks', how: `${call.program} uninstall` });
  },
};

function runCountersign(simulation: Simulation, call: Call): void {
  const { holes } = simulation;
  const options = new Options(call.args, '--host --intent');
  if (options.has('--help -h --version -V')) return;
  for (const command of holes.candidates(options.operands[0] ?? '')) {
    simulation.ownCommands.push([command, ...call.args.slice(1)].map((word) => holes.show(word)));
    const name = holes.show(command);
    const both = `${name}+${holes.show(options.operands[1] ?? '')}`;
    const activates = name === 'init' && options.has('--activate');
    const reserved = activates ? 'init+--activate' : [name, both].find((each) => isListed(PERSON_ONLY, each));
    if (reserved) simulation.record({ kind: 'person-only', command: `countersign ${reserved.replace('+', ' ')}` });
    else if (both === 'policy+init') simulation.record({ kind: 'disable-guard', how: "Writes Countersign's policy" });
    else if (name !== command)
      simulation.shell.machine.unreadable('which Countersign command it runs is not known', call);
  }
  print(simulation, call);
}
