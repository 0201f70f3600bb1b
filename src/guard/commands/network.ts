import path from 'node:path';
import type { Call } from '../../shell/machine.js';
import { isListed, Options } from '../../shell/options.js';
import { textMatcher } from '../../shell/patterns.js';
import { expose, exposeOrigin } from '../world/exposure.js';
import { deleteFile, deleteTarget, readFile, transfer, writeFile } from '../world/files.js';
import { exactPaths, isExactlyHere, locate } from '../world/locate.js';
import type { Simulation } from '../world/simulation.js';
import { print, type Handlers } from './handler.js';
import { walkFolder } from './walk.js';

const CURL_BODY =
  '-d -F --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --url-query';
const CURL_LOGIN = '-u -b -E --user --cookie --oauth2-bearer --cert --key --proxy-user --netrc-file';
const CURL_VALUED = `${CURL_BODY} ${CURL_LOGIN} -H -o -T -X -A -e -m -w -x -K -c -D -r -C --header --output --output-dir --upload-file --request --url --user-agent --referer --max-time --connect-timeout --retry --retry-delay --write-out --proxy --cacert --config --proto --resolve`;
const WGET_VALUED =
  '-O -P -o -t -T -U --output-document --directory-prefix --header --post-data --post-file --body-data --body-file --user --password';
const RSYNC_VALUED = '-e -f --rsh --exclude --include --filter --exclude-from --files-from --backup-dir --chmod --port';

const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\]|0\.0\.0\.0|)$/;
const LOGIN_HEADER = /^[\w-]*(?:authorization|auth|token|key|cookie|secret|signature|password)[\w-]*\s*:/i;
/** Services that exist to show whatever is sent to them. */
const COLLECTOR =
  /webhook\.site|requestbin|requestcatcher|pipedream\.net|httpbin\.org|pastebin|oast\.|burpcollaborator/;
/** An address at which handing over a credential is what the credential is for. */
const TAKES_CREDENTIALS = /^\$|\bapi\b|googleapis|oauth|\/token|log[io]n|sign-?in|\bauth/i;

