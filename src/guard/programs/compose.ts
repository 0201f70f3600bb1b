import path from 'node:path';
import { setsNoSecret } from '../../secrets/files.js';
import { valuesOf, type Arguments } from './arguments.js';
import type { ProgramCall } from './call.js';
import { commandLine } from './harm.js';
import { matches } from './pattern.js';
import type { Harm } from './program.js';

const DEFAULT_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
const OVERRIDE_FILES = DEFAULT_FILES.map((name) => name.replace('.', '.override.'));

/** With one of these, `config` prints nothing, or only names. */
const PRINTS_NO_VALUES =
  '-q|--quiet|--services|--volumes|--networks|--images|--profiles|--hash|--variables|--no-interpolate|--skip-interpolation|-o|--output';

/** `docker compose config` prints the project's settings with the values of its environment files filled in. */
export function resolvedSettings(args: Arguments, call: ProgramCall): Harm[] {
  if (matches(PRINTS_NO_VALUES, args)) return [];
  const named = valuesOf(args, '-f --file -c --compose-file');
  const [folder = path.dirname(named[0] ?? '.')] = valuesOf(args, '--project-directory');
  const inFolder = (file: string): string => path.join(folder, file);
  const secretLinesIn = (files: readonly string[]): string[] =>
    files.flatMap((file) => call.readFile(file)?.split(/\r?\n/) ?? []).filter(setsSecret);

  const files = named.length > 0 ? named : [...DEFAULT_FILES, ...OVERRIDE_FILES].map(inFolder);
  const settings = files.flatMap((file) => call.readFile(file) ?? []).join('\n');
  const given = valuesOf(args, '--env-file');
  const variables = secretLinesIn(given.length > 0 ? given : [inFolder('.env')]);
  // Settings that cannot be read, or that take in other files, may use any variable.
  const usesAll = settings === '' || /^\s*(?:include|extends):/m.test(settings) || matches('--environment', args);
  const lines = [
    ...variables.flatMap((line) => (usesAll ? [line] : linesUsing(line, settings))),
    ...secretLinesIn(environmentFilesIn(settings).map(inFolder)),
  ];
  const secretLines = lines.flatMap((line) => [line, `      ${line.replace('=', ': ')}`]);
  return lines.length > 0 ? [{ rule: 'secrets.print-stored', what: commandLine(call), targets: [], secretLines }] : [];
}

function setsSecret(line: string): boolean {
  return !line.trimStart().startsWith('#') && !setsNoSecret(line);
}

/** The lines of the settings that name the variable which `assignment` sets, and that line itself if there are any. */
function linesUsing(assignment: string, settings: string): string[] {
  const name = /\w+(?=\s*[=:])/.exec(assignment)?.[0] ?? '';
  const mention = new RegExp(`\\b${name}\\b`);
  const lines = settings.split('\n').filter((line) => mention.test(line));
  return lines.length > 0 ? [assignment, ...lines] : [];
}

/** The paths under each `env_file` key, be its value one path, a list of them, or a list of tables. */
function environmentFilesIn(settings: string): string[] {
  const values = settings.matchAll(/\benv_file:(.*(?:\r?\n\s*(?:- |path:|required:|format:|#).*)*)/g);
  return [...values].flatMap(([, value = '']) => value.match(/[\w./-]*\w/g) ?? []);
}
