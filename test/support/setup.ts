import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, vi } from 'vitest';

/** What git, an agent host or the developer's own settings may have put into the environment. */
const INHERITED = /^(GIT_|XDG_|CLAUDE|ANTHROPIC_|CODEX_|GEMINI_|COPILOT_|CURSOR_|OPENCODE|DSH_|AI_AGENT$|FORCE_COLOR$)/;

// Each test file gets a throwaway home, in the folder that run-folder.ts has made.
const root = fs.mkdtempSync(path.join(process.env.TEST_RUN_FOLDER!, 'file-'));
for (const name of Object.keys(process.env)) if (INHERITED.test(name)) delete process.env[name];
Object.assign(process.env, {
  TEST_ROOT: root,
  HOME: path.join(root, 'home'),
  COUNTERSIGN_HOME: path.join(root, 'state'),
  GIT_CONFIG_NOSYSTEM: '1',
});
fs.mkdirSync(path.join(root, 'home'));
// Without maintenance, a commit starts no second process that could still be writing while a test looks.
const GIT_CONFIG = `[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[maintenance]
auto = false
`;
fs.writeFileSync(path.join(root, 'home/.gitconfig'), GIT_CONFIG);

afterEach(() => void vi.useRealTimers());
afterAll(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
