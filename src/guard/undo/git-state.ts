import type { Git } from '../../platform/git.js';

export interface IndexEntry {
  mode: string;
  object: string;
  /** Above 0 during a merge conflict. */
  stage: number;
}

/** The index, by path from the top of the work tree. */
export function readIndex(git: Git): Map<string, IndexEntry> {
  const entries = git.fields(['ls-files', '--stage', '-z']).map((line): [string, IndexEntry] => {
    const tab = line.indexOf('\t');
    const [mode = '', object = '', stage] = line.slice(0, tab).split(' ');
    return [line.slice(tab + 1), { mode, object, stage: Number(stage) }];
  });
  return new Map(entries);
}

/** What each ref names, which for an annotated tag is the tag object. Symbolic refs are left out. */
export function readRefs(git: Git): Map<string, string> {
  const refs = new Map<string, string>();
  for (const line of git.text(['for-each-ref', '--format=%(refname) %(objectname) %(symref)']).split('\n')) {
    const [ref, object, symbolic] = line.split(' ');
    if (ref && object && !symbolic) refs.set(ref, object);
  }
  return refs;
}

/** The commits of the stash, oldest first. */
export function readStashes(git: Git): string[] {
  return git.ask(['log', '--walk-reflogs', '--format=%H', 'refs/stash', '--'])?.split('\n').reverse() ?? [];
}

/** "branch main", "tag v1". */
export function describeRef(ref: string): string {
  if (ref === 'HEAD') return 'the detached HEAD';
  return ref.replace(/^refs\/heads\//, 'branch ').replace(/^refs\/tags\//, 'tag ');
}
