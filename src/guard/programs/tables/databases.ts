import { SECRET_NAME } from '../environment.js';
import type { Program, ProgramTable } from '../program.js';
import { isLocalTestDatabase, queriesIn, queriesOnFile } from '../sql/clients.js';

const POSTGRES_FLAGS = '-h --host -p --port -U --username -d --dbname';

const psql: Program = {
  valued: `${POSTGRES_FLAGS} -c --command -f --file -v --set --variable -o --output -F -P -L`,
  inspect: queriesIn({ flags: '-c --command', fileFlags: '-f --file' }),
};

const mysql: Program = {
  // -p is left out, because its password is optional and never a separate argument.
  valued: '-h --host -P --port -u --user -D --database -e --execute -S --socket --init-command',
  inspect: queriesIn({ flags: '-e --execute --init-command', dialect: 'mysql' }),
};

const mysqladmin: Program = {
  valued: '-h --host -P --port -u --user -S',
  stops: { 'database.drop': ['... drop'], 'system.service': ['... shutdown'] },
};

const sqlite: Program = {
  singleDash: true,
  valued: '-cmd -init -separator -nullvalue -newline -c -s -f',
  passes: ['-readonly|--readonly'],
  stops: { 'database.send': ['... .dump*'] },
  inspect: queriesOnFile,
};

const pgDump: Program = {
  valued: `${POSTGRES_FLAGS} -f --file -F --format -t --table -n --schema`,
  stops: { 'database.send': ['!-s|--schema-only'] },
  isDisposable: isLocalTestDatabase,
};

const mysqldump: Program = {
  valued: '-h --host -P --port -u --user -S',
  stops: { 'database.send': ['!-d|--no-data'] },
  isDisposable: isLocalTestDatabase,
};

const clickhouse: Program = {
  valued: '-h --host --port -u --user --password -d --database -q --query --queries-file',
  passes: ['local'],
  inspect: queriesIn({ flags: '-q --query', fileFlags: '--queries-file', dialect: 'mysql' }),
};

const executes: Program = {
  valued: '-h --host -u -p -k -e --execute -f --file',
  inspect: queriesIn({ flags: '-e --execute', fileFlags: '-f --file' }),
};

const snowflake: Program = {
  valued: '-q --query -f --filename',
  stops: { 'database.drop': ['object drop'] },
  inspect: queriesIn({ flags: '-q --query', fileFlags: '-f --filename' }),
};

/** SQL clients, and the tools that come with their servers. */
export const DATABASES: ProgramTable = {
  psql,
  pgcli: psql,
  usql: psql,
  dropdb: { valued: POSTGRES_FLAGS, stops: { 'database.drop': ['*'] }, isDisposable: isLocalTestDatabase },
  dropuser: { valued: POSTGRES_FLAGS, stops: { 'database.drop': ['*'] } },
  pg_restore: {
    valued: `${POSTGRES_FLAGS} -f --file -j --jobs -F --format -t --table -n --schema`,
    stops: { 'database.restore': ['-c|--clean -d|--dbname'] },
    isDisposable: isLocalTestDatabase,
  },
  pg_dump: pgDump,
  pg_dumpall: pgDump,
  pg_dropcluster: { stops: { 'database.drop': ['*'] } },
  pg_ctlcluster: { stops: { 'system.service': ['... stop'] } },
  pg_resetwal: { passes: ['-n'], stops: { 'database.reset': [''] } },
  pgbackrest: { stops: { 'database.restore': ['restore'], 'database.drop': ['stanza-delete'] } },
  mysql,
  mariadb: mysql,
  mycli: mysql,
  mysqlsh: mysql,
  mysqldump,
  'mariadb-dump': mysqldump,
  mysqladmin,
  'mariadb-admin': mysqladmin,
  sqlite,
  sqlite3: sqlite,
  duckdb: sqlite,
  'sqlite-utils': { stops: { 'database.drop': ['drop-table'] } },
  sqlcmd: {
    valued: '-S -U -P -d -Q -q -i -o -h',
    inspect: queriesIn({ flags: '-Q -q', fileFlags: '-i' }),
  },
  sqlplus: { inspect: queriesIn({}) },
  clickhouse,
  'clickhouse-client': clickhouse,
  cockroach: executes,
  cqlsh: executes,
  trino: executes,
  presto: executes,
  hive: executes,
  beeline: executes,
  'spark-sql': executes,
  snow: snowflake,
  snowsql: snowflake,
  'cypher-shell': { valued: '-a -u -p -d -f --file', inspect: queriesIn({ words: true, fileFlags: '-f --file' }) },
  'neo4j-admin': { stops: { 'database.restore': ['--overwrite-destination|--force'] } },
  cbt: { stops: { 'database.drop': ['delete*'] } },
  bq: {
    stops: {
      'database.drop': ['rm'],
      'database.all-rows': ['truncate'],
      'database.restore': ['load|query --replace', 'cp -f|--force'],
    },
    inspect: queriesIn({ words: true }),
  },
  turso: {
    stops: { 'database.drop': ['db|group destroy'], 'secrets.print-stored': ['auth token', 'db tokens create'] },
    inspect: queriesIn({ words: true }),
  },
  pscale: { stops: { 'cloud.delete': ['* delete'], 'deploy.live': ['deploy-request deploy'] } },
  neonctl: {
    stops: {
      'cloud.delete': ['* delete'],
      'database.restore': ['branches reset|restore'],
      'secrets.print-stored': ['connection-string|cs'],
    },
  },
  wp: {
    stops: {
      'database.reset': ['db reset|drop|clean', 'site empty'],
      'database.restore': ['db import'],
      'database.send': ['db export'],
      'secrets.print-stored': ['config list', `config get ${SECRET_NAME}|*_KEY`],
    },
    inspect: (args, call) =>
      args.words[0]?.text === 'db' ? queriesIn({ words: true, dialect: 'mysql' })(args, call) : [],
  },
};
