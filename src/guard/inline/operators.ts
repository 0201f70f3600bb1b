import { formatted } from './behaviours/data.js';
import { asPath, joinPaths } from './behaviours/paths.js';
import type { Language } from './effects.js';
import { concatenate, derivedFrom, either, knownText, listValue, UNKNOWN, type Value } from './values.js';

export function applyOperator(operator: string, left: Value, right: Value, language: Language): Value {
  switch (operator) {
    case '+':
    case '<<':
      if (left.items) return listValue([...left.items, ...(right.items ?? [right])]);
      if (right.items) return either(left, ...right.items);
      return language === 'ruby' && left.type === 'Path'
        ? asPath(joinPaths([left, right]))
        : concatenate([left, right]);
    case '/':
      return language === 'javascript' ? UNKNOWN : asPath(joinPaths([left, right]));
    case '%':
      return formatted(left, right.items ?? [right], right.fields);
    case '||':
      if (left.type === 'unset') return { ...right, origins: derivedFrom(left, right).origins };
      return knownText(left) ? left : either(left, right);
    case '&&':
      return right;
    case 'either':
      return either(left, right);
    case '|':
      // Flags, such as `O_WRONLY | O_TRUNC`.
      return { ...derivedFrom(left, right), api: left.api && right.api && `${left.api}|${right.api}` };
    default:
      // A comparison or a sum shows nothing of the data.
      return UNKNOWN;
  }
}
