import { wordsOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { commandLine } from '../harm.js';
import type { Harm, Program, ProgramTable } from '../program.js';
import { isLocalTestDatabase, queriesIn, scriptOf } from '../sql/clients.js';

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\/\/.*/g;
const MONGO_DROP = /\.(?:drop|dropDatabase|dropAllUsers|dropUser)\s*\(|Command\(\s*\{\s*drop(?:Database)?\s*:/;
const MONGO_EMPTY_FILTER = /\.(?:deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}|\))/;

function mongoHarms(args: Arguments, call: ProgramCall): Harm[] {
  const files = wordsOf(args).filter((word) => word.endsWith('.js'));
  const script = [
    scriptOf({ flags: '--eval', fileFlags: '-f --file' }, args, call),
    ...files.map((file) => call.readFile(file)),
  ];
  const code = script.join('\n').replace(STRING_OR_COMMENT, (text) => ' '.repeat(text.length));
  const leavesDatabase = /getSiblingDB|^[ \t]*use\s/m.test(code);
  if (!leavesDatabase && isLocalTestDatabase(args, call)) return [];
  const checks = [
    { rule: 'database.drop', shape: MONGO_DROP },
    { rule: 'database.all-rows', shape: MONGO_EMPTY_FILTER },
  ] as const;
  return checks.flatMap(({ rule, shape }) => {
    const position = code.search(shape);
    if (position < 0) return [];
    const [line = ''] = script
      .join('\n')
      .slice(code.lastIndexOf('\n', position) + 1)
      .split('\n', 1);
    return [{ rule, what: line, targets: [] }];
  });
}

/** Redis has no "delete all that match", so a wipe is a flush, or a key listing fed to DEL. */
function redisHarms(args: Arguments, call: ProgramCall): Harm[] {
  const [verb = '', script = ''] = wordsOf(args);
  const deletesListing =
    /^(?:del|unlink)$/i.test(verb) && call.argumentsFrom?.some(({ program }) => program === call.program);
  const scriptWipes =
    /^eval$/i.test(verb) &&
    (/['"]flush(?:all|db)/i.test(script) || (/['"](?:keys|scan)/i.test(script) && /['"](?:del|unlink)/i.test(script)));
  const flushOnInput = /^[ \t]*flush(?:all|db)\b/im.exec(call.stdin ?? '')?.[0];
  const what = deletesListing || scriptWipes ? commandLine(call) : flushOnInput;
  return what ? [{ rule: 'database.all-rows', what, targets: [] }] : [];
}

const mongo: Program = {
  valued: '--eval -f --file --host --port -u --username -p --password --authenticationDatabase',
  inspect: mongoHarms,
};

const redis: Program = {
  valued: '-h -p -a -n -u -s -r -i --user --pass --pattern',
  stops: {
    'database.all-rows': ['flushall|flushdb'],
    'database.reset': ['cluster reset', 'replicaof|slaveof !one'],
    'system.service': ['shutdown', 'debug segfault'],
    'secrets.print-stored': ['config get requirepass|masterauth'],
  },
  inspect: redisHarms,
};

const rabbitmq: Program = {
  stops: { 'database.drop': ['reset|force_reset|delete_*|purge_queue|delete|purge', '* delete|purge'] },
};

/** Document, key-value and time-series stores, and message queues. */
export const STORES: ProgramTable = {
  mongo,
  mongosh: mongo,
  mongodump: { valued: '-h', stops: { 'database.send': [''] } },
  mongoexport: { valued: '-h', stops: { 'database.send': [''] } },
  mongorestore: { valued: '-h', stops: { 'database.restore': ['--drop'] } },
  mongoimport: { valued: '-h', stops: { 'database.restore': ['--drop'] } },
  // MongoDB's and Ariga's tools share this name.
  atlas: {
    stops: { 'cloud.delete': ['... delete'], 'database.reset': ['schema clean', 'migrate down'] },
    stopsInProduction: { 'database.production': ['schema|migrate apply'] },
  },
  'redis-cli': redis,
  'valkey-cli': redis,
  'keydb-cli': redis,
  memcflush: { stops: { 'database.all-rows': [''] } },
  etcdctl: {
    stops: { 'database.all-rows': ['del --prefix|--from-key', 'rm -r|--recursive'], 'cloud.delete': ['member remove'] },
  },
  consul: {
    singleDash: true,
    stops: { 'database.all-rows': ['kv delete -recurse|--recurse'], 'database.restore': ['snapshot restore'] },
  },
  nodetool: { valued: '-h -p', stops: { 'database.drop': ['decommission|removenode|assassinate|clearsnapshot'] } },
  influx: {
    singleDash: true,
    stops: { 'database.drop': ['delete', '* delete'] },
    inspect: queriesIn({ flags: '-execute' }),
  },
  'kafka-topics': { stops: { 'database.drop': ['--delete'] } },
  'kafka-delete-records': { stops: { 'database.drop': ['--offset-json-file'] } },
  'kafka-consumer-groups': { stops: { 'database.reset': ['--delete|--delete-offsets', '--reset-offsets --execute'] } },
  'pulsar-admin': { stops: { 'database.drop': ['* delete|delete-*|clear-backlog|truncate'] } },
  temporal: { stops: { 'database.drop': ['operator namespace delete', 'workflow delete|terminate -q|--query'] } },
  rpk: { stops: { 'database.drop': ['topic|group delete|trim-prefix'] } },
  rabbitmqctl: rabbitmq,
  rabbitmqadmin: rabbitmq,
  nats: { stops: { 'database.drop': ['stream|str|s rm|del|delete|purge', 'kv|object del|rm|purge'] } },
  elasticdump: { stops: { 'database.all-rows': ['--delete'] } },
  celery: { stops: { 'database.all-rows': ['purge'] } },
};