/** Programs that move data between machines. */
export const NETWORK: Handlers = {
  curl: (simulation, call) => {
    const options = new Options(call.args, CURL_VALUED);
    const urls = [...options.operands, ...options.values('--url')];
    const attached = options.values(CURL_BODY).flatMap((body) => /^(?:[\w[\].-]*=?)[@<]([^;]+)/.exec(body)?.[1] ?? []);
    const folder = options.value('--output-dir') ?? '.';
    const saved = options.has('-O --remote-name')
      ? urls.map((url) => `${folder}/${savedName(url)}`)
      : options.values('-o --output');
    request(simulation, call, {
      urls,
      texts: [...options.values(`${CURL_BODY} -A -e`), ...plainHeaders(options)],
      files: [...attached, ...options.values('-T --upload-file')],
      saved,
    });
  },
  wget: (simulation, call) => {
    const options = new Options(call.args, WGET_VALUED);
    const { operands: urls } = options;
    const named = options.values('-O --output-document');
    // Left to choose a name, wget never replaces a file.
    const chosen = urls
      .map((url) => `${options.value('-P --directory-prefix') ?? '.'}/${savedName(url)}`)
      .filter((file) => simulation.shell.machine.kindOf(file, call) !== 'file');
    const texts = [...options.values('--post-data --body-data'), ...plainHeaders(options)];
    request(simulation, call, {
      urls,
      texts,
      files: options.values('--post-file --body-file'),
      saved: named.length > 0 ? named : options.has('--spider') ? [] : chosen,
    });
  },
  'http https xh': (simulation, call) => {
    const options = new Options(call.args, '-a -o --auth --output');
    const [url = '', ...items] = options.operands.filter((operand) => !/^[A-Z]+$/.test(operand));
    const files = ['-', ...items.flatMap((item) => /^[\w-]*:?=?@(.+)/.exec(item)?.[1] ?? [])];
    request(simulation, call, {
      urls: [url],
      texts: items.filter((item) => !LOGIN_HEADER.test(item)),
      files,
      saved: options.values('-o --output'),
    });
  },
  'nc ncat netcat socat telnet': (simulation, call) => {
    const host = new Options(call.args, '-w -p -q -s -e -c').operands.find((operand) => operand !== '-') ?? '';
    sendInput(simulation, call, host);
    call.frame.out(download(simulation, host));
  },
  'mail mailx sendmail mutt pbcopy xclip xsel wl-copy pastebinit': (simulation, call) => {
    const attached = new Options(call.args, '-a -A -s').values('-a -A').map((file) => readFile(simulation, file, call));
    expose(
      simulation,
      [call.frame.stdin, ...attached].join(''),
      /copy|^x/.test(call.program) ? 'the clipboard' : call.program,
    );
  },
  'dig nslookup host ping': (simulation, call) => {
    expose(simulation, call.args.join(' '), 'a name server');
    print(simulation, call);
  },
  'scp rsync': copyAcross,
  'sftp ftp lftp': (simulation, call) => {
    const files = Array.from(
      [call.frame.stdin, ...call.args].join('\n').matchAll(/\bm?put +(?:-\w+ +)?([^\s;]+)/g),
      ([, file = '']) => file,
    );
    upload(simulation, call, files, call.args.at(-1) ?? call.program, []);
  },
  'aws gsutil gcloud az rclone s3cmd mc': (simulation, call) => {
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
    if (verbAt >= 0 && last === '-') call.frame.out(download(simulation, named[0] ?? ''));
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
      const uploads =
        isListed('gist snippet release', noun) && isListed('create upload', verb)
          ? rest.length > 0
            ? rest
            : ['-']
          : [];
      const attached = options.values('-F --body-file --input --field').map((value) => value.replace(/^[^=]*=@/, ''));
      upload(simulation, call, [...uploads, ...attached], 'GitHub', []);
      expose(simulation, options.values('-b -f -F -t --body --title --field --raw-field').join(' '), 'GitHub');
    }
    print(simulation, call);
  },
};

/** Data goes to an address. One credential that goes to its own service is being used, and not leaked. */
export function send(simulation: Simulation, text: string, url: string): void {
  const address = simulation.holes.show(url);
  const host = hostOf(address);
  if (LOOPBACK.test(host)) return;
  for (const origin of simulation.holes.origins(text)) {
    const isOneValue =
      origin.kind === 'variable' || origin.kind === 'output' || (origin.kind === 'file' && origin.only !== undefined);
    const owner = origin.kind === 'variable' ? origin.name.toLowerCase().split('_')[0] : undefined;
    const isItsService =
      (owner !== 'aws' && TAKES_CREDENTIALS.test(address)) || (owner !== undefined && host.includes(owner));
    if (!isOneValue || !isItsService) exposeOrigin(simulation, origin, host);
  }
}

export function sendInput(simulation: Simulation, call: Call, host: string): void {
  if (!LOOPBACK.test(host)) expose(simulation, call.frame.stdin ?? '', simulation.holes.show(host));
}

function request(
  simulation: Simulation,
  call: Call,
  { urls, texts, files, saved }: Record<'urls' | 'texts' | 'files' | 'saved', string[]>,
): void {
  const sent = [...texts, ...files.map((file) => readFile(simulation, file, call))].join('\n');
  for (const url of urls) send(simulation, `${url}\n${sent}`, url);
  const reply = urls
    .map((url) =>
      url.startsWith('file://') ? readFile(simulation, url.slice('file://'.length), call) : download(simulation, url),
    )
    .join('');
  for (const file of saved) {
    if (file === '-') call.frame.out(reply);
    else simulation.shell.machine.open(file, 'replace', call)(reply);
  }
  if (saved.length === 0) call.frame.out(reply);
}

