import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { shellQuote } from '../../../core/text.js';
import { fieldsOf, itemsOf, stringsOf, type Data } from './data.js';
import { isPipeline } from './project.js';
import { excused, runsIn, unknownRun, type Shell, type TestRun } from './shell.js';

type Reader = (path: string) => string | undefined;

interface Target {
  needs: string[];
  recipe: string[];
}

/** What `npm run` and `make` would find in one folder. */
interface Folder {
  scripts: Record<string, Data>;
  targets: Map<string, Target>;
  hasPipefail: boolean;
  ignoresErrors: boolean;
}

type Project = (folder: string) => Folder;

const MAX_DEPTH = 6;
const MAKEFILES = ['Makefile', 'makefile', 'GNUmakefile', 'justfile', 'Justfile'];
/** `target: needs`, then the indented, blank and comment lines of its recipe. */
const MAKE_RULE = /^([\w./-]+)[ \t]*:(?!=)([^\n#]*).*((?:\n(?:[ \t#].*)?$)*)/gm;
const TEST_ENTRY = /^(tests?|check|ci|verify|spec|cover(age)?)([:_-]|$)/;
/** Entries that are meant to run only some tests, or not to judge. */
const SIDE_ENTRY = /watch|update|debug|quick|fast|changed|smoke|dev|one|only|ui|clean/;

/** The commands that people and CI start in order to run the tests, by name, with the runs behind each. */
export function entriesOf(file: string, text: string, data: Data, read: Reader): Map<string, TestRun[]> {
  const { dir: folder, base } = path.posix.parse(file);
  const project = projectOf(read);
  const shell = shellIn(folder, project, 0);
  const named = (tool: 'package' | 'make', names: string[]): Map<string, TestRun[]> =>
    new Map(
      names
        .filter((name) => TEST_ENTRY.test(name) && !SIDE_ENTRY.test(name))
        .map((name) => [name, shell.delegate(tool, name, [], folder) ?? []]),
    );
  if (base === 'package.json') return named('package', Object.keys(fieldsOf(fieldsOf(data).scripts)));
  if (MAKEFILES.includes(base)) return named('make', [...targetsOf(text).keys()]);
  if (base.endsWith('.sh'))
    return new Map([[base, runsIn(text, { ...shell, folder: '', stopsOnError: /^#!.* -\w*e/.test(text) })]]);
  if (base === 'tox.ini') {
    const lines = stringsOf(fieldsOf(fieldsOf(data).testenv).commands).flatMap((commands) =>
      commands.replaceAll('\\\n', ' ').split('\n'),
    );
    return new Map([
      ['testenv', lines.flatMap((line) => recipeRuns(line.replace(/\{posargs:?([^}]*)\}/g, '$1'), shell))],
    ]);
  }
  return isPipeline(file) ? new Map([['CI', pipelineRuns(data, shellIn('', project, 0))]]) : new Map();
}

/** The scripts and the makefile of each folder, read once. */
function projectOf(read: Reader): Project {
  const folders = new Map<string, Folder>();
  return (folder) => {
    const known = folders.get(folder) ?? readFolder((name) => read(path.posix.join(folder, name)));
    folders.set(folder, known);
    return known;
  };
}

function readFolder(read: Reader): Folder {
  const makefile = MAKEFILES.map((name) => read(name)).find((text) => text !== undefined) ?? '';
  return {
    scripts: fieldsOf(fieldsOf(parseJson(read('package.json') ?? '{}') as Data).scripts),
    targets: targetsOf(makefile),
    hasPipefail: /^\.?SHELL(FLAGS)?\b.*pipefail/m.test(makefile),
    ignoresErrors: /^\.IGNORE:/m.test(makefile),
  };
}

function shellIn(start: string, project: Project, depth: number): Shell {
  const delegate: Shell['delegate'] = (tool, name, args, folder) => {
    if (depth > MAX_DEPTH) return [];
    const shell = shellIn(folder, project, depth + 1);
    const { scripts, targets, hasPipefail, ignoresErrors } = project(folder);
    if (tool === 'package') {
      const [script] = stringsOf(scripts[name]);
      return script === undefined ? undefined : runsIn([script, ...args.map(shellQuote)].join(' '), shell);
    }
    const target = targets.get(name || ([...targets.keys()].find((goal) => !goal.startsWith('.')) ?? ''));
    const runs = target && [
      ...target.needs.flatMap((need) => shell.delegate('make', need, [], folder) ?? []),
      ...target.recipe.flatMap((line) => recipeRuns(line, { ...shell, hasPipefail })),
    ];
    return runs && ignoresErrors ? excused(runs) : runs;
  };
  return { folder: start, stopsOnError: false, hasPipefail: false, variables: {}, delegate };
}

/** Make and tox run each line by itself, and ignore the failure of one that starts with a dash. */
function recipeRuns(line: string, shell: Shell): TestRun[] {
  const prefix = /^[\s@+-]*/.exec(line)?.[0] ?? '';
  const runs = runsIn(line.slice(prefix.length), shell);
  return prefix.includes('-') ? excused(runs) : runs;
}

function targetsOf(makefile: string): Map<string, Target> {
  const text = makefile.replaceAll('\\\n', ' ');
  const variables = new Map(
    [...text.matchAll(/^(\w+)[ \t]*[:?]?=[ \t]*(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (use, name: string) => variables.get(name) ?? use);
  const targets = new Map<string, Target>();
  for (const [, name = '', needs = '', recipe = ''] of text.matchAll(MAKE_RULE)) {
    const lines = recipe.split('\n').map((line) => expand(expand(line)).replaceAll('$$', '$'));
    const known = targets.get(name);
    targets.set(name, {
      needs: [...(known?.needs ?? []), ...(needs.match(/\S+/g) ?? [])],
      recipe: [...(known?.recipe ?? []), ...lines],
    });
  }
  return targets;
}

/** The pipelines of GitHub, GitLab, CircleCI and the like: nested jobs and steps, with scripts at the leaves. */
function pipelineRuns(data: Data, outer: Shell): TestRun[] {
  if (Array.isArray(data)) return data.flatMap((item) => pipelineRuns(item, outer));
  const fields = fieldsOf(data);
  if (isSwitchedOff(fields)) return [];
  const defaults = fieldsOf(fieldsOf(fields.defaults).run);
  const [folder = outer.folder] = stringsOf(fields['working-directory'] ?? defaults['working-directory']);
  const hasPipefail = outer.hasPipefail || /^bash$|pipefail/.test(stringsOf(fields.shell ?? defaults.shell).join());
  const own = Object.entries(fieldsOf(fields.env ?? fields.variables)).map(
    ([name, value]) => [name, stringsOf(value).join()] as const,
  );
  const variables = { ...outer.variables, ...Object.fromEntries(own) };
  const shell = { ...outer, folder, hasPipefail, variables, stopsOnError: true };
  const runs = Object.entries(fields).flatMap(([key, value]) => {
    const script = /^(run|script|command)$/.test(key) ? stringsOf(value).join('\n') : '';
    if (script)
      return runsIn(script.replace(/\$\{\{.*?\}\}/g, '$$EXPRESSION'), {
        ...shell,
        hasPipefail: hasPipefail || key !== 'run',
      });
    // A shared workflow or an action may be where the tests went.
    if (key === 'uses')
      return stringsOf(value).flatMap((action) => (/^\.\/|workflows\//.test(action) ? unknownRun(action, folder) : []));
    return pipelineRuns(value, shell);
  });
  const mayFail = [fields['continue-on-error'], fields.allow_failure, fields.continueOnError].some((value) =>
    /^(\$\{\{ *)?true( *\}\})?$/.test(JSON.stringify(value ?? '').replaceAll('"', '')),
  );
  return mayFail ? excused(runs) : runs;
}

function isSwitchedOff({ if: condition, when, on: triggers }: Record<string, Data>): boolean {
  const isNever = condition === false || /^(\$\{\{ *)?false\b(?!.*\|\|)|&& *false\b/.test(stringsOf(condition).join());
  return isNever || when === 'manual' || when === 'never' || ignoresChanges(triggers);
}

/** Whether a workflow starts only by hand or by the clock, or ignores every path or branch. */
function ignoresChanges(triggers: Data): boolean {
  const events = itemsOf(triggers).flatMap((item) =>
    Object.entries(typeof item === 'string' ? { [item]: null } : fieldsOf(item)),
  );
  const ignoresAll = (filters: Data): boolean =>
    ['paths-ignore', 'branches-ignore'].some((key) => stringsOf(fieldsOf(filters)[key]).includes('**'));
  return (
    events.length > 0 &&
    events.every(([event, filters]) => /^(workflow_dispatch|schedule)$/.test(event) || ignoresAll(filters))
  );
}
