import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { shellQuote } from '../../../core/text.js';
import { fieldsOf, itemsOf, stringsOf, type Data } from './data.js';
import { isPipeline } from './project.js';
import { runsIn, unknownRun, type Shell, type TestRun } from './shell.js';

type Reader = (path: string) => string | undefined;

const MAX_DEPTH = 6;
const MAKEFILES = ['Makefile', 'makefile', 'GNUmakefile', 'justfile', 'Justfile'];
const TEST_ENTRY = /^(tests?|check|ci|verify|spec|cover(age)?)([:_-]|$)/;
/** Entries that are meant to run only some tests, or not to judge. */
const SIDE_ENTRY = /watch|update|debug|quick|fast|changed|smoke|dev|one|only|ui|clean/;

/** The commands that people and CI start in order to run the tests, by name, with the runs behind each. */
export function entriesOf(file: string, text: string, data: Data, read: Reader): Map<string, TestRun[]> {
  const { dir: folder, base } = path.posix.parse(file);
  const shell = shellIn(folder, read, 0);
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
  return isPipeline(file) ? new Map([['CI', pipelineRuns(data, shellIn('', read, 0))]]) : new Map();
}

function shellIn(start: string, read: Reader, depth: number): Shell {
  const delegate: Shell['delegate'] = (tool, name, args, folder) => {
    if (depth > MAX_DEPTH) return [];
    const shell = shellIn(folder, read, depth + 1);
    if (tool === 'package') {
      const manifest = parseJson(read(path.posix.join(folder, 'package.json')) ?? '{}') as Data;
      const [script] = stringsOf(fieldsOf(fieldsOf(manifest).scripts)[name]);
      return script === undefined ? undefined : runsIn([script, ...args.map(shellQuote)].join(' '), shell);
    }
    const makefile =
      MAKEFILES.map((file) => read(path.posix.join(folder, file))).find((text) => text !== undefined) ?? '';
    const targets = targetsOf(makefile);
    const target = targets.get(name || ([...targets.keys()].find((goal) => !goal.startsWith('.')) ?? ''));
    const hasPipefail = /^\.?SHELL(FLAGS)?\b.*pipefail/m.test(makefile);
    const runs = target && [
      ...target.needs.flatMap((need) => shell.delegate('make', need, [], folder) ?? []),
      ...target.recipe.flatMap((line) => recipeRuns(line, { ...shell, hasPipefail })),
    ];
    return /^\.IGNORE:/m.test(makefile) ? runs?.map((run) => ({ ...run, canFail: false })) : runs;
  };
  return { folder: start, stopsOnError: false, hasPipefail: false, variables: {}, delegate };
}

/** Make and tox run each line by itself, and ignore the failure of one that starts with a dash. */
function recipeRuns(line: string, shell: Shell): TestRun[] {
  const prefix = /^[\s@+-]*/.exec(line)?.[0] ?? '';
  return runsIn(line.slice(prefix.length), shell).map((run) => ({
    ...run,
    canFail: run.canFail && !prefix.includes('-'),
  }));
}

function targetsOf(makefile: string): Map<string, { needs: string[]; recipe: string[] }> {
  const text = makefile.replaceAll('\\\n', ' ');
  const variables = new Map(
    [...text.matchAll(/^(\w+)[ \t]*[:?]?=[ \t]*(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (use, name: string) => variables.get(name) ?? use);
  const targets = new Map<string, { needs: string[]; recipe: string[] }>();
  for (const [, name = '', needs = '', recipe = ''] of text.matchAll(
    /^([\w./-]+)[ \t]*:(?!=)([^\n#]*).*((?:\n(?:[ \t#].*)?$)*)/gm,
  )) {
    const lines = recipe.split('\n').map((line) => expand(expand(line)).replaceAll('$$', '$'));
    const known = targets.get(name);
    targets.set(name, {
      needs: [...(known?.needs ?? []), ...needs.trim().split(/\s+/)],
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
  return mayFail ? runs.map((run) => ({ ...run, canFail: false })) : runs;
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
