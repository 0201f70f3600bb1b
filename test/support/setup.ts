import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

// Each test file gets a throwaway home. It is not in the system's temp folder, where the guard sees only scratch.
const root = fs.realpathSync(fs.mkdtempSync(path.join(os.homedir(), '.countersign-test-')));
const inherited = /^(GIT_|XDG_|CLAUDE|ANTHROPIC_|CODEX_|GEMINI_|AI_AGENT$|FORCE_COLOR$)/;
for (const name of Object.keys(process.env)) if (inherited.test(name)) delete process.env[name];
Object.assign(process.env, {
  TEST_ROOT: root,
  HOME: path.join(root, 'home'),
  COUNTERSIGN_HOME: path.join(root, 'state'),
  GIT_CONFIG_NOSYSTEM: '1',
});
fs.mkdirSync(path.join(root, 'home'));
fs.writeFileSync(
  path.join(root, 'home/.gitconfig'),
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
);

afterAll(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
