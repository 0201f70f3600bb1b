/*
 * What client.bash and the resident say to each other. First the client sends its secret on a line, and the resident its own.
 * Then come the request and the answer, each a series of fields that end in NUL, which Bash cannot hold in a string.
 */
import type { HookOutput } from '../../hosts/adapter.js';
import { asLines } from '../respond.js';

export interface Request {
  pid: string;
  cwd: string;
  host: string;
  eventName: string | undefined;
  /** Each as `NAME=value`. A client whose environment shows in /proc sends none. */
  variables: string[];
  payload: Buffer;
}

/** The number of variables, the process id, the directory, the host and the event's name. */
const LEADING_FIELDS = 5;

/**
 * Sent for each piece of an unfinished request. Bash writes in small pieces, and holds each back until the last is
 * acknowledged, which takes 40 ms unless some data carries the acknowledgement.
 */
export const GO_ON = '.';

/** Undefined until the request is whole. */
export function parseRequest(pieces: readonly Buffer[]): Request | undefined {
  if (pieces.at(-1)?.at(-1) !== 0) return undefined;
  const bytes = Buffer.concat(pieces);
  const payloadStart = bytes.subarray(0, -1).lastIndexOf(0) + 1;
  const fields = bytes.toString('utf8', 0, payloadStart).split('\0').slice(0, -1);
  const [count, pid = '', cwd = '', host = '', eventName] = fields;
  if (fields.length !== LEADING_FIELDS + Number(count)) return undefined;
  const [variables, payload] = [fields.slice(LEADING_FIELDS), bytes.subarray(payloadStart, -1)];
  return { pid, cwd, host, eventName: eventName || undefined, variables, payload };
}

export function formatAnswer(output: HookOutput): string {
  return [output.exitCode, ...asLines(output), ''].join('\0');
}
