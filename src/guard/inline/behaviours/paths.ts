import path from 'node:path';
import {
  ANY_CHARACTER,
  ANY_DEPTH,
  ANY_NAME,
  combine,
  concatenate,
  either,
  knownText,
  listValue,
  mapTexts,
  SCRATCH,
  SYSTEM_TEMP,
  textValue,
  UNKNOWN_TEXT,
  type Value,
} from '../values.js';
import { argument, isOn, option, pathArgument, plainArguments, type Behaviour, type Call } from './call.js';

/** Joins as Python does: an absolute part starts the path anew. */
export function joinPaths(parts: readonly Value[]): Value {
  return combine(parts, (left, right) => (path.isAbsolute(right) || left === '' ? right : `${left}/${right}`));
}

export function asPath(value: Value): Value {
  return { texts: value.texts, origins: value.origins, type: 'Path' };
}

/** The paths that a glob matches. */
export function matchesOf(pattern: Value): Value {
  return mapTexts(pattern, (text) =>
    text
      .replaceAll('**', ANY_DEPTH)
      .replace(/\*|\{[^{}]*\}/g, ANY_NAME)
      .replace(/\?|\[[^[\]]+\]/g, ANY_CHARACTER),
  );
}

function withHome({ world }: Call, value: Value): Value {
  return mapTexts(value, (text) => text.replace(/^~(?=\/|$)/, () => world.context.home));
}

/** Keeps the receiver's kind, so that the result of a method of `Path` is one too. */
function like(model: Value, value: Value): Value {
  return model.type === 'Path' ? asPath(value) : value;
}

function below(call: Call, ...names: Value[]): Value {
  const folder = call.args[0] ?? option(call, 'path', 'top') ?? textValue('.');
  return like(folder, joinPaths([folder, ...names]));
}

function parentOf({ world }: Call, text: string): string {
  // The unknown part may itself hold slashes.
  if (text.endsWith(UNKNOWN_TEXT)) return UNKNOWN_TEXT;
  return path.dirname(['.', '..'].includes(path.basename(text)) ? world.resolve(text) : text);
}

const MAX_ANCESTORS = 8;
const anyName = textValue(ANY_NAME);
const anyDepth = textValue(ANY_DEPTH);

/** Calls that only work out a path. */
export const PATH_BEHAVIOURS = {
  pathObject: (call) => asPath(call.args.length > 0 ? joinPaths(call.args) : textValue('.')),
  join: (call) => like(argument(call, 0), joinPaths(call.args)),
  /** Node's and Ruby's join, for which a leading slash means nothing. */
  joinAll: (call) =>
    concatenate(
      call.args.flatMap((arg) => arg.items ?? arg),
      '/',
    ),
  absolute: (call) =>
    like(
      argument(call, 0),
      mapTexts(joinPaths(plainArguments(call)), (text) => call.world.resolve(text)),
    ),
  expandHome: (call) => withHome(call, pathArgument(call)),
  /** Ruby's `expand_path(path, base)`. */
  expandFrom: (call) => like(argument(call, 0), joinPaths(call.args.map((arg) => withHome(call, arg)).reverse())),
  expandVariables: (call) =>
    mapTexts(pathArgument(call), (text) =>
      text.replace(
        /\$\{(\w+)\}|\$(\w+)/g,
        (_, braced?: string, bare?: string) => call.world.context.env(braced ?? bare ?? '') ?? UNKNOWN_TEXT,
      ),
    ),
  parent: (call) => mapTexts(pathArgument(call), (text) => parentOf(call, text)),
  ancestors: (call) => {
    let folder = pathArgument(call);
    return listValue(
      Array.from({ length: MAX_ANCESTORS }, () => (folder = mapTexts(folder, (text) => parentOf(call, text)))),
    );
  },
  baseName: (call) => mapTexts({ ...pathArgument(call), type: undefined }, (text) => path.basename(text)),
  withName: (call) =>
    asPath(joinPaths([mapTexts(pathArgument(call), (text) => parentOf(call, text)), argument(call, 1)])),
  withSuffix: (call) =>
    asPath(
      concatenate([mapTexts(pathArgument(call), (text) => text.replace(/(?<=[^/])\.\w+$/, '')), argument(call, 1)]),
    ),
  home: ({ world }) => asPath(textValue(world.context.home)),
  currentFolder: ({ world }) => asPath(textValue(world.cwd)),
  changeFolder: (call) => {
    const [folder = UNKNOWN_TEXT, ...others] = pathArgument(call).texts;
    call.world.cwd = others.length === 0 ? call.world.resolve(folder) : UNKNOWN_TEXT;
  },
  systemTemp: ({ world }) => textValue(world.tempFolder + SYSTEM_TEMP),
  scratch: (call) => {
    const folder = knownText(option(call, 'dir', 'DIR')) ?? call.world.tempFolder;
    return textValue(`${folder}/${SCRATCH}`);
  },
  /** Node's `mkdtemp(prefix)`. */
  scratchWithPrefix: (call) =>
    concatenate([mapTexts(pathArgument(call), (text) => text.replaceAll(UNKNOWN_TEXT, '')), textValue(SCRATCH)]),
  glob: (call) => {
    const patterns = plainArguments(call).map((arg) =>
      matchesOf(call.language === 'perl' ? shellWords(call, arg) : arg),
    );
    const folder = option(call, 'root_dir', 'cwd', 'base');
    return folder && isOn(call, 'absolute') ? joinPaths([folder, either(...patterns)]) : either(...patterns);
  },
  globBelow: (call) => below(call, matchesOf(argument(call, 1, 'pattern'))),
  globAnyDepth: (call) => below(call, anyDepth, matchesOf(argument(call, 1, 'pattern'))),
  names: (call) => (isOn(call, 'recursive') ? joinPaths([anyDepth, anyName]) : anyName),
  children: (call) => asPath(below(call, anyName)),
  descendants: (call) => below(call, anyDepth, anyName),
  /** Perl's `find(callback, folders...)`. */
  visit: (call) => joinPaths([either(...plainArguments(call)), anyDepth, anyName]),
  /** Python's `(folder, folders, files)` for each folder. */
  walk: (call) => listValue([listValue([below(call, anyDepth), anyName, anyName])]),
} satisfies Record<string, Behaviour>;

/** Perl's glob splits at spaces and reads `~`. */
function shellWords(call: Call, patterns: Value): Value {
  return withHome(call, { ...patterns, texts: patterns.texts.flatMap((text) => text.split(' ')) });
}
