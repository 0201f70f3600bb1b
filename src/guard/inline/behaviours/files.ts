import {
  concatenate,
  derivedFrom,
  either,
  knownText,
  mapTexts,
  textValue,
  UNKNOWN,
  type Origin,
  type Value,
} from '../values.js';
import { argument, isOn, option, pathArgument, plainArguments, type Behaviour, type Call } from './call.js';
import { matchesOf } from './paths.js';
import { runShell } from './programs.js';

const STANDARD_INPUT = new Set(['0', '/dev/stdin']);
const STANDARD_OUTPUT = new Set(['1', '2', '/dev/stdout', '/dev/stderr']);
/** The flags of a low-level open, as the mode that does the same. The first match counts. */
const OPEN_FLAGS = [
  ['EXCL', 'x'],
  ['TRUNC', 'w'],
  ['APPEND', 'a'],
  ['WRONLY', 'r+'],
  ['RDWR', 'r+'],
] as const;
const PERL_MODES: Record<string, string> = { '>': 'w', '+>': 'w', '>>': 'a', '+>>': 'a', '+<': 'r+' };

function remove({ world }: Call, paths: Value, recursive: boolean): void {
  for (const target of world.targetsOf(paths)) world.effects.push({ kind: 'delete', target, recursive });
}

function transfer(call: Call, kind: 'move' | 'copy', source: Value = pathArgument(call)): void {
  const { world } = call;
  const destinations = world.targetsOf(argument(call, 1, 'dst', 'target'));
  for (const from of world.targetsOf(source)) for (const to of destinations) world.effects.push({ kind, from, to });
}

function read(call: Call, file: Value): Value {
  if (STANDARD_INPUT.has(knownText(file) ?? '')) return { ...UNKNOWN, origins: [{ kind: 'stdin' }] };
  // PHP, and Ruby with open-uri, read an address like a file.
  const url = file.texts.find((text) => /^https?:\/\//.test(text));
  if (url !== undefined) return { ...UNKNOWN, origins: [{ kind: 'network', url: knownText(file) }] };
  return file.type === 'handle' || file.api ? { ...UNKNOWN, origins: file.origins } : call.world.read(file);
}

function write(call: Call, mode: 'replace' | 'append'): void {
  const [file, content] = [pathArgument(call), argument(call, 1, 'data')];
  const { world } = call;
  if (STANDARD_OUTPUT.has(knownText(file) ?? '') || file.api?.endsWith('stdout'))
    return world.expose([content], 'printed');
  if (file.type !== 'handle') world.write(file, mode);
  world.store(file, content);
}

/** `mode` is as for C's fopen. */
function open(call: Call, file: Value, mode: string): Value {
  const handle: Value = { texts: file.texts, origins: [], type: 'handle' };
  if (mode.includes('x')) return handle;
  if (/[wa+]/.test(mode))
    call.world.write(file, mode.includes('w') ? 'replace' : mode.includes('a') ? 'append' : 'edit');
  return /[wa]/.test(mode) ? handle : { ...handle, origins: read(call, file).origins };
}

/** A mode that is not known may write. */
function modeOf(call: Call): string {
  const mode = option(call, 'mode', 'flags', 'flag') ?? plainArguments(call)[1];
  if (!mode) return 'r';
  const flagged = OPEN_FLAGS.find(([flag]) => mode.api?.includes(flag))?.[1];
  if (flagged ?? mode.api?.includes('RDONLY')) return flagged ?? 'r';
  const letters = mode.texts.map((text) => /^[rwaxbtsU+]+(?=$|[:|])/.exec(text)?.[0] ?? 'r+');
  return letters.find((text) => text.includes('w')) ?? letters.join('');
}

export const FILE_BEHAVIOURS = {
  delete: (call) => remove(call, pathArgument(call), isOn(call, 'recursive')),
  deleteTree: (call) => remove(call, pathArgument(call), true),
  deleteEach: (call) => remove(call, either(...plainArguments(call)), false),
  deleteTrees: (call) => remove(call, either(...plainArguments(call)), true),
  deleteMatches: (call) =>
    remove(call, matchesOf(either(...plainArguments(call).filter((arg) => !knownText(arg)?.startsWith('-')))), true),
  /** Without `recursive`, only an empty folder goes. */
  deleteFolder: (call) => (isOn(call, 'recursive') ? remove(call, pathArgument(call), true) : undefined),
  move: (call) => transfer(call, 'move'),
  copy: (call) => transfer(call, 'copy'),
  read: (call) => read(call, pathArgument(call)),
  readDotenv: (call) => ({
    ...read(call, call.args[0] ?? option(call, 'dotenv_path', 'path') ?? textValue('.env')),
    type: 'config',
  }),
  /** The one value whose origins grow in place, as the object's content does. */
  emptyConfig: () => ({ ...UNKNOWN, origins: [], type: 'config' }),
  readIntoConfig: (call) => void (argument(call, 0).origins as Origin[]).push(...read(call, argument(call, 1)).origins),
  show: (call) => call.world.expose([read(call, pathArgument(call))], 'printed'),
  write: (call) => {
    const mode = knownText(option(call, 'flag', 'flags', 'mode')) ?? '';
    const appends = mode.startsWith('a') || isOn(call, 'append') || call.args[2]?.api?.includes('FILE_APPEND') === true;
    if (!mode.includes('x')) write(call, appends ? 'append' : 'replace');
    return { texts: pathArgument(call).texts, origins: [], type: 'handle' };
  },
  /** `table.to_csv(path)`, which without a path gives the text. */
  saveTo: (call) => {
    const file = call.args[1] ?? option(call, 'path', 'path_or_buf');
    if (!file) return derivedFrom(argument(call, 0));
    if (file.type === 'handle' || file.api) return UNKNOWN;
    call.world.write(file, knownText(option(call, 'mode')) === 'a' ? 'append' : 'replace');
    return UNKNOWN;
  },
  append: (call) => write(call, 'append'),
  /** Unlike a write, it empties the file whether or not that was read before. */
  truncate: (call) => {
    const file = pathArgument(call);
    if (file.type === 'handle') return;
    for (const target of call.world.targetsOf(file))
      call.world.effects.push({ kind: 'write', target, mode: 'replace' });
  },
  open: (call) => open(call, pathArgument(call), modeOf(call)),
  /** Python's `fileinput`. */
  readOrEdit: (call) => open(call, argument(call, 0, 'files'), isOn(call, 'inplace') ? 'r+' : 'r'),
  /** Perl's `open(HANDLE, MODE, PATH)` and `open(HANDLE, ">PATH")`, without the handle. */
  openPerl: (call) => {
    const joined = concatenate(call.args, ' ');
    const [first = ''] = joined.texts;
    if (/^\s*(-\||\|)|\|\s*$/.test(first))
      return runShell(
        call,
        mapTexts(joined, (text) => text.replace(/^\s*(-\||\|-?)|\|\s*$/g, '').trim()),
        'kept',
      );
    const modeAndLayers = /^\s*(\+?(?:>>|>|<))?(?::\S+)?\s*/;
    const mode = PERL_MODES[modeAndLayers.exec(first)?.[1] ?? ''] ?? 'r';
    return open(
      call,
      mapTexts(joined, (text) => text.replace(modeAndLayers, '')),
      mode,
    );
  },
} satisfies Record<string, Behaviour>;
