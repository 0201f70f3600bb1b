import path from 'node:path';
import { oneLine } from '../../core/text.js';
import type { Exception, UserRule } from '../../policy/rules-schema.js';
import { parseArguments } from '../programs/arguments.js';
import type { ProgramMatch } from '../programs/call.js';
import { commandLine } from '../programs/harm.js';
import { fits, matchesWhole, matchPattern, patternTokens } from '../programs/pattern.js';
import { plainName } from '../programs/plain-name.js';
import type { GuardRule } from '../rule.js';
import { covers, holds } from './paths.js';

/** One thing that an action does, as users' rules and exceptions see it. Paths are absolute. */
export type Deed =
  | { kind: 'run'; program: string; args: readonly string[] }
  | { kind: 'read' | 'write' | 'delete'; path: string }
  | { kind: 'mcp'; server: string; tool: string };

const USER_PACK = 'user';

/** The users' rules that a deed meets. Their globs are relative to `root`, the top of the project. */
export function matchUserRules(rules: readonly UserRule[], deed: Deed, root: string): ProgramMatch[] {
  return rules
    .filter((rule) => meets(rule, deed, root))
    .map((rule) => ({
      rule: asGuardRule(rule),
      message: `${oneLine(describe(deed, root), 160)}: ${rule.reason}`,
      subjects: ['path' in deed ? `${rule.id}:${deed.path}` : rule.id],
    }));
}

/** The exception that lifts `rule` for this deed. Nothing lifts a built-in denial. */
export function findException(
  exceptions: readonly Exception[],
  rule: GuardRule,
  deed: Deed,
  root: string,
): Exception | undefined {
  if (!canBeLifted(rule)) return undefined;
  return exceptions.find((exception) => exception.rule === rule.id && lifts(exception, deed, root));
}

export function canBeLifted({ decision, pack }: GuardRule): boolean {
  return decision !== 'deny' || pack === USER_PACK;
}

export function asGuardRule({ id, reason, remedy, decision, examples }: UserRule): GuardRule {
  return {
    id,
    pack: USER_PACK,
    title: oneLine(reason, 70),
    severity: decision === 'note' ? 'low' : 'high',
    decision,
    reason,
    remedy: remedy ?? 'Find another way, or ask the person how to go on.',
    examples,
  };
}

function meets(rule: UserRule, deed: Deed, root: string): boolean {
  switch (deed.kind) {
    case 'run':
      return argumentPatterns(rule.commands, deed.program).some((tokens) => {
        // The program's flags are unknown, so the pattern's own show whether `-abc` is one flag or three.
        const singleDash = tokens.some((token) => /(?:^!?|\|)-[a-z][\w-]/i.test(token));
        return matchPattern(tokens, parseArguments(deed.args, { singleDash })) !== undefined;
      });
    case 'mcp':
      return rule.tools.some((glob) => fits(glob, `${deed.server}/${deed.tool}`));
    case 'write':
      return rule.write.some((glob) => covers(glob, deed.path, root));
    default: {
      // A folder that is searched or deleted takes in what lies under it.
      const globs = deed.kind === 'read' ? rule.read : [...rule.delete, ...rule.write];
      return globs.some((glob) => covers(glob, deed.path, root) || holds(deed.path, glob, root));
    }
  }
}

function lifts({ commands, paths, tools }: Exception, deed: Deed, root: string): boolean {
  switch (deed.kind) {
    case 'run':
      return argumentPatterns(commands, deed.program).some((tokens) => matchesWhole(tokens, deed.args));
    case 'mcp':
      return tools.some((glob) => fits(glob, `${deed.server}/${deed.tool}`));
    default:
      return paths.some((glob) => covers(glob, deed.path, root));
  }
}

/** The rest of each pattern that starts with this program. */
function argumentPatterns(patterns: readonly string[], program: string): string[][] {
  return patterns.map(patternTokens).flatMap(([name = '', ...tokens]) => {
    const glob = path.posix.basename(name);
    return fits(glob, program) || fits(glob, plainName(program)) ? [tokens] : [];
  });
}

function describe(deed: Deed, root: string): string {
  if (deed.kind === 'run') return commandLine(deed);
  if (deed.kind === 'mcp') return `${deed.server}/${deed.tool}`;
  return `${deed.kind} ${path.relative(root, deed.path) || '.'}`;
}
