import path from 'node:path';
import { isKnown, linesOf, type Holes } from './holes.js';
import type { Call, Shell, Site } from './machine.js';
import { Options } from './options.js';
import { either, type Flow } from './scope.js';
import { runText } from './shells.js';

// Each of these programs runs a command for every item of a list. The command is read once, with an argument that
// may be any of the items.

const XARGS_VALUED = '-I -J -n -L -P -s -d -E -a --max-args --max-procs --max-lines --delimiter --arg-file';
const PARALLEL_VALUED = `${XARGS_VALUED} -j -N --jobs --joblog --halt --timeout --colsep`;

/** The placeholders of `parallel` and `fd`. It captures the part of the path that one stands for. */
const PLACEHOLDER = /\{\d?(\.|\/|\/\/|\/\.|)\}/g;
const PATH_PARTS: Record<string, (file: string) => string> = {
  '.': (file) => file.slice(0, file.length - path.extname(file).length),
  '/': (file) => path.basename(file),
  '//': (file) => path.dirname(file),
  '/.': (file) => path.parse(file).name,
};

export function runXargs(shell: Shell, call: Call): Flow {
  const { holes } = shell;
  // The value of `-i` is optional, and so always attached.
  const options = new Options(
    call.args.map((arg, index) => (index === 0 ? arg.replace(/^-i(?=.)/, '-I') : arg)),
    XARGS_VALUED,
    'leading',
  );
  const words = options.operands.length > 0 ? options.operands : ['echo'];
  const placeholder = options.value('-I -J --replace') ?? (options.has('-i --replace') ? '{}' : undefined);
  const delimiter = options.value('-d --delimiter');
  const given = inputOf(shell, call, options);
  const input = delimiter?.length === 1 ? given.replaceAll(delimiter, '\n') : given;
  const takesLines = placeholder !== undefined || options.has('-0 --null -d --delimiter');
  const items = isKnown(input)
    ? (takesLines ? linesOf : quotedWords)(input)
    : [holes.anyOf(input, takesLines ? undefined : /\s+/)];
  const withItem = (word: string): string => word.split(placeholder ?? '').join(holes.choice('{}', items));
  shell.invoke(placeholder === undefined ? [...words, ...items] : words.map(withItem), withoutInput(call));
  return either(call.scope);
}

export function runParallel(shell: Shell, call: Call): Flow {
  const { holes } = shell;
  const options = new Options(call.args, PARALLEL_VALUED, 'leading');
  const listAt = options.operands.indexOf(':::');
  const command = (listAt < 0 ? options.operands : options.operands.slice(0, listAt)).join(' ');
  const listed = options.operands.slice(listAt).filter((word) => word !== ':::');
  const input = listAt < 0 ? inputOf(shell, call, options) : listed.join('\n');
  const template = command.replaceAll(options.value('-I') ?? '{}', '{}');
  const filled = fillPlaceholders(holes, hasPlaceholder(template) ? template : `${template} {}`, holes.anyOf(input));
  if (!options.has('--dry-run')) runText(shell, command === '' ? input : filled, withoutInput(call));
  return either(call.scope);
}

export function hasPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

export function fillPlaceholders(holes: Holes, text: string, item: string): string {
  return text.replace(PLACEHOLDER, (source, part: string) => {
    const change = PATH_PARTS[part];
    return change ? holes.changeWord(source, item, change) : item;
  });
}

function inputOf({ holes, machine }: Shell, call: Call, options: Options): string {
  const file = options.value('-a --arg-file');
  return (file === undefined ? call.frame.stdin : machine.read(file, call)) ?? holes.add({ source: '$(cat)' });
}

/** To xargs, quotes hold a word together. */
function quotedWords(text: string): string[] {
  return Array.from(text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([word, double, single]) => double ?? single ?? word);
}

function withoutInput({ scope, frame }: Site): Site {
  return { scope, frame: { ...frame, stdin: undefined } };
}