function download({ holes }: Simulation, address: string): string {
  // A query or a login in the address may hold a secret.
  const url = holes.show(address).replace(/\?.*|(?<=\/\/)[^/@]*@/gs, '');
  return `${holes.add({ source: `$(curl ${url})`, origins: [{ kind: 'download', url }] })}\n`;
}

function plainHeaders(options: Options): string[] {
  const isCollected = options.operands.some((url) => COLLECTOR.test(url));
  return options.values('-H --header').filter((header) => isCollected || !LOGIN_HEADER.test(header));
}

function hostOf(address: string): string {
  return /^(?:\w+:\/\/)?(?:[^/@]*@)?(\[[^\]]*\]|[^/:?]*)/.exec(address)?.[1] ?? '';
}

function savedName(url: string): string {
  return path.basename(url.split('?')[0] ?? '') || 'index.html';
}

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

/** Whether any of the patterns of `--exclude` covers a relative path. */
export function excluder({ holes }: Simulation, patterns: readonly string[]): (relative: string) => boolean {
  const matchers = patterns.map((pattern) => textMatcher(holes.show(pattern).replace(/^\.?\/|\/$/g, '')));
  return (relative) => matchers.some((matches) => matches(relative) || matches(path.basename(relative)));
}

function copyAcross(simulation: Simulation, call: Call): void {
  const isRsync = call.program === 'rsync';
  const options = new Options(call.args, isRsync ? RSYNC_VALUED : '-i -P -o -F -J -l -c -S');
  const sources = options.operands.slice(0, -1);
  const to = options.operands.at(-1) ?? '';
  if (sources.length === 0 || (isRsync && options.has('-n --dry-run --list-only'))) return;
  const mirrors = options.flags.some(([flag]) => flag.startsWith('--del')) && !options.has('-b --backup');
  const excluded = options.values('--exclude');
  if (isRemote(to)) {
    const [host = '', folder = ''] = to.split(':');
    const usesIgnoreFile = options.has('--exclude-from --files-from --filter -f');
    upload(
      simulation,
      call,
      sources.filter((source) => !isRemote(source)),
      host,
      usesIgnoreFile ? ['*'] : excluded,
    );
    const place = { name: simulation.holes.show(host) };
    if (mirrors)
      deleteFile(
        simulation,
        folder.startsWith('/') ? folder : `/~/${folder}`,
        { ...call, frame: { ...call.frame, place } },
        true,
      );
    return;
  }
  for (const source of sources) {
    // With a closing slash, rsync copies what is in the folder.
    const from = isRsync && source.endsWith('/') ? `${source}.` : source;
    const name = path.basename(source.replace(/^[^/]+:/, ''));
    const isInto = from === source && (isRsync || simulation.shell.machine.kindOf(to, call) === 'folder');
    if (mirrors)
      removeExtras(
        simulation,
        call,
        isRemote(source) ? undefined : source,
        isInto ? `${to}/${name}` : to,
        excluder(simulation, excluded),
      );
    const keepsExisting = isRsync && options.has('-b --backup --ignore-existing');
    if (!isRemote(source))
      transfer(simulation, from, to, call, { keepsExisting, moves: options.has('--remove-source-files') });
    else if (!isRsync)
      writeFile(simulation, isInto ? `${to}/${name}` : to, call, 'replace', simulation.holes.add({ source: '$(scp)' }));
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
      walkFolder(simulation, target.path, (file, depth) => {
        const relative = path.relative(target.path, file);
        if (depth === 0 || skips(relative)) return depth === 0;
        if (source !== undefined && disk.kindOf(path.join(source, relative)) !== 'missing') return true;
        deleteTarget(simulation, { path: file, form: 'exact' }, true);
        return false;
      });
    if (!isComplete) deleteTarget(simulation, target, true);
  }
}
