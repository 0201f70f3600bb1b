import path from 'node:path';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { expose } from '../world/exposure.js';
import { deleteFile, deleteTarget, readFile, writeFile } from '../world/files.js';
import { exactPaths, isExactlyHere, locate } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { transfer, type Transfer } from '../world/transfer.js';
import { print, type Handlers } from './handler.js';
import { download } from './network.js';
import { excluder, walkFolder } from '../world/walk.js';

const RSYNC_VALUED = '-e -f --rsh --exclude --include --filter --exclude-from --files-from --backup-dir --chmod --port';
const RCLONE_VALUED =
  '-f --config --exclude --include --filter --exclude-from --backup-dir --transfers --log-file --min-age --max-age';

/** What each of rclone's verbs does between local folders, as flags of rsync. */
const RCLONE_AS_RSYNC: Record<string, string[]> = { sync: ['--delete'], copy: [], move: ['--remove-source-files'] };

/** Programs that copy files to and from other machines. */
export const TRANSFERS: Handlers = {
  'scp rsync': copyAcross,
  'croc wormhole ffsend': (simulation, call) =>
    upload(simulation, call, new Options(call.args, '--code --text').operands.slice(1), call.program, []),
  'kubectl oc': (simulation, call) => {
    const [verb, from = '', to = ''] = new Options(call.args, '-n --namespace -c --container --context').operands;
    if (verb === 'cp' && isRemote(to)) upload(simulation, call, [from], to, []);
    else if (verb === 'cp' && isRemote(from)) receive(simulation, call, from, to);
    print(simulation, call);
  },
  'docker podman docker-compose': (simulation, call) => {
    const words = new Options(call.args, '-f --file').operands.filter((word) => !isListed('compose container', word));
    const [verb, from = '', to = ''] = words;
    if (verb === 'cp' && isRemote(from)) receive(simulation, call, from, to);
    print(simulation, call);
  },
  'sftp ftp lftp': (simulation, call) => {
    const files = Array.from(
      [call.frame.stdin, ...call.args].join('\n').matchAll(/\bm?put +(?:-\w+ +)?([^\s;]+)/g),
      ([, file = '']) => file,
    );
    upload(simulation, call, files, call.args.at(-1) ?? call.program, []);
  },
  'aws gsutil gcloud az rclone s3cmd mc': (simulation, call) => {
    if (call.program === 'rclone') cloneLocally(simulation, call);
    const options = new Options(call.args, '--file -f --source --body --profile --region --acl --exclude --include');
    const verbAt = options.operands.findIndex((operand) =>
      isListed('cp mv sync rsync copy copyto put put-object upload upload-batch', operand),
    );
    const named = options.operands.slice(verbAt + 1);
    const [last = ''] = named.slice(-1);
    const files =
      verbAt < 0 || options.has('--dryrun --dry-run')
        ? []
        : [...options.values('--file -f --source --body'), ...(isRemote(last) ? named.slice(0, -1) : [])];
    upload(
      simulation,
      call,
      files.filter((file) => !isRemote(file)),
      isRemote(last) ? last : call.program,
      options.values('--exclude'),
    );
    const [first = ''] = named;
    if (verbAt >= 0 && isRemote(first) && !options.has('--dryrun --dry-run -n --no-clobber'))
      receive(simulation, call, first, last);
    if (verbAt >= 0 && last === '-') printObject(simulation, call, first);
    else if (options.operands.includes('cat')) printObject(simulation, call, options.operands.at(-1) ?? '');
    else print(simulation, call);
  },
  'gh glab': (simulation, call) => {
    const options = new Options(
      call.args,
      '-b -F -f -d -t -R --body --body-file --field --raw-field --input --desc --title --repo',
    );
    const [noun, verb, ...rest] = options.operands;
    // Storing a secret as a secret, or logging in with one, is its ordinary use.
    if (!isListed('secret auth', noun)) {
      const takesFiles = isListed('gist snippet release', noun) && isListed('create upload', verb);
      const uploads = takesFiles ? rest.concat(rest.length === 0 ? '-' : []) : [];
      const attached = options.values('-F --body-file --input --field').map((value) => value.replace(/^[^=]*=@/, ''));
      upload(simulation, call, [...uploads, ...attached], 'GitHub', []);
      expose(simulation, options.values('-b -f -F -t --body --title --field --raw-field').join(' '), 'GitHub');
    }
    print(simulation, call);
  },
};

function isRemote(operand: string): boolean {
  return /^[^/]+:/.test(operand);
}

function upload(
  simulation: Simulation,
  call: Call,
  files: readonly string[],
  to: string,
  excluded: readonly string[],
): void {
  const skips = excluder(simulation, excluded);
  for (const file of files)
    expose(simulation, readFile(simulation, file, call, { recursive: true, skips }), simulation.holes.show(to));
}

