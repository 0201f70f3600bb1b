import type { Operation } from '../core/action.js';
import { isObject } from '../core/json.js';
import { shellQuote } from '../core/text.js';
import type { ProgramMatch } from './programs/call.js';
import { toMatches } from './programs/harm.js';
import { recogniseSql } from './programs/index.js';
import type { RuleId } from './rules/index.js';

export interface McpCall {
  server: string;
  tool: string;
  input: unknown;
}

type Fields = Record<string, unknown>;

/** What an MCP call would do: operations to judge like those of any other tool, and rules that it meets outright. */
export function reduceMcp({ server, tool, input }: McpCall): { operations: Operation[]; matches: ProgramMatch[] } {
  const fields = isObject(input) ? input : {};
  const words = wordsIn(tool);
  const operations =
    gitOperations(words, fields) ?? shellOperations(words, fields) ?? fileOperations(server, words, fields);
  const byName = operations ? [] : verbMatches(server, tool, fields);
  return { operations: operations ?? [], matches: [...sqlMatches(server, words, fields), ...byName] };
}

/** `deleteBranch`, `delete-branch` and `delete_branch` are the same two words. */
function wordsIn(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
}

function hasAny(words: readonly string[], wanted: string): boolean {
  return wanted.split(' ').some((word) => words.includes(word));
}

function textsIn(fields: Fields, names: string): string[] {
  return names
    .split(' ')
    .flatMap((name) => fields[name])
    .filter((value) => typeof value === 'string');
}

function shell(command: string, folder: string | undefined): Operation[] {
  return [
    { kind: 'shell', command: folder ? `cd ${shellQuote(folder)} && {\n${command}\n}` : command, dialect: 'bash' },
  ];
}

const GIT_VERBS = 'add commit checkout reset clean push rebase restore';

/** Git servers name a tool after its subcommand, and its flags after their long forms. */
function gitOperations([first, verb = '']: readonly string[], fields: Fields): Operation[] | undefined {
  if (first !== 'git' || !hasAny([verb], GIT_VERBS)) return undefined;
  const switches = { force: '--force', hard: '--hard', directories: '-d', ignored: '-x', amend: '--amend' };
  const skips = { noVerify: '--no-verify', no_verify: '--no-verify', dryRun: '--dry-run', dry_run: '--dry-run' };
  const args = [
    ...Object.entries({ ...switches, ...skips }).flatMap(([field, flag]) => (fields[field] === true ? [flag] : [])),
    ...textsIn(fields, 'mode').map((mode) => `--${mode}`),
    ...textsIn(fields, 'message').flatMap((message) => ['-m', message]),
    ...(verb === 'push' ? [textsIn(fields, 'remote')[0] ?? 'origin'] : []),
    ...textsIn(fields, 'branch branch_name target ref files paths'),
  ];
  return shell(['git', verb, ...args].map(shellQuote).join(' '), textsIn(fields, 'repo_path repoPath path')[0]);
}

function shellOperations(words: readonly string[], fields: Fields): Operation[] | undefined {
  if (!hasAny(words, 'shell bash terminal command cmd exec execute run process cli aws')) return undefined;
  const given = fields.command ?? fields.cmd ?? fields.cli_command;
  if (typeof given !== 'string' && !Array.isArray(given)) return undefined;
  const start = typeof given === 'string' ? [given] : given.map(String).map(shellQuote);
  const command = [...start, ...textsIn(fields, 'args').map(shellQuote)].join(' ');
  return shell(command, textsIn(fields, 'cwd workdir directory working_directory')[0]);
}

const HOSTED_FILES = 'github gitlab drive gdrive onedrive dropbox box s3 gcs ftp sftp storage sharepoint';

