import path from 'node:path';
import type { Call } from '../../shell/machine.js';
import { Options } from '../../shell/options.js';
import { isLocalHost } from '../programs/environment.js';
import { expose, exposeOrigin, isDump } from '../world/exposure.js';
import { readFile } from '../world/files.js';
import type { Simulation } from '../world/simulation.js';
import { print, type Handlers } from './handler.js';

const CURL_BODY =
  '-d -F --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --url-query';
const CURL_LOGIN = '-u -b -E --user --cookie --oauth2-bearer --cert --key --proxy-user --netrc-file';
const CURL_VALUED = `${CURL_BODY} ${CURL_LOGIN} -H -o -T -X -A -e -m -w -x -K -c -D -r -C --header --output --output-dir --upload-file --request --url --user-agent --referer --max-time --connect-timeout --retry --retry-delay --write-out --proxy --cacert --config --proto --resolve`;
const WGET_VALUED =
  '-O -P -o -t -T -U --output-document --directory-prefix --header --post-data --post-file --body-data --body-file --user --password';

/** `@file` and `name=@file`, as each program spells them. They capture the file. */
const CURL_ATTACHMENT = /^(?:[\w[\].-]*=?)[@<]([^;]+)/;
const HTTPIE_ATTACHMENT = /^[\w-]*:?=?@(.+)/;

const LOGIN_HEADER = /^[\w-]*(?:authorization|auth|token|key|cookie|secret|signature|password)[\w-]*\s*:/i;
/** Services that exist to show whatever is sent to them. */
const COLLECTOR =
  /webhook\.site|requestbin|requestcatcher|pipedream\.net|httpbin\.org|pastebin|oast\.|burpcollaborator/;
/** An address at which handing over a credential is what the credential is for. */
const TAKES_CREDENTIALS = /^\$|\bapi\b|googleapis|oauth|\/token|log[io]n|sign-?in|\bauth/i;

/** Programs that make requests, or send their input elsewhere. */
export const NETWORK: Handlers = {
  curl: (simulation, call) => {
    const options = new Options(call.args, CURL_VALUED);
    const urls = [...options.operands, ...options.values('--url')];
    const attached = options.values(CURL_BODY).flatMap((body) => CURL_ATTACHMENT.exec(body)?.[1] ?? []);
    const folder = options.value('--output-dir') ?? '.';
    const saved = options.has('-O --remote-name')
      ? urls.map((url) => `${folder}/${savedName(url)}`)
      : options.values('-o --output');
    // The headers that it sends are shown on standard error.
    if (options.has('-v --verbose --trace --trace-ascii'))
      expose(simulation, options.values(`-H --header ${CURL_LOGIN}`).join(' '));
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
    // Left to choose a name, wget replaces a file only to bring it up to date.
    const chosen = urls
      .map((url) => `${options.value('-P --directory-prefix') ?? '.'}/${savedName(url)}`)
      .filter((file) => options.has('-N --timestamping') || simulation.shell.machine.kindOf(file, call) !== 'file');
    const texts = [...options.values('--post-data --body-data'), ...plainHeaders(options)];
    request(simulation, call, {
      urls,
      texts,
      files: options.values('--post-file --body-file'),
      saved: named.length > 0 ? named : options.has('--spider') ? [] : chosen,
    });
  },
  'aria2c axel': (simulation, call) => {
    const options = new Options(call.args, '-o -d -n -x --out --dir');
    const { operands: urls } = options;
    const saved = urls.map((url) =>
      path.join(options.value('-d --dir') ?? '.', options.value('-o --out') ?? savedName(url)),
    );
    request(simulation, call, { urls, texts: [], files: [], saved });
  },
  'http https xh': (simulation, call) => {
    const options = new Options(call.args, '-a -o --auth --output');
    const [url = '', ...items] = options.operands.filter((operand) => !/^[A-Z]+$/.test(operand));
    const files = ['-', ...items.flatMap((item) => HTTPIE_ATTACHMENT.exec(item)?.[1] ?? [])];
    request(simulation, call, {
      urls: [url],
      texts: items.filter((item) => !LOGIN_HEADER.test(item)),
      files,
      saved: options.values('-o --output'),
    });
  },
  'nc ncat netcat socat telnet': (simulation, call) => {
    const options = new Options(call.args, '-w -p -q -s -e -c');
    const host = options.operands.find((operand) => operand !== '-') ?? '';
    const served = [...options.values('-e -c'), ...call.args.filter((arg) => /^(?:exec|system):/i.test(arg))];
    // It hands a shell to the other end.
    if (served.some((command) => /\b(?:ba|z)?sh\b/.test(command)))
      simulation.record({ kind: 'run-download', url: simulation.holes.show(host) });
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
};

/** Data goes to an address. One credential that goes to its own service is being used, and not leaked. */
export function send(simulation: Simulation, text: string, url: string): void {
  const address = simulation.holes.show(url);
  const host = hostOf(address);
  if (host === '' || isLocalHost(host)) return;
  for (const origin of simulation.holes.origins(text)) {
    const isOneValue =
      origin.kind === 'variable' ||
      (origin.kind === 'output' && !isDump(simulation, origin)) ||
      (origin.kind === 'file' && origin.only !== undefined);
    const owner = origin.kind === 'variable' ? origin.name.toLowerCase().split('_')[0] : undefined;
    const isItsService =
      (owner !== 'aws' && TAKES_CREDENTIALS.test(address)) || (owner !== undefined && host.includes(owner));
    if (!isOneValue || !isItsService) exposeOrigin(simulation, origin, host);
  }
}

export function sendInput(simulation: Simulation, call: Call, host: string): void {
  if (host !== '' && !isLocalHost(host)) expose(simulation, call.frame.stdin ?? '', simulation.holes.show(host));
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

export function download({ holes }: Simulation, address: string): string {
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