/** A file or folder from another machine lands on what is at `to`, or in it. What a folder holds is not known. */
function receive(simulation: Simulation, call: Call, from: string, to: string): void {
  const { machine } = simulation.shell;
  if (isRemote(to) || to === '-' || from.endsWith('/')) return;
  const file = machine.kindOf(to, call) === 'folder' ? `${to}/${path.basename(from.replace(/^[^/]+:/, ''))}` : to;
  simulation.carriage.toAnywhere = true;
  // A name with no ending, where nothing is yet, may become a folder.
  if (machine.kindOf(file, call) === 'missing' && path.extname(file) === '') return;
  writeFile(simulation, file, call, 'replace', simulation.holes.add({ source: `$(${call.program})` }));
}

/** An object in a bucket is a download, and is judged by its name like a file on another machine. */
function printObject(simulation: Simulation, call: Call, address: string): void {
  const site = { ...call, frame: { ...call.frame, place: { name: call.program } } };
  const text = download(simulation, address) + readFile(simulation, `/${path.basename(address)}`, site);
  print(simulation, call, { origins: simulation.holes.origins(text) });
}

function cloneLocally(simulation: Simulation, call: Call): void {
  const options = new Options(call.args, RCLONE_VALUED);
  const [verb = '', from = '', to = ''] = options.operands;
  if (options.has('-n --dry-run') || isRemote(from) || isRemote(to)) return;
  if (isListed('purge delete deletefile', verb)) deleteFile(simulation, from, call, true);
  if (!Object.hasOwn(RCLONE_AS_RSYNC, verb)) return;
  const flags = [
    ...(RCLONE_AS_RSYNC[verb] ?? []),
    ...options.values('--exclude').map((pattern) => `--exclude=${pattern}`),
    ...(options.has('--backup-dir --ignore-existing') ? ['--backup'] : []),
  ];
  const isFile = simulation.shell.machine.kindOf(from, call) === 'file';
  copyAcross(simulation, { ...call, program: 'rsync', args: ['-r', ...flags, isFile ? from : `${from}/`, `${to}/`] });
}

function copyAcross(simulation: Simulation, call: Call): void {
  const isRsync = call.program === 'rsync';
  const options = new Options(call.args, isRsync ? RSYNC_VALUED : '-i -P -o -F -J -l -c -S');
  const sources = options.operands.slice(0, -1);
  const to = options.operands.at(-1) ?? '';
  if (sources.length === 0 || (isRsync && options.has('-n --dry-run --list-only'))) return;
  const mirrors = options.flags.some(([flag]) => flag.startsWith('--del')) && !options.has('-b --backup');
  const excluded = options.values('--exclude');
  const hasFilters = options.has('--exclude-from --files-from --filter -f');
  if (isRemote(to)) {
    const [host = '', folder = ''] = to.split(':');
    upload(
      simulation,
      call,
      sources.filter((source) => !isRemote(source)),
      host,
      hasFilters ? ['*'] : excluded,
    );
    const site = { ...call, frame: { ...call.frame, place: { name: simulation.holes.show(host) } } };
    if (mirrors) deleteFile(simulation, folder.startsWith('/') ? folder : `/~/${folder}`, site, true);
    return;
  }
  const skips = excluder(simulation, excluded);
  const how: Transfer = {
    keepsExisting: isRsync && options.has('-b --backup --ignore-existing'),
    moves: options.has('--remove-source-files'),
    onlyFiles: !options.has('-r -a -d --recursive --archive --dirs'),
    // What an `--include` lets through again is not worked out.
    skips: excluded.length > 0 && !options.has('--include') ? skips : undefined,
  };
  for (const source of sources) {
    // With a closing slash, rsync copies what is in the folder.
    const from = isRsync && source.endsWith('/') ? `${source}.` : source;
    const mirror = from === source ? `${to}/${path.basename(source.replace(/^[^/]+:/, ''))}` : to;
    if (mirrors) removeExtras(simulation, call, isRemote(source) ? undefined : source, mirror, skips);
    // Rsync makes a folder of the destination, and puts a folder in it.
    const isFolder = isRsync && simulation.shell.machine.kindOf(from, call) === 'folder';
    if (!isRemote(source)) transfer(simulation, from, to, call, { ...how, destination: isFolder ? 'into' : undefined });
    else if (!how.keepsExisting) receive(simulation, call, source, to);
  }
}

/** `rsync --delete` removes whatever the destination has and the source lacks. */
function removeExtras(
  simulation: Simulation,
  call: Call,
  from: string | undefined,
  to: string,
  skips: (relative: string) => boolean,
): void {
  const { disk, places } = simulation;
  const [source] = from === undefined ? [] : exactPaths(locate(simulation, from, call, { follow: true }));
  for (const target of locate(simulation, to, call, { follow: true })) {
    const isSeen =
      isExactlyHere(target) && disk.isVisible && !places.isSystem(target.path) && !places.isWholeTemp(target);
    const isComplete =
      isSeen &&
      walkFolder(simulation, target.path, ({ file, depth }) => {
        const relative = path.relative(target.path, file);
        if (depth === 0 || skips(relative)) return depth === 0;
        if (source !== undefined && disk.kindOf(path.join(source, relative)) !== 'missing') return true;
        deleteTarget(simulation, { path: file, form: 'exact' }, true);
        return false;
      });
    if (!isComplete) deleteTarget(simulation, target, true);
  }
}
