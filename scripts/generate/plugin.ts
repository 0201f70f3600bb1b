import { readFileSync } from 'node:fs';
import { groupFor, HOOKS } from '../../src/hosts/claude-code/settings.js';
import { SKILL_NAME, SKILL_TEXT } from '../../src/hosts/installing/skill.js';
import { ADVISORY, ENTRY_IN_PACKAGE } from '../../src/platform/launcher.js';

/** The package is also a Claude Code plugin, with the same hooks and skill that `init` installs. */
export function pluginFiles(): Record<string, string> {
  const { name, version, description, license } = JSON.parse(
    readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
  ) as Record<string, string>;
  const start = (blocks: boolean): object => ({
    command: 'node',
    args: [`\${CLAUDE_PLUGIN_ROOT}/${ENTRY_IN_PACKAGE}`, ...(blocks ? [] : [ADVISORY]), 'hook', 'claude-code'],
  });
  const manifest = {
    name,
    version,
    description,
    author: { name: 'Countersign' },
    license,
    hooks: Object.fromEntries(
      Object.entries(HOOKS.timeouts).map(([event, seconds]) => [event, [groupFor(event, seconds, start)]]),
    ),
  };
  return {
    '.claude-plugin/plugin.json': `${JSON.stringify(manifest, null, 2)}\n`,
    [`skills/${SKILL_NAME}/SKILL.md`]: SKILL_TEXT,
  };
}
