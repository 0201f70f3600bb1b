import { attempt } from '../../core/errors.js';
import { isKnown } from '../../shell/holes.js';
import type { Source } from '../world/simulation.js';

const POSIX_CLASSES: Record<string, string> = {
  alpha: 'a-zA-Z',
  digit: '0-9',
  alnum: 'a-zA-Z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
};

/** The patterns as one expression. Undefined if that cannot be done safely, and then any line may match. */
export function lineFilter(
  patterns: readonly string[],
  syntax: 'basic' | 'extended' | 'fixed',
  flags: string = '',
): RegExp | undefined {
  const sources = patterns.map((pattern) => {
    if (syntax === 'fixed') return pattern.replace(/[^\w\s]/g, '\\$&');
    const portable = pattern
      .replace(/\[:(\w+):\]/g, (_, name: string) => POSIX_CLASSES[name] ?? '\\S')
      .replace(/\\[<>]/g, '\\b');
    // In a basic expression, these are special only when escaped.
    return syntax === 'basic'
      ? portable.replace(/\\?[|(){}+?]/g, (token) => (token.length === 2 ? token.charAt(1) : `\\${token}`))
      : portable;
  });
  const source = sources.join('|');
  // Repeated groups and many repeats can take very long in JavaScript's engine.
  const mayBeSlow =
    /\)[*+{]/.test(source) || sources.some((each) => each.split('|').some((part) => part.split(/[*+]/).length > 4));
  return isKnown(source) && !mayBeSlow && sources.length > 0 ? attempt(() => new RegExp(source, flags)) : undefined;
}

/** The same origins, of which only the matching lines get through. */
export function narrowed(origins: readonly Source[], only: RegExp | undefined, withContext: boolean = false): Source[] {
  return origins.map((origin) => {
    if (only && origin.kind === 'file') return { ...origin, only, withContext };
    const isLines = origin.kind === 'environment' || origin.kind === 'output';
    return only && isLines && !withContext ? { ...origin, only } : origin;
  });
}

/** The same origins, without the matching lines. */
export function without(origins: readonly Source[], except: RegExp | undefined): Source[] {
  return origins.map((origin) =>
    except && (origin.kind === 'file' || origin.kind === 'environment') ? { ...origin, except } : origin,
  );
}
