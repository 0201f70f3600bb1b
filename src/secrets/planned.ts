import type { Git } from '../platform/git.js';
import type { Change } from './changes.js';
import { contentsOf, type Content } from './contents.js';

/** A file as a command would leave it. Paths are from the top of the work tree. */
export interface PlannedFile {
  file: string;
  /** The file on disk that its content starts from: itself, or the one that is copied or moved. */
  source?: string | undefined;
  /** What is written on top of that. */
  text: string;
}

/** Each file follows its source's last committed version, so that only what it adds is judged. */
export function* plannedContents(git: Git, files: readonly PlannedFile[]): Generator<[Change, Content]> {
  const earlier = files.map(({ file, source }) => (source === undefined || source.startsWith('../') ? file : source));
  const input = earlier.map((file) => `HEAD:${file.replaceAll('\n', '?')}\n`).join('');
  const blobs = git.ask(['cat-file', '--batch-check=%(objectname)'], { input })?.split('\n') ?? [];
  for (const [index, { file, source, text }] of files.entries()) {
    const [[, start] = []] = source === undefined ? [] : contentsOf(git, [{ file: source }]);
    const blob = blobs[index] ?? '';
    const before = /^[\da-f]+$/.test(blob) ? [{ file: earlier[index] ?? file, blob }] : [];
    const content = { ...start, size: (start?.size ?? 0) + text.length, text: (start?.text ?? '') + text };
    yield [{ file, before }, content];
  }
}
