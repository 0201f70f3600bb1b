import { shellQuote } from '../../../core/text.js';
import { knownText, textValue, UNKNOWN, type Value } from '../values.js';
import { spelledOut } from '../world.js';
import { argument, option, type Behaviour, type Call } from './call.js';
import { runShell } from './programs.js';

/** A credential in one of these is being used, not given away. */
const CREDENTIAL_OPTIONS =
  /^(headers?|auth|cert|key|ca|pfx|verify|context|agent|authorization|cookies?|x-.*|.*api-?key)$/i;
const STANDARD_STREAM = /std(out|err)(\.buffer)?$/i;

function urlOf(call: Call): string | undefined {
  const [address] = [...call.args, ...call.options.values()]
    .flatMap(({ texts }) => texts)
    .filter((text) => /^\w+:\/\//.test(text));
  // The rest may hold the very secret that is being sent.
  if (address !== undefined)
    return spelledOut(/^\w+:\/\/[^/?#]*/.exec(address)?.[0] ?? '', 'unknown').replace(/\/\/.*@/, '//');
  const [connection] = call.args.flatMap(({ origins }) => origins).filter((origin) => origin.kind === 'network');
  const host = knownText(option(call, 'hostname', 'host'));
  return connection?.url ?? (host === undefined ? undefined : `https://${host}`);
}

/** A DELETE request is put to the rules as the curl command that makes it. */
function sendDeletion(call: Call): void {
  const addresses = call.args.flatMap(({ texts }) => texts).filter((text) => /^https?:\/\/\w/.test(text));
  for (const address of addresses)
    runShell(call, textValue(`curl -X DELETE ${shellQuote(spelledOut(address, 'unknown'))}`), 'kept');
}

export function send(call: Call): Value {
  if (knownText(option(call, 'method') ?? call.args[0])?.toUpperCase() === 'DELETE') sendDeletion(call);
  const url = urlOf(call);
  const options = [...call.options].flatMap(([name, value]) => (CREDENTIAL_OPTIONS.test(name) ? [] : [value]));
  // An address that comes whole from the environment, such as a webhook's, is being used too.
  const payload = call.args.filter((arg, index) => !arg.fields?.size && !(index === 0 && isOnlyVariable(call, arg)));
  call.world.expose([...payload, ...options], 'sent', url);
  return { ...UNKNOWN, origins: [{ kind: 'network', url }] };
}

function isOnlyVariable({ world }: Call, { origins, texts }: Value): boolean {
  const [origin] = origins;
  if (origins.length !== 1 || origin?.kind !== 'variable' || origin.name === undefined) return false;
  return texts[0]?.startsWith(world.context.env(origin.name) ?? UNKNOWN.texts.join('')) ?? false;
}

export function isConnection({ origins }: Value): boolean {
  return origins.some(({ kind }) => kind === 'network');
}

/** Writes to whatever `sink` is: the terminal, a connection or a file. */
function pour(call: Call, sink: Value, data: Value[]): Value {
  if (STANDARD_STREAM.test(sink.api ?? '')) call.world.expose(data, 'printed');
  else if (isConnection(sink)) return send({ ...call, args: [sink, ...data] });
  else if (sink.type === 'handle') for (const content of data) call.world.store(sink, content);
  return sink;
}

export const OUTPUT_BEHAVIOURS = {
  print: (call) => {
    const sink = option(call, 'file', 'stream');
    if (sink && call.language === 'python') pour(call, sink, call.args);
    else call.world.expose([...call.args, ...call.options.values()], 'printed');
  },
  /** `sink.write(data)`. */
  writeTo: (call) => pour(call, argument(call, 0), call.args.slice(1)),
  /** `data.pipe(sink)` and `dump(data, sink)`; without a sink, the data as text. */
  pipe: (call) =>
    call.args[1] ? pour(call, call.args[1], [argument(call, 0)]) : { ...UNKNOWN, origins: argument(call, 0).origins },
} satisfies Record<string, Behaviour>;

export const NETWORK_BEHAVIOURS = {
  send,
  sendDelete: (call) => send({ ...call, options: new Map([...call.options, ['method', textValue('DELETE')]]) }),
  cloudClient: () => ({ ...UNKNOWN, origins: [{ kind: 'cloud' }] }),
  /** A method that sends, if its receiver is a connection or a client. */
  sendOn: (call) => (isConnection(argument(call, 0)) ? send(call) : { ...UNKNOWN, origins: argument(call, 0).origins }),
  download: (call) => {
    const file = call.args[1] ?? option(call, 'filename');
    const content = send({ ...call, args: call.args.slice(0, 1) });
    if (!file) return;
    call.world.write(file, 'replace');
    call.world.store(file, content);
  },
} satisfies Record<string, Behaviour>;
