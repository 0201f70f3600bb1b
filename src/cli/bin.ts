#!/usr/bin/env node
import { loadBundle } from '../platform/bundles.js';
import { ADVISORY } from '../platform/launcher.js';

const isAdvisory = process.argv[2] === ADVISORY && process.argv[3] === 'hook';
const args = process.argv.slice(isAdvisory ? 3 : 2);
// A hook call skips the argument parser, and everything else that only the commands need.
const isHookCall = args[0] === 'hook' && [2, 3].includes(args.length) && !args.some((arg) => arg.startsWith('-'));
void loadBundle<{ main(args: string[]): Promise<void> }>(isHookCall ? 'hook.cjs' : 'cli.cjs')
  .main(args)
  .then(() => {
    // A payload that names no event is refused in case it is a tool's. This entry shows that it is not.
    if (isAdvisory && process.exitCode === 2) process.exitCode = 1;
  });
