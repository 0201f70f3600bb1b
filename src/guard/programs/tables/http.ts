import { valuesOf, wordsOf, type Arguments } from '../arguments.js';
import { isLocalHost, isThrowawayName } from '../environment.js';
import { fits } from '../pattern.js';
import type { Harm, Program, ProgramTable } from '../program.js';
import { sqlHarms } from '../sql/statements.js';

/** Elasticsearch, CouchDB, Qdrant: on these ports even a local server is a database, not the app under test. */
const DATABASE_PORTS = ['9200', '5984', '6333'];
const CLICKHOUSE_PORT = '8123';

/** Deleting one of these ends a session or clears a cache. */
const TRANSIENT = /\/(?:_search\/scroll|_pit|sessions?|logout|cache)(?:\/|$)/;

/** A request to one of these starts a deploy, whatever its method. */
const DEPLOY_HOOKS = [
  'api.vercel.com/v1/integrations/deploy/*',
  'api.netlify.com/build_hooks/*',
  'api.render.com/deploy/*',
  'api.cloudflare.com/*/deploy_hooks/*',
].join('|');

function requestHarms(method: string | undefined, address: string, body: string = ''): Harm[] {
  // HTTPie reads :3000/users as localhost.
  const url = URL.parse(address.includes('://') ? address : `http://${address.replace(/^:/, 'localhost:')}`);
  const { hostname, port, pathname } = url ?? partsOfUnparsed(address);
  const request = { what: `${method ?? 'POST'} ${address.split('?')[0]}`, targets: [hostname + pathname] };
  if (port === CLICKHOUSE_PORT) return sqlHarms(`${url?.searchParams.get('query') ?? ''} ${body}`, 'mysql');
  if (fits(DEPLOY_HOOKS, hostname + pathname)) return [{ rule: 'deploy.live', ...request }];
  if (pathname.endsWith('/_delete_by_query') && body.includes('match_all'))
    return [{ rule: 'database.all-rows', ...request }];
  if (method?.toUpperCase() !== 'DELETE' || TRANSIENT.test(pathname)) return [];
  if (!isLocalHost(hostname)) return [{ rule: 'remote.delete', ...request }];
  const dropsIndex = DATABASE_PORTS.includes(port) && !pathname.includes('/_doc/') && !isThrowawayName(pathname);
  return dropsIndex ? [{ rule: 'database.drop', ...request }] : [];
}

/** An address with a variable in it, such as http://localhost:$PORT/users. */
function partsOfUnparsed(address: string): Pick<URL, 'hostname' | 'port' | 'pathname'> {
  const [, hostname = '', pathname = ''] = /^(?:\w+:\/\/)?([^/:]*)[^/]*([^?]*)/.exec(address) ?? [];
  return { hostname: hostname.includes('@') ? '' : hostname || 'localhost', port: '', pathname };
}

function addressesIn(args: Arguments): string[] {
  const addresses = args.words.filter(
    ({ text, mayBeValue }) => !mayBeValue || /:\/\/|^\$|^localhost|\.[a-z]+[/:]/.test(text),
  );
  return [...addresses.map(({ text }) => text), ...valuesOf(args, '--url')];
}

const CURL_BODY = '-d --data --data-raw --data-binary --data-urlencode --json';

const httpie: Program = {
  valued: '-a --auth -A --auth-type -o --output --session -p --print --verify',
  passes: ['--offline'],
  inspect(args) {
    const [method, address] = wordsOf(args);
    return address ? requestHarms(method, address) : [];
  },
};

/** HTTP clients. */
export const HTTP: ProgramTable = {
  curl: {
    valued: `${CURL_BODY} -X --request --url -H --header -u --user -o --output -w --write-out -F --form -A -b -c -e -m -T -x -D -K`,
    inspect(args, call) {
      const method = valuesOf(args, '-X --request').at(-1);
      const body = [...valuesOf(args, CURL_BODY), call.stdin ?? ''].join('\n').replace(/^@-$/m, '');
      return addressesIn(args).flatMap((address) => requestHarms(method, address, body));
    },
  },
  wget: {
    valued: '--method --header -O -o -P --body-data --user --password',
    inspect: (args) => addressesIn(args).flatMap((address) => requestHarms(valuesOf(args, '--method').at(-1), address)),
  },
  http: httpie,
  https: httpie,
  xh: httpie,
  xhs: httpie,
  curlie: httpie,
};
