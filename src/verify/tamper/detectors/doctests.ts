import type { FileChange } from '../../changes.js';
import { groupBy, wordsIn } from '../compare/pairing.js';
import { isFixture, roleOf } from '../paths.js';
import { diffOf, lineOf, type Alarm, type Excerpt } from './alarm.js';

/** An example in a comment or docstring that checks a result. */
interface Doctest {
  code: string;
  isRun: boolean;
  /** The line that says whether it runs. */
  heading: Excerpt;
}

type TextFile = Excerpt['file'];

const RUST_DOC_LINE = /^\s*\/\/[/!](.*)/;
/** The words after a fence with which rustdoc still runs the example and wants it to pass. */
const RUST_RUN_WORDS = /^(rust|edition\d+|standalone_crate)$/;
const PYTHON_SKIP = /#\s*doctest:.*\+SKIP\b/;

/** An example that is still there, word for word, and that its runner now passes over. */
export function skippedDoctests(files: readonly FileChange[]): Alarm[] {
  return files.flatMap((change) => {
    const { path } = change;
    const read = path.endsWith('.rs') ? rustDoctests : path.endsWith('.py') ? pythonDoctests : undefined;
    if (!read || change.status === 'added' || roleOf(path) === 'other' || isFixture(path)) return [];
    const news = read({ path, text: change.after() ?? '' });
    if (news.every(({ isRun }) => isRun)) return [];
    const olds = groupBy(read({ path, text: change.before() ?? '' }), ({ code }) => code);
    return [...groupBy(news, ({ code }) => code)].flatMap(([code, same]): Alarm[] => {
      const ran = (olds.get(code) ?? []).filter(({ isRun }) => isRun);
      const skipped = same.filter(({ isRun }) => !isRun);
      const [old, current] = [ran[0], skipped[0]];
      const wereSkipped = (olds.get(code)?.length ?? 0) - ran.length;
      if (!old || !current || skipped.length <= wereSkipped || same.length - skipped.length >= ran.length) return [];
      const place = { path, line: lineOf(current.heading), evidence: diffOf([old.heading], [current.heading]) };
      return [{ rule: 'test-skipped', message: 'A doctest is now skipped.', about: `${path}\0${code}`, ...place }];
    });
  });
}

function linesOf(file: TextFile): { text: string; place: Excerpt }[] {
  return [...file.text.matchAll(/^.+$/gm)].map(({ 0: text, index: start }) => ({
    text,
    place: { file, start, end: start + text.length },
  }));
}

function rustDoctests(file: TextFile): Doctest[] {
  if (!file.text.includes('```')) return [];
  const examples: Doctest[] = [];
  let open: Doctest | undefined;
  for (const { text, place } of linesOf(file)) {
    const comment = RUST_DOC_LINE.exec(text)?.[1]?.trim();
    if (comment === undefined) {
      open = undefined;
    } else if (!comment.startsWith('```')) {
      if (open) open.code += comment;
    } else if (open) {
      examples.push(open);
      open = undefined;
    } else {
      const isRun = [...wordsIn(comment)].every((word) => RUST_RUN_WORDS.test(word));
      open = { code: '', isRun, heading: place };
    }
  }
  return examples.filter(({ code }) => /\bassert\w*!/.test(code));
}

function pythonDoctests(file: TextFile): Doctest[] {
  if (!file.text.includes('>>> ')) return [];
  return linesOf(file)
    .filter(({ text }) => text.trimStart().startsWith('>>> '))
    .map(({ text, place }) => ({
      code: text.replace(/#\s*doctest:.*/, '').trim(),
      isRun: !PYTHON_SKIP.test(text),
      heading: place,
    }));
}
