import { expandText, runArithmetic } from './expand.js';
import { isKnown } from './holes.js';
import type { Shell, Site } from './machine.js';
import { isListed } from './options.js';
import { isPattern, patternOf, textMatcher } from './patterns.js';
import type { Flow, Scope } from './scope.js';
import type { TestExpression } from './syntax.js';

/** Undefined when it could go either way. */
type Truth = boolean | undefined;

const COMPARISONS: Record<string, (left: number, right: number) => boolean> = {
  '-eq': (left, right) => left === right,
  '-ne': (left, right) => left !== right,
  '-lt': (left, right) => left < right,
  '-le': (left, right) => left <= right,
  '-gt': (left, right) => left > right,
  '-ge': (left, right) => left >= right,
};

export function flowOf(truth: Truth, scope: Scope): Flow {
  return { ok: truth === false ? undefined : scope, failed: truth ? undefined : scope, doubtful: truth === undefined };
}

/** `test` and `[`. */
export function testWords(shell: Shell, words: readonly string[], site: Site): Truth {
  const [first = '', second = '', third = ''] = words;
  if (first === '!' && words.length > 1 && words.length < 5) return not(testWords(shell, words.slice(1), site));
  if (words.length === 1) return unary(shell, '-n', first, site);
  if (words.length === 2) return unary(shell, first, second, site);
  return words.length === 3 && isKnown(third) ? binary(shell, first, second, third) : undefined;
}

/** `[[ ... ]]`. */
export function testExpression(shell: Shell, test: TestExpression, site: Site): Truth {
  switch (test.type) {
    case 'TestGroup':
      return testExpression(shell, test.expression, site);
    case 'TestNot': {
      const truth = testExpression(shell, test.operand, site);
      return test.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case 'TestLogical': {
      const truths = test.operands.map((operand) => testExpression(shell, operand, site));
      const decisive = test.operator === '||';
      return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
    }
    case 'TestUnary':
      if (test.operator === '-v') runArithmetic(shell, test, site);
      return unary(shell, test.operator, expandText(shell, test.operand, site), site);
    case 'TestBinary':
      if (Object.hasOwn(COMPARISONS, test.operator) && test.left.text.concat(test.right.text).includes("'")) {
        runArithmetic(shell, test, site);
      }
      return binary(shell, expandText(shell, test.left, site), test.operator, expandText(shell, test.right, site));
  }
}

export function matchesPattern({ holes }: Shell, text: string, pattern: string): Truth {
  if (!isPattern(holes, pattern)) return undefined;
  if (holes.show(pattern) === '*' && !isKnown(pattern)) return true;
  return isKnown(text) ? textMatcher(patternOf(holes, pattern))(text) : undefined;
}

function unary(shell: Shell, operator: string, operand: string, site: Site): Truth {
  if (operator === '-n' || operator === '-z')
    return isKnown(operand) ? (operand === '') === (operator === '-z') : undefined;
  if (!isListed('-e -f -d', operator)) return undefined;
  // Only presence is relied on: an earlier program may make a file that is missing now.
  const kind = shell.machine.kindOf(operand, site);
  return (kind === 'file' && operator !== '-d') || (kind === 'folder' && operator !== '-f') ? true : undefined;
}

function binary(shell: Shell, left: string, operator: string, right: string): Truth {
  if (operator === '=' || operator === '==') return matchesPattern(shell, left, right);
  if (operator === '!=') return not(matchesPattern(shell, left, right));
  const areNumbers = /^\d+$/.test(left) && /^\d+$/.test(right);
  return areNumbers && Object.hasOwn(COMPARISONS, operator)
    ? COMPARISONS[operator]?.(Number(left), Number(right))
    : undefined;
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}
