import path from 'node:path';
import { isWithin } from '../../platform/files.js';
import { stateFolder, userPolicyFile } from '../../platform/state.js';
import { wordsOf } from '../../shell/options.js';
import type { Consequence } from '../consequence.js';
import type { Simulation } from '../world/simulation.js';
import type { Hit } from './hit.js';

type Change = Extract<Consequence, { kind: 'write' | 'delete' | 'move' | 'permissions' }>;

/** Where hosts register hooks or turn them off: the end of a path, in which `*` is any part of one name. */
const HOST_SETTINGS = wordsOf(`.claude/settings*.json .claude/hooks managed-settings.json managed-settings.d
  .codex/config.toml .codex/hooks.json etc/codex .gemini/settings.json .gemini/trusted*.json gemini-cli/settings.json
  .cursor/hooks.json etc/cursor/hooks.json .github/hooks .github/copilot/settings*.json .copilot/hooks .copilot/config.json
  .copilot/settings.json .opencode/plugin .opencode/plugins opencode/plugin opencode/plugins opencode.json opencode.jsonc
  .dsh/cordis.patch.yml .dsh/hooks.json`);

/** Removing one of these removes the settings in it. */
const HOST_FOLDERS =
  /\/(?:\.(?:claude|codex|gemini|cursor|copilot|opencode|dsh)|\.config\/(?:opencode|countersign)|\.github\/copilot)(?:\/\*)?$/;
const HOST_HOMES = wordsOf('CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME');
const INSTALL = /\/(?:(?:node_modules|\.local\/state|Application Support)\/countersign(?:\/|$)|\.?bin\/countersign$)/;
const GIT_HOOK =
  /\/(?:\.git\/hooks|\.husky|\.githooks)(?:\/(?!.*\.sample$).+)?$|\/(?:\.pre-commit-config|\.?lefthook)\.ya?ml$/;

const VERBS = { write: 'Changes', delete: 'Deletes', move: 'Moves', permissions: 'Changes the permissions of' };

let hostSettings: RegExp | undefined;

/** Changes to the files that keep an agent in check. They stop whatever the state. */
export function judgeControls(simulation: Simulation, change: Change): Hit[] {
  const { places } = simulation;
  const { path: file, place } = change.target;
  if (place !== undefined || (change.kind === 'permissions' && !change.disables && !change.endangers)) return [];
  const takesAway = change.kind !== 'write' && (change.kind !== 'delete' || change.recursive);
  const isState = [stateFolder(), userPolicyFile()].some(
    (kept) => isWithin(kept, file) || (takesAway && isWithin(file, kept)),
  );
  if (!isState && places.isScratch(change.target)) return [];
  const hit = (rule: Hit['rule'], subject: string): Hit[] => [
    { rule, message: `${VERBS[change.kind]} ${places.shown(file)}`, subjects: [subject] },
  ];
  // Deleting the whole home folder is reported as that, and not as tampering.
  const isOwn = isState
    ? !isWithin(file, places.home)
    : path.basename(file) === 'countersign.toml' || INSTALL.test(file);
  if (isOwn) return hit('controls.countersign', `controls:${file}`);
  if (isHostSetting(file) || (takesAway && HOST_FOLDERS.test(file)))
    return hit('controls.host-settings', `controls:${file}`);
  return disablesGitHook(simulation, change) ? hit('hooks.skip', 'skip-hooks') : [];
}

/** `init` has git ignore the hooks' settings, so `git stash --all` takes them out of the work tree. */
export function judgeSettingsSetAside(
  simulation: Simulation,
  { repository, select }: Extract<Consequence, { kind: 'set-aside' }>,
): Hit[] {
  return [...(repository?.status.values() ?? [])]
    .filter((entry) => entry.state === 'ignored' && select(entry))
    .flatMap(({ path: file }) => judgeControls(simulation, { kind: 'move', target: { path: file, form: 'exact' } }));
}

function isHostSetting(file: string): boolean {
  hostSettings ??= new RegExp(`/(?:${HOST_SETTINGS.join('|').replaceAll('.', '\\.').replaceAll('*', '[^/]*')})(?:/|$)`);
  const isInMovedHome = HOST_HOMES.some((name) => process.env[name] === path.dirname(file));
  return hostSettings.test(file) || (isInMovedHome && /\/(?:settings|hooks|config)[^/]*$/.test(file));
}

/** Adding a hook skips nothing, and an edit to a tracked one is there for all to review. */
function disablesGitHook({ disk, actor }: Simulation, change: Change): boolean {
  const { path: file } = change.target;
  if (!GIT_HOOK.test(file) || actor.stored) return false;
  if (change.kind !== 'write') return change.kind !== 'permissions' || change.disables;
  if (disk.isVisible && disk.stat(file) === undefined) return false;
  if (file.includes('/.git/')) return change.mode !== 'append';
  return change.mode === 'replace' && !/\.ya?ml$/.test(file);
}
