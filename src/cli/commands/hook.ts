import type { Command } from 'commander';
import { HOOK_ADAPTERS } from '../../hosts/adapters.js';
import { examples } from '../output.js';

/** Only the help and the usage errors: a well-formed call goes straight from `bin.ts` to the hook's own bundle. */
export function define(command: Command): void {
  command
    .description("The agent hosts' entry: reads a hook's payload on stdin")
    .argument('<host>', [...HOOK_ADAPTERS.keys()].join(', '))
    .argument('[event]', 'the name of the event, for a host whose payloads lack it')
    .addHelpText('after', examples('countersign hook claude-code < payload.json'))
    .action(() => command.help({ error: true }));
}
