#!/usr/bin/env node
import { loadBundle } from '../platform/bundles.js';

// A host that runs Claude Code's hook entry drops its arguments. Only hooks are given this variable.
const isBorrowedEntry = process.argv.length === 2 && process.env.CLAUDE_PROJECT_DIR !== undefined;
const args = isBorrowedEntry ? ['hook', 'claude-code'] : process.argv.slice(2);
// A hook call skips the argument parser, and everything else that only the commands need.
const isHookCall = args[0] === 'hook' && [2, 3].includes(args.length) && !args.some((arg) => arg.startsWith('-'));
void loadBundle<{ main(args: string[]): Promise<void> }>(isHookCall ? 'hook.cjs' : 'cli.cjs').main(args);
