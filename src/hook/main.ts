import { readUpTo, STDERR, STDIN, STDOUT, writeAll } from '../platform/descriptors.js';
import { startResident } from './resident/start.js';
import { asLines, MAX_PAYLOAD_BYTES, respond } from './respond.js';

/** The hosts' entry. It uses the descriptors directly, because Node's streams take longer to load than the rest of a call. */
export async function main([, host = '', eventName]: string[]): Promise<void> {
  // The launcher keeps this from the hook itself, but the project's checks may need it.
  const { COUNTERSIGN_EXTRA_CA_CERTS: certificates } = process.env;
  if (certificates) process.env.NODE_EXTRA_CA_CERTS = certificates;
  const output = await respond(host, readUpTo(STDIN, MAX_PAYLOAD_BYTES), eventName);
  const [stdout, stderr] = asLines(output);
  writeAll(STDOUT, stdout);
  writeAll(STDERR, stderr);
  process.exitCode = output.exitCode;
  startResident();
}
