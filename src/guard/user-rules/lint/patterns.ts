import type { KeyPath } from '../../../policy/parse.js';
import type { Policy } from '../../../policy/schema.js';
import { patternTokens } from '../../programs/pattern.js';
import type { Fault } from './rules.js';

const SHELL_OPERATOR = /^(?:\||\|\||&&|&|;|\d?>>?|<)$/;

/** Rules and exceptions, or single patterns of theirs, that no action can meet. */
export function neverMatching({ rules, exceptions }: Policy): Fault[] {
  const ofRules = rules.flatMap((rule, index): Fault[] => {
    const at = ['rules', index];
    if ([rule.commands, rule.read, rule.write, rule.delete, rule.tools].flat().length === 0) {
      const message = `${rule.id} has no commands, read, write, delete or tools to match.`;
      return [{ rule: 'policy.never-matches', at, message }];
    }
    return [
      ...faultsIn(rule.commands, [...at, 'commands'], flawInCommand),
      ...faultsIn(rule.tools, [...at, 'tools'], flawInTool),
    ];
  });
  const ofExceptions = exceptions.flatMap(({ commands }, index) =>
    faultsIn(commands, ['exceptions', index, 'commands'], flawInCommand),
  );
  return [...ofRules, ...ofExceptions];
}

function faultsIn(patterns: readonly string[], at: KeyPath, flawOf: (pattern: string) => string | undefined): Fault[] {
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
