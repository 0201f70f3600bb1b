import { valuesOf, wordsOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { isLocalHost, isThrowawayName, namesProduction } from '../environment.js';
import type { Harm } from '../program.js';
import { firstChange, sqlHarms } from './statements.js';
import type { Dialect } from './tokens.js';

/** Where a client takes its queries from, beside standard input. */
interface QuerySources {
  flags?: string;
  fileFlags?: string;
  /** Any word of several parts is a query. */
  words?: boolean;
  dialect?: Dialect;
}

/** psql's `\i FILE`, MySQL's `source FILE` and SQLite's `.read FILE`. */
const INCLUDE = /^[ \t]*(?:\\ir?|\\include|\\\.|source|\.read)[ \t]+['"]?([^\n\r;'"]+)['"]?/gim;
const SQLITE_COMMAND = /^\.[a-z].*/gm;
const SWITCHES_DATABASE = /(?:^|[\s;])(?:use|\\c|\\connect)\s/i;

export function queriesIn(sources: QuerySources): (args: Arguments, call: ProgramCall) => Harm[] {
  return (args, call) => {
    const script = scriptOf(sources, args, call);
    const harms = [...sqlHarms(script, sources.dialect), ...unreadDump(sources, call)];
    // A query may mention production without running there.
    if (namesProduction({ ...call, args: call.args.filter((arg) => !/\s/.test(arg)) })) {
      const what = harms.length === 0 && firstChange(script, sources.dialect);
      return what ? [{ rule: 'database.production', what, targets: [] }] : harms;
    }
    if (isRemoteServer(args, call)) return harms;
    const inTestDatabase = usesTestDatabase(args, call) && !SWITCHES_DATABASE.test(script);
    return harms.filter(({ what, targets }) => {
      if (/^drop (?:database|keyspace|user|role)/i.test(what)) return !targets.every(isThrowawayName);
      return !targets.every((name) => /^(?:tmp|scratch)_/.test(name) || (inTestDatabase && !name.includes('.')));
    });
  };
}

/** Input that cannot be read here shows as the command that gives it. A MySQL dump drops each table that it loads. */
function unreadDump({ dialect }: QuerySources, call: ProgramCall): Harm[] {
  const source = /^\$\((.{1,500})\)$/.exec(call.stdin?.trim() ?? '')?.[1] ?? '';
  const dropsFirst =
    dialect === 'mysql' ? /dump|backup|\.(?:gz|xz|zst|bz2)\b/ : /\bpg_dump(?:all)? (?:.* )?(?:-c|--clean)\b/;
  if (!dropsFirst.test(source)) return [];
  return [{ rule: 'database.restore', what: `${source} | ${call.program}`, targets: ['dump'] }];
}

/** SQLite and DuckDB: `sqlite3 FILE SQL...`. With no file, the database is in memory. */
export function queriesOnFile(args: Arguments, call: ProgramCall): Harm[] {
  const [file, ...queries] = args.words;
  if (!file || file.text === '' || /:memory:|mode=(?:ro|memory)/.test(file.text)) return [];
  const sources = { flags: '-cmd -c -s', fileFlags: '-init -f', words: true };
  const script = scriptOf(sources, { ...args, words: queries }, call);
  const restores = (script.match(/^\.restore\b.*/gm) ?? []).map((what): Harm => ({
    rule: 'database.restore',
    what,
    targets: [],
  }));
  const localFile = file.text.replace(/^file:([^?]*).*/s, '$1');
  return [...restores, ...sqlHarms(script.replace(SQLITE_COMMAND, ';'))].map((harm) => ({
    ...harm,
    what: `${harm.what} in ${localFile}`,
    ...(!call.remote && { localFile }),
  }));
}

export function scriptOf(
  { flags = '', fileFlags = '', words }: QuerySources,
  args: Arguments,
  call: ProgramCall,
): string {
  const parts = [
    ...valuesOf(args, flags),
    ...(words ? wordsOf(args).filter((word) => /\s/.test(word)) : []),
    ...valuesOf(args, fileFlags).map((file) => (file === '-' ? undefined : call.readFile(file))),
    call.stdin,
  ];
  return parts
    .filter((part) => part !== undefined)
    .join('\n;\n')
    .replace(INCLUDE, (line, file: string) => `${call.readFile(file.trim()) ?? line}\n;`);
}

/** A test database on this machine, which the project's tests rebuild all day. */
export function isLocalTestDatabase(args: Arguments, call: ProgramCall): boolean {
  return usesTestDatabase(args, call) && !isRemoteServer(args, call) && !namesProduction(call);
}

function usesTestDatabase(args: Arguments, { env }: ProgramCall): boolean {
  const named = [...valuesOf(args, '-d --dbname -D --database --db'), ...wordsOf(args), env.PGDATABASE];
  const [database = ''] = named.filter((name) => name !== undefined);
  const [address = ''] = database.split('?');
  return !/[\s$]/.test(address) && isThrowawayName(address.slice(address.lastIndexOf('/') + 1));
}

function isRemoteServer(args: Arguments, { env }: ProgramCall): boolean {
  const addresses = [...wordsOf(args), ...valuesOf(args, '-d --dbname --uri --url')];
  const inAddresses = addresses.map((address) => /^[\w+]+:\/\/(?:[^/@]*@)?([^/:?]+)/.exec(address)?.[1]);
  const hosts = [...valuesOf(args, '-h --host -S'), env.PGHOST, env.MYSQL_HOST, ...inAddresses];
  return hosts.some((host) => host !== undefined && !isLocalHost(host));
}
