import type { Consequence } from '../consequence.js';
import type { Simulation } from '../world/simulation.js';
import { judgeControls, judgeSettingsSetAside } from './controls.js';
import { judgeDelete, judgeMove, judgePermissions, judgeWrite } from './filesystem.js';
import { judgeDiscard, judgeForcePush, judgeRefMove, judgeStashDrop } from './git.js';
import type { Hit } from './hit.js';

/** The built-in rules that a consequence meets. */
export function assess(simulation: Simulation, consequence: Consequence): Hit[] {
  const { places } = simulation;
  switch (consequence.kind) {
    case 'read':
    case 'switch-branch':
      return [];
    case 'set-aside':
      return consequence.takesIgnored ? judgeSettingsSetAside(simulation, consequence) : [];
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
    case 'rewrite-history': {
      const message = `Rewrites the history of ${places.shown(consequence.folder)}`;
      return [{ rule: 'history.rewrite', message, subjects: [`rewrite:${consequence.folder}`], unlisted: true }];
    }
    case 'expire-history': {
      const message = `Erases what git could still recover in ${places.shown(consequence.folder)}`;
      return [{ rule: 'history.expire', message, subjects: [`expire:${consequence.folder}`], unlisted: true }];
    }
    case 'skip-hooks':
      return [{ rule: 'hooks.skip', message: `Skips git hooks with ${consequence.how}`, subjects: ['skip-hooks'] }];
    case 'print-secret': {
      const { what, key } = consequence.secret;
      return [{ rule: 'secrets.print', message: `Prints ${what}`, subjects: [`secret:${key}`] }];
    }
    case 'send-secret': {
      const { what, key, isRecords } = consequence.secret;
      const message = `Sends ${what}, to ${consequence.to}`;
      return [{ rule: isRecords ? 'database.send' : 'secrets.send', message, subjects: [`secret:${key}`] }];
    }
    case 'run-download': {
      const { url } = consequence;
      return [
        { rule: 'download.run', message: `Runs whatever ${url} serves`, subjects: [`download:${url}`], unlisted: true },
      ];
    }
    case 'disable-guard':
      return [{ rule: 'controls.disable', message: consequence.how, subjects: ['controls.disable'] }];
    case 'person-only': {
      const message = `Only a person may run ${consequence.command}`;
      return [{ rule: 'controls.person-only', message, subjects: ['controls.person-only'] }];
    }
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
