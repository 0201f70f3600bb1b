import type { HookAdapter } from './adapter.js';
import { claudeCodeHook } from './claude-code/hook.js';

/** Apart from the rest of each host, so that the hook loads no installer, transcript reader or probe driver. */
export const HOOK_ADAPTERS: ReadonlyMap<string, HookAdapter> = new Map([['claude-code', claudeCodeHook]]);
