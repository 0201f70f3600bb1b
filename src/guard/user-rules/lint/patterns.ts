import type { Policy } from '../../../policy/schema.js';
import { patternTokens } from '../../programs/pattern.js';
import type { Fault, KeyPath } from './rules.js';

const SHELL_OPERATOR = /^(?:\||\|\||&&|&|;|\d?>>?|<)$/;

/** Rules and exceptions, or single patterns of theirs, that no action can meet. */
export function neverMatching({ rules, exceptions }: Policy): Fault[] {
  const ofRules = rules.flatMap((rule, index): Fault[] => {
    const lists = (['commands', 'read', 'write', 'delete', 'tools'] as const).filter((key) => rule[key].length > 0);
    if (lists.length > 0) return lists.flatMap((key) => faultsIn(rule[key], ['rules', index, key]));
    const message = `${rule.id} has no commands, read, write, delete or tools to match.`;
    return [{ rule: 'policy.never-matches', at: ['rules', index], message }];
  });
  const ofExceptions = exceptions.flatMap((exception, index) =>
    (['commands', 'paths'] as const).flatMap((key) => faultsIn(exception[key], ['exceptions', index, key])),
  );
  return [...ofRules, ...ofExceptions];
}

function faultsIn(patterns: readonly string[], at: KeyPath): Fault[] {
  const flawOf = at.at(-1) === 'commands' ? flawInCommand : at.at(-1) === 'tools' ? flawInTool : flawInGlob;
  return patterns.flatMap((pattern): Fault[] => {
    const flaw = flawOf(pattern);
    return flaw ? [{ rule: 'policy.never-matches', at, message: `"${pattern}" can never match: ${flaw}.` }] : [];
  });
}

function flawInCommand(pattern: string): string | undefined {
  const [program = '', ...tokens] = patternTokens(pattern);
  if (/^(?:$|-|!|\w+=|\.\.\.$)/.test(program)) return 'it must start with the name of a program';
  if (/^\^|\\[sbwd]|\.[*+]\S*\$$/.test(pattern))
    return 'it is a regular expression, but patterns know only *, | and ...';
  const operator = tokens.find((token) => SHELL_OPERATOR.test(token));
  if (operator) return `each program is matched alone, and ${operator} is not one of its arguments`;
  const contradicted = tokens.find(
    (token, index) => tokens.includes(`!${token}`) && !/^[^-!]/.test(tokens[index + 1] ?? ''),
  );
  return contradicted && `it both needs and forbids ${contradicted}`;
}

function flawInTool(pattern: string): string | undefined {
  return /[/*]/.test(pattern) ? undefined : `a tool is named with its server, as in "*/${pattern}"`;
}

function flawInGlob(glob: string): string | undefined {
  if (/\\[\w*]/.test(glob)) return 'folders are separated by forward slashes';
  if (/^\$\{?[A-Z]/.test(glob)) return 'variables are not expanded; write ~/ for the home folder';
  return glob.startsWith('!') ? 'a glob cannot be negated; write an exception' : undefined;
}
