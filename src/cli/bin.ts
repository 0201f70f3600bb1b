#!/usr/bin/env node
import { loadBundle } from '../platform/bundles.js';

// A host that runs Claude Code's hook entry drops its arguments. Only hooks are given this variable.
const isBorrowedEntry = process.argv.length === 2 && process.env.CLAUDE_PROJECT_DIR !== undefined;
interface Entry {
  main(args: string[]): Promise<void>;
}

const args = isBorrowedEntry ? ['hook', 'claude-code'] : process.argv.slice(2);
// A hook call skips the argument parser, and everything else that only the commands need.
const isHookCall = args[0] === 'hook' && [2, 3].includes(args.length) && !args.some((arg) => arg.startsWith('-'));
const command = /^[a-z]+$/.exec(args[0] ?? '')?.[0];
void (isHookCall ? loadBundle<Entry>('hook.cjs') : loadBundle<Entry>('cli.cjs', command)).main(args);
