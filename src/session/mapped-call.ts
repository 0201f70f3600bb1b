import type { Action } from '../core/action.js';
import type { McpMapping } from '../policy/effects-schema.js';

/** What stands for the server on a host that does not name it. */
const UNNAMED_SERVER = 'mcp';

/** The mapping that holds this call to a seal, if one does. A call that is missed here runs without one. */
export function mappedCall(
  { operations }: Action,
  mappings: readonly McpMapping[],
): { mapping: McpMapping; input: unknown } | undefined {
  const [call] = operations;
  if (call?.kind !== 'mcp') return undefined;
  const mapping =
    mappings.find(({ server, tool }) => server === call.server && tool === call.tool) ??
    mappings.find(
      ({ server, tool }) =>
        plainName(call.server === UNNAMED_SERVER ? call.server : server, tool) === plainName(call.server, call.tool),
    );
  return mapping && { mapping, input: call.input };
}

/** Hosts replace a name's punctuation, and join server and tool in ways that cannot be split again. */
function plainName(server: string, tool: string): string {
  return `${server}_${tool}`.replace(/[^a-z\d]+/gi, '_');
}
