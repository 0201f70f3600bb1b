import type { Check } from './check.js';

const MODEL_PROVIDERS = /^(ANTHROPIC|OPENAI|AZURE_OPENAI|GEMINI|COPILOT|DEEPSEEK|OPENROUTER)_/i;
/** Their other variables say which agent is at work, or belong to the project. */
const HOLDERS_OF_KEYS =
  /^(CLAUDE|CODEX|CURSOR|OPENCODE|DSH|COUNTERSIGN|GOOGLE|GH|GITHUB|AWS_BEARER|AZURE_API|GROQ|MISTRAL|XAI)_/i;
const SECRET = /KEY|TOKEN|SECRET|PASSWORD|AUTH|CREDENTIALS|CONFIG_CONTENT/i;
/** Kept, so that what a check starts is still known to run under an agent. */
const AGENT_MARKERS = new Set(['GEMINI_CLI', 'COPILOT_CLI']);
/** Set by whatever started us: a test runner, a git hook or Make. Inherited, they would redirect the check's own. */
const CALLER_STATE = [
  /^(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(_\w+_ID)?|TEST|PYTEST_CURRENT_TEST)$/,
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|CONFIG_PARAMETERS|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)$/,
  /^MAKE(FLAGS|LEVEL)$/,
];

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  // No tool is downloaded.
  npm_config_yes: 'false',
  COREPACK_ENABLE_NETWORK: '0',
  UV_PYTHON_DOWNLOADS: 'never',
  RUSTUP_AUTO_INSTALL: '0',
  // Python trusts cached bytecode after an edit that keeps a file's size within the same second.
  PYTHONDONTWRITEBYTECODE: '1',
};

/**
 * Apart from the rest, because npm warns of settings that it does not know. The first is in capitals, since pnpm empties
 * the lower-case name before it starts a script, which may start pnpm again.
 */
const PNPM = { NPM_CONFIG_MANAGE_PACKAGE_MANAGER_VERSIONS: 'false', npm_config_verify_deps_before_run: 'false' };

/** Our environment and `extra`, without the keys of agent hosts, and set for a run that nobody attends. */
export function environmentFor(check: Check, extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const wanted = {
    ...process.env,
    ...UNATTENDED,
    // It turns off watch mode and the writing of snapshots. In builds it would turn warnings into errors.
    ...(check.kind === 'tests' && { CI: 'true' }),
    ...(check.command.includes('pnpm ') && PNPM),
    ...extra,
  };
  const isWithheld = (name: string): boolean => isHostSecret(name) || CALLER_STATE.some((state) => state.test(name));
  return Object.fromEntries(Object.entries(wanted).filter(([name]) => !isWithheld(name)));
}

function isHostSecret(name: string): boolean {
  return MODEL_PROVIDERS.test(name) ? !AGENT_MARKERS.has(name) : HOLDERS_OF_KEYS.test(name) && SECRET.test(name);
}
