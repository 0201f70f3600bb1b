import type { ActionIdentity } from './events.js';
import { SPACE } from './trace/validate.js';

function aliases(table: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([name, others]) => others.split(' ').map((other) => [other, name])));
}

const TOOLS = aliases({
  shell: 'bash sh terminal command execute-command powershell pwsh cmd',
  filesystem: 'file fs',
  network: 'http https web',
  mcp: 'model-context-protocol mcp-tool',
});

const OPERATIONS = new Map([
  ['shell', aliases({ run: 'exec execute command invoke' })],
  ['filesystem', aliases({ delete: 'remove rm unlink', write: 'write-file', read: 'read-file' })],
  ['network', aliases({ request: 'fetch http-request' })],
  ['mcp', aliases({ call: 'invoke execute' })],
]);

/** Names that real hosts use, and AgentAck's tables lack. They count as these categories, as well as their own. */
const HOST_NAMES = aliases({
  'shell:run': 'zsh fish dash ksh run-shell-command exec-command local-shell',
  'filesystem:write':
    'write edit multiedit notebookedit apply-patch write-file replace filesystem:move filesystem:rename filesystem:edit',
  'network:request': 'webfetch web-fetch',
});

const OUTER_SPACE = new RegExp(`^[${SPACE}]+|(?<![${SPACE}])[${SPACE}]+$`, 'gu');
const SEPARATOR = new RegExp(`_|[${SPACE}]+`, 'gu');
/** A character class, or any one character. */
const PATTERN_PART = /\[(!?)(\][^\]]*|(?<=!)[^\]]+|[^\]!][^\]]*)\]|./gsu;

/** Whether an action needs approval under these `tool:operation` patterns. */
export function coverage(patterns: readonly string[]): (action: ActionIdentity) => boolean {
  const matchers = patterns.map(toRegExp);
  const known = new Map<string, boolean>();
  return ({ tool, operation }) => {
    const key = `${tool.length}:${tool}${operation}`;
    const covered =
      known.get(key) ??
      categoriesOf(tool, operation).some((category) => matchers.some((matcher) => matcher.test(category)));
    known.set(key, covered);
    return covered;
  };
}

/** For a pattern that no category can match, the spelling that would. */
export function respelling(pattern: string): string | undefined {
  const folded = pattern.replace(PATTERN_PART, (part) => (part.startsWith('[') ? part : part.replace(SEPARATOR, '-')));
  const [tool = '', ...rest] = folded.split(':');
  if (rest.length === 0 && /[*?[]/.test(tool)) return folded === pattern ? undefined : folded;
  const respelt = categoryOf(tool, rest.length === 0 ? '*' : rest.join(':'));
  return respelt === pattern ? undefined : respelt;
}

function categoriesOf(writtenTool: string, operation: string): string[] {
  const tool = fold(writtenTool);
  const category = categoryOf(tool, fold(operation));
  const other = tool.startsWith('mcp--') ? 'mcp:call' : (HOST_NAMES.get(tool) ?? HOST_NAMES.get(category));
  return other ? [category, other] : [category];
}

function categoryOf(toolName: string, operation: string): string {
  const tool = TOOLS.get(toolName) ?? toolName;
  return `${tool}:${OPERATIONS.get(tool)?.get(operation) ?? operation}`;
}

function fold(name: string): string {
  return name.replace(OUTER_SPACE, '').toLowerCase().replace(SEPARATOR, '-');
}

/** Python's fnmatch, which differs from path globs: `*` crosses `/`, and a backslash is literal. */
function toRegExp(pattern: string): RegExp {
  const source = pattern.replace(/\*+/g, '*').replace(PATTERN_PART, (part, negated?: string, members?: string) => {
    if (members === undefined) return part === '*' ? '.*' : part === '?' ? '.' : literal(part);
    const ranges = members.replace(/(.)(?:-(.))?/gsu, (_, from: string, to: string = from) =>
      from > to ? '' : `${literal(from)}-${literal(to)}`,
    );
    return `[${negated ? '^' : ''}${ranges}]`;
  });
  return new RegExp(`^${source}$`, 'su');
}

function literal(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}
