import type { HookAdapter } from './adapter.js';

/**
 * Apart from the rest of each host, so that the hook loads no installer, transcript reader or probe driver.
 * Only the adapter that is called is initialised.
 */
export const HOOK_ADAPTERS: ReadonlyMap<string, () => Promise<HookAdapter>> = new Map([
  ['claude-code', async () => (await import('./claude-code/hook.js')).claudeCodeHook],
  ['codex', async () => (await import('./codex/hook.js')).codexHook],
  ['gemini', async () => (await import('./gemini/hook.js')).geminiHook],
  ['copilot', async () => (await import('./copilot/hook.js')).copilotHook],
  ['opencode', async () => (await import('./opencode/hook.js')).openCodeHook],
  ['cursor', async () => (await import('./cursor/hook.js')).cursorHook],
  ['deepseek-harness', async () => (await import('./deepseek-harness/hook.js')).deepSeekHook],
]);