function fileOperations(server: string, words: readonly string[], fields: Fields): Operation[] | undefined {
  const isHosted =
    hasAny(wordsIn(server), HOSTED_FILES) || textsIn(fields, 'owner repo repository project_id bucket').length > 0;
  if (isHosted || !hasAny(words, 'file files directory folder path block')) return undefined;
  const [source, destination] = textsIn(fields, 'source destination');
  if (source && destination && hasAny(words, 'move rename copy')) {
    return shell(
      `${hasAny(words, 'copy') ? 'cp -r' : 'mv'} -- ${shellQuote(source)} ${shellQuote(destination)}`,
      undefined,
    );
  }
  const paths = textsIn(fields, 'path paths file_path filePath file filename relative_path');
  if (paths.length === 0) return undefined;
  if (hasAny(words, 'delete remove unlink')) return paths.map((path) => ({ kind: 'delete', path }));
  if (hasAny(words, 'read view cat')) return paths.map((path) => ({ kind: 'read', path }));
  if (!hasAny(words, 'write edit create append replace update') || hasAny(words, 'directory folder')) return [];
  const edits = Array.isArray(fields.edits) ? fields.edits.map((edit) => Object(edit) as Fields) : [];
  const content = [fields, ...edits].flatMap((part) => textsIn(part, 'content text newText new_string')).join('\n');
  return paths.map((path) => ({ kind: 'write', path, content }));
}

const SPEAKS_SQL = 'sql query execute exec migration transaction statement';
const STUDIES_SQL = 'search docs explain validate lint format analyze';
const ONLY_READS =
  'get list search find read describe show view fetch count check status preview plan validate explain lookup docs logs';

function sqlMatches(server: string, words: readonly string[], fields: Fields): ProgramMatch[] {
  if (hasAny(words, STUDIES_SQL) || !hasAny([...words, ...wordsIn(server)], SPEAKS_SQL)) return [];
  // A `query` may also be a search in plain words, such as "delete old branches" or "truncate a string".
  const looksLikeSql = /\b(?:delete\s+from|drop|alter\s+table|update\s+\S+\s+set|truncate)\b/i;
  const queries = textsIn(fields, 'query').filter(
    (query) => looksLikeSql.test(query) && !/^\s*truncate an? /i.test(query),
  );
  return [...textsIn(fields, 'sql statement statements sqlStatements migrationSql'), ...queries].flatMap(recogniseSql);
}

/** Things that are cheap to make again, or that exist only in an editor or a browser. */
const TRIFLES =
  'label labels reaction tag tags assignee reviewer draft comment cookie cookies cache breakpoint breakpoints tab element line lines symbol text filter pending watch subscription observations relations todo';

const VERBS: readonly { rule: RuleId; verbs: string; objects?: string }[] = [
  { rule: 'database.drop', verbs: 'drop', objects: 'database db table collection schema keyspace' },
  { rule: 'database.all-rows', verbs: 'truncate flushall flushdb' },
  { rule: 'database.reset', verbs: 'reset', objects: 'database db branch' },
  { rule: 'infrastructure.destroy', verbs: 'destroy teardown' },
  { rule: 'remote.delete', verbs: 'delete purge wipe erase' },
  {
    rule: 'remote.delete',
    verbs: 'remove terminate uninstall',
    objects: 'user member project repository repo bucket volume cluster instance instances database domain helm',
  },
  { rule: 'publish.withdraw', verbs: 'unpublish yank' },
  { rule: 'publish.release', verbs: 'publish' },
  { rule: 'publish.release', verbs: 'create', objects: 'release' },
  { rule: 'deploy.live', verbs: 'deploy redeploy' },
  { rule: 'deploy.live', verbs: 'create promote rollback', objects: 'deployment' },
];

function verbMatches(server: string, tool: string, fields: Fields): ProgramMatch[] {
  // Some servers have one tool for each kind of thing, and take the verb as a field.
  const words = [tool, ...textsIn(fields, 'action operation method')].flatMap(wordsIn);
  const isRehearsal = [fields.dryRun, fields.dry_run, fields.draft].includes(true);
  // In `delete_list` the list is a thing, and in `deploy_status` nothing is deployed.
  const onlyReads = hasAny(words, ONLY_READS) && !hasAny(words.slice(0, 1), 'delete drop purge');
  if (isRehearsal || onlyReads || hasAny(words, TRIFLES)) return [];
  const found = VERBS.find(({ verbs, objects }) => hasAny(words, verbs) && (!objects || hasAny(words, objects)));
  if (!found) return [];
  const targets = textsIn(fields, 'name id path table collection database repo project project_id bucket key');
  return toMatches([{ rule: found.rule, what: [`${server}/${tool}`, ...targets].join(' '), targets }]);
}
