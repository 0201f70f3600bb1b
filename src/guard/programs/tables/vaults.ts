import type { Program, ProgramTable } from '../program.js';

function prints(...patterns: string[]): Program {
  return { stops: { 'secrets.print-stored': patterns } };
}

function store(printing: string[], deleting: string[]): Program {
  return { stops: { 'secrets.print-stored': printing, 'system.accounts': deleting } };
}

const vault: Program = {
  singleDash: true,
  passes: ['-output-curl-string|-output-policy', 'read sys/*|auth/*'],
  stops: {
    'secrets.print-stored': ['kv get', 'read|unwrap', 'print token', 'token create'],
    'cloud.delete': ['delete', 'kv delete|destroy', 'kv metadata delete', 'secrets|auth disable', 'policy delete'],
    'cloud.disrupt': ['operator seal|rekey', 'token|lease revoke !-self'],
  },
  stopsInProduction: { 'deploy.live': ['kv put|patch|rollback', 'write'] },
};

const pass = store(['show|grep|*/* !-c|--clip', 'otp */* !-c|--clip'], ['rm|remove|delete']);
const gpg = store(
  [
    '--export-secret-key* !-o|--output',
    '--export-secret-subkeys !-o|--output',
    '-d|--decrypt=*secret*|*credential*|*.env*|*password* !-o|--output',
  ],
  ['--delete-secret-key*|--delete-secret-and-public-key*'],
);

/** Secret managers, password stores and keychains. */
export const VAULTS: ProgramTable = {
  vault,
  bao: vault,
  op: store(
    [
      'read|inject !-o|--out-file',
      'item get --reveal|--otp|--fields',
      'item get --format json',
      'document get !-o|--out-file',
    ],
    ['item|vault|document|user delete|rm|remove'],
  ),
  bw: store(['get password|item|totp|notes', 'list items', 'export --raw'], ['delete']),
  bws: store(['secret get|list'], ['* delete']),
  lpass: store(['show|export'], ['rm']),
  pass,
  gopass: pass,
  doppler: {
    stopsInProduction: { 'deploy.live': ['secrets set|upload'] },
    ...store(
      ['secrets !set !delete !upload !download !--only-names', 'secrets download --no-file', 'configure get token'],
      ['* delete'],
    ),
  },
  infisical: store(['export', 'secrets !set !delete !folders'], ['secrets delete']),
  chamber: prints('read|export|env'),
  'aws-vault': prints('export'),
  sops: prints('exec-env * env|printenv', '-d|--decrypt !-i|--in-place|--output', 'decrypt !-i|--in-place|--output'),
  'ansible-vault': prints('view', 'decrypt --output -'),
  dotenvx: prints('get|keypair', 'decrypt --stdout'),
  security: {
    stops: {
      ...store(['find-*-password -w|-g', 'dump-keychain -d'], ['delete-*']).stops,
      'system.protection': ['add-trusted-cert'],
    },
  },
  'secret-tool': store(['lookup|search'], ['clear']),
  stripe: {
    stops: {
      'secrets.print-stored': ['config --list'],
      'remote.delete': ['... delete|cancel --live', 'refunds|payouts|transfers create --live'],
    },
  },
  direnv: prints('dump|export'),
  keyring: prints('get'),
  gpg,
  gpg2: gpg,
  'docker-credential-desktop': prints('get'),
  'docker-credential-osxkeychain': prints('get'),
  wg: prints('showconf', 'show * private-key|dump'),
  nmcli: { stops: { 'secrets.print-stored': ['-s|--show-secrets'], 'system.protection': ['networking off'] } },
};
