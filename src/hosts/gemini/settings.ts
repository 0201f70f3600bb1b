import path from 'node:path';
import { messageOf } from '../../core/errors.js';
import { isWithin, realLocation } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import { hookPowerShellLine, hookShellLine } from '../entry.js';
import type { Installation } from '../host.js';
import { examineHookFiles, TIME_FOR_CHECKS, type HookFile } from '../installing/hook-file.js';
import { examineSettings, nothingFound } from '../installing/inspection.js';
import { JsonSettings } from '../installing/json-settings.js';
import { configFolder, settingsFile, settingsFiles, systemFile } from './places.js';

/** The name by which the host lists the hooks, and can disable them. */
const HOOK_NAME = 'countersign';

export const HOOKS: HookFile = {
  host: { id: 'gemini', name: 'Gemini CLI' },
  path: settingsFile,
  timeouts: {
    SessionStart: 60,
    BeforeAgent: 60,
    BeforeTool: 60,
    AfterTool: 30,
    AfterAgent: TIME_FOR_CHECKS,
    SessionEnd: 5,
  },
  itemFor: (event, seconds) => ({
    hooks: [{ type: 'command', name: HOOK_NAME, command: hookLine(event === 'BeforeTool'), timeout: seconds * 1000 }],
  }),
  accepts: { comments: true },
};

function hookLine(blocks: boolean): string {
  if (process.platform === 'win32') return hookPowerShellLine('gemini', blocks);
  // Any status above 1 is a denial, so a missing launcher would drop every prompt, or send the agent back without end.
  return hookShellLine('gemini', blocks) + (blocks ? '' : ' || exit 1');
}

export function inspect(project: Project): Installation {
  const found = nothingFound();
  if (examineHookFiles(found, HOOKS, project).size === 0) return found;
  let switchedOffIn: string | undefined;
  let needsTrust = true;
  for (const file of settingsFiles(project.root)) {
    examineSettings(found, file, (settings) => {
      const enabled = settings.get(['hooksConfig', 'enabled']);
      if (typeof enabled === 'boolean') switchedOffIn = enabled ? undefined : file;
      const disabled = settings.get(['hooksConfig', 'disabled']);
      if (Array.isArray(disabled) && disabled.includes(HOOK_NAME))
        found.obstacles.push(`"hooksConfig.disabled" in ${file} names ${HOOK_NAME}. Take it off that list.`);
      const folderTrust = settings.get(['security', 'folderTrust', 'enabled']);
      // A project cannot vouch for itself.
      const mayWaiveTrust = file === settingsFile(project, 'user') || file === systemFile();
      if (typeof folderTrust === 'boolean' && mayWaiveTrust) needsTrust = folderTrust;
    });
  }
  if (switchedOffIn)
    found.obstacles.push(`"hooksConfig.enabled" in ${switchedOffIn} switches every hook off. Remove that setting.`);
  found.obstacles.push(...trustObstacles(project, needsTrust));
  return found;
}

/** In a folder that it does not trust, the host skips the user's hooks too, and still runs tools. */
function trustObstacles({ root }: Project, needsTrust: boolean): string[] {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_RESTRICTED_MODE: restricted } = process.env;
  if (forced === 'false' || restricted === 'true')
    return ['GEMINI_CLI_TRUST_WORKSPACE or GEMINI_RESTRICTED_MODE makes Gemini CLI skip every hook. Unset it.'];
  try {
    if (forced === 'true' || !needsTrust || isTrusted(root)) return [];
  } catch (error) {
    return [messageOf(error)];
  }
  return [`Gemini CLI runs no hooks until you trust ${root}. Start gemini there and accept, or use /permissions.`];
}

/** Of the rules that cover the folder, the one with the longest path decides. */
function isTrusted(root: string): boolean {
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(configFolder(), 'trustedFolders.json');
  const rules = Object.entries(new JsonSettings(file).get([]) as Record<string, unknown>);
  const covering = rules.filter(([named, level]) => {
    const folder = path.resolve(level === 'TRUST_PARENT' ? path.dirname(named) : named);
    return isWithin(realLocation(folder), root);
  });
  const [, level] = covering.sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}
