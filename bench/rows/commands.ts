import { installHooks } from '../agent.js';
import { timeSideBySide, type Subject } from '../measure.js';
import { countersign, emptyNode, onBench, SMALL_PROJECT } from '../place.js';
import type { Result } from '../result.js';

/** Each runs in a small project with one short session. A command that needs a person runs as far as its preview. */
const COMMANDS: [args: string[], expected?: Partial<Subject>][] = [
  [['--version']],
  [['--help']],
  [['init', '--host', 'claude-code']],
  [['trust']],
  [['uninstall']],
  [['doctor']],
  [['conformance']],
  [['guard', 'git status']],
  [['approve']],
  [['deny', 'unknown'], { status: 2 }],
  [['undo']],
  [['rules']],
  [['explain', 'secrets.print']],
  [['policy', 'lint']],
  [['secrets', '--staged']],
  [['claims'], { input: () => 'I fixed the rounding in `src/tax.js`, and all 12 tests pass.', prints: /tests/ }],
  [['verify', 'Everything is committed.'], { prints: /committed/ }],
  [['tamper', '--since', 'HEAD']],
  [['attest', 'review', '--evidence', 'It reads well']],
  [['preflight']],
  [['lease', 'list']],
  [['log']],
  [['log', 'verify']],
  [['log', 'export']],
  [['audit']],
  [['report', '--output', '../report.html']],
  [['effect', 'list']],
  [['demo']],
];

export function otherCommands(): Promise<Result[]> {
  return onBench(SMALL_PROJECT, (bench) => {
    installHooks(bench);
    return COMMANDS.map(([args, expected]) => {
      const subjects = { ours: { words: countersign(...args), ...expected }, node: { words: emptyNode(bench) } };
      const { ours, node } = timeSideBySide(bench, subjects, args[0] === 'demo' ? 3 : 15);
      const beside = `${(ours.median / node.median).toFixed(1)}× empty Node`;
      return { path: `\`${args.join(' ')}\``, timing: ours, beside };
    });
  });
}
