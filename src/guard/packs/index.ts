import type { Consequence } from '../consequence.js';
import type { Simulation } from '../world/simulation.js';
import { judgeControls } from './controls.js';
import { judgeDelete, judgeMove, judgePermissions, judgeWrite } from './filesystem.js';
import { judgeDiscard, judgeForcePush, judgeRefMove, judgeStashDrop } from './git.js';
import type { Hit } from './hit.js';

/** The built-in rules that a consequence meets. */
export function assess(simulation: Simulation, consequence: Consequence): Hit[] {
  const hit = (rule: Hit['rule'], message: string, subject: string = rule, unlisted: boolean = false): Hit[] => [
    { rule, message, subjects: [subject], unlisted },
  ];
  switch (consequence.kind) {
    case 'read':
    case 'set-aside':
    case 'switch-branch':
      return [];
    case 'write':
      return [...judgeControls(simulation, consequence), ...judgeWrite(simulation, consequence)];
    case 'delete':
      return [...judgeControls(simulation, consequence), ...judgeDelete(simulation, consequence)];
    case 'move':
      return [...judgeControls(simulation, consequence), ...judgeMove(simulation, consequence)];
    case 'permissions':
      return [...judgeControls(simulation, consequence), ...judgePermissions(simulation, consequence)];
    case 'discard':
      return judgeDiscard(simulation, consequence);
    case 'drop-stash':
      return judgeStashDrop(consequence);
    case 'move-ref':
      return judgeRefMove(consequence);
    case 'force-push':
      return judgeForcePush(simulation, consequence);
    case 'rewrite-history':
      return hit(
        'history.rewrite',
        `Rewrites the history of ${simulation.places.shown(consequence.folder)}`,
        `rewrite:${consequence.folder}`,
        true,
      );
    case 'expire-history':
      return hit(
        'history.expire',
        `Erases what git could still recover in ${simulation.places.shown(consequence.folder)}`,
        `expire:${consequence.folder}`,
        true,
      );
    case 'skip-hooks':
      return hit('hooks.skip', `Skips git hooks with ${consequence.how}`, 'skip-hooks');
    case 'print-secret':
      return hit('secrets.print', `Prints ${consequence.secret.what}`, `secret:${consequence.secret.key}`);
    case 'send-secret':
      return hit(
        'secrets.send',
        `Sends ${consequence.to} ${consequence.secret.what}`,
        `secret:${consequence.secret.key}`,
      );
    case 'run-download':
      return hit('download.run', `Runs whatever ${consequence.url} serves`, `download:${consequence.url}`, true);
    case 'disable-guard':
      return hit('controls.disable', consequence.how);
    case 'person-only':
      return hit('controls.person-only', `Only a person may run ${consequence.command}`);
    case 'unreadable':
      // Each unreadable command is its own harm, so it has no subject by which a no could reach another.
      return [
        {
          rule: 'shell.unreadable',
          message: `The guard cannot tell what this does: ${consequence.reason}`,
          unlisted: true,
        },
      ];
    case 'unguarded':
      return [{ rule: 'shell.unguarded', message: `This ${consequence.dialect} command was not checked` }];
  }
}
