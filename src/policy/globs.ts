import picomatch from 'picomatch';

/**
 * Matches a path from the top of the project against a setting's globs. As in .gitignore, a glob with no slash matches
 * at any depth, and a folder covers what is under it.
 */
export function pathMatcher(globs: readonly string[]): (file: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/\/$/, ''))
    .map((glob) => (glob.includes('/') ? glob.replace(/^\//, '') : `**/${glob}`));
  return picomatch([...patterns, ...patterns.map((pattern) => `${pattern}/**`)], { dot: true, flags: 's' });
}
