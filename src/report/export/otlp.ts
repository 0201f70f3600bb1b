import { unescape } from 'node:querystring';
import { stops } from '../../core/decision.js';
import { CountersignError, messageOf } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import type { LedgerRecord, SessionRecords } from '../../ledger/read.js';
import { packageVersion } from '../../platform/package.js';
import { EFFECT_TONES } from '../chain-effects.js';

type Attribute = { key: string; value: object };

const BATCH_RECORDS = 1000;
const TIMEOUT_MS = 30_000;
const SEVERITIES = { INFO: 9, WARN: 13 };

/** A session as the body of an OTLP/HTTP logs request, in its JSON encoding. */
export function toOtlp({ session, records }: SessionRecords): object {
  const resource = { attributes: attributes({ 'service.name': 'countersign', 'service.version': packageVersion() }) };
  const logRecords = records.map((record) => {
    const { at, type, ...fields } = record;
    const severityText = needsAttention(record) ? 'WARN' : 'INFO';
    const named = Object.entries(fields).map(([name, value]) => [`countersign.${name}`, value] as const);
    return {
      timeUnixNano: `${Date.parse(at)}000000`,
      severityNumber: SEVERITIES[severityText],
      severityText,
      eventName: `countersign.${type}`,
      body: { stringValue: `countersign.${type}` },
      attributes: attributes({ 'session.id': session, ...Object.fromEntries(named) }),
    };
  });
  return { resourceLogs: [{ resource, scopeLogs: [{ scope: { name: 'countersign' }, logRecords }] }] };
}

function needsAttention(record: LedgerRecord): boolean {
  if (record.type === 'call') return stops(record.decision);
  if (record.type === 'effect') return EFFECT_TONES[record.stage] === 'fail';
  if (record.type === 'verify') return record.verdict !== 'pass';
  return record.type === 'result' && record.changed !== undefined;
}

function attributes(fields: object): Attribute[] {
  return Object.entries(fields).map(([key, value]) => ({ key, value: anyValue(value) }));
}

function anyValue(value: unknown): object {
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return value ? { kvlistValue: { values: attributes(value) } } : {};
}

/** `endpoint` is the collector's address, with or without `/v1/logs`. Headers come from the standard variable. */
export async function sendOtlp({ session, records }: SessionRecords, endpoint: string): Promise<void> {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url?.protocol.startsWith('http'))
    throw new CountersignError('usage', 'The endpoint must be a URL, such as http://localhost:4318.');
  if (url.username || url.password)
    throw new CountersignError('usage', 'Put credentials in OTEL_EXPORTER_OTLP_HEADERS, and not in the endpoint.');
  url.pathname = url.pathname.replace(/\/*(\/v1\/logs)?\/?$/, '/v1/logs');
  const headers = configuredHeaders();
  for (let sent = 0; sent < records.length; sent += BATCH_RECORDS) {
    const body = JSON.stringify(toOtlp({ session, records: records.slice(sent, sent + BATCH_RECORDS) }));
    try {
      // A redirect would carry the records, and the headers' tokens, somewhere that nobody named.
      await checkReply(
        await fetch(url, { method: 'POST', headers, body, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) }),
      );
    } catch (error) {
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new CountersignError(
        'refused',
        `The collector at ${url.origin} took ${sent} of ${records.length} records: ${oneLine(cause, 200)}.`,
      );
    }
  }
}

async function checkReply(response: Response): Promise<void> {
  const text = await response.text();
  if (!response.ok) throw new Error(`it answered ${response.status} ${text}`);
  // A collector reports dropped records in a reply of 200.
  const rejected = /"rejectedLogRecords":\s*"?([1-9]\d*)/.exec(text)?.[1];
  if (rejected) throw new Error(`it rejected ${rejected} more`);
}

/** A fault is named without its value, which is usually a token. */
function configuredHeaders(): Headers {
  const { OTEL_EXPORTER_OTLP_LOGS_HEADERS: forLogs, OTEL_EXPORTER_OTLP_HEADERS: forAll = '' } = process.env;
  const headers = new Headers({ 'content-type': 'application/json' });
  try {
    for (const pair of (forLogs ?? forAll).split(',').filter((text) => text.includes('='))) {
      const [name = '', ...value] = pair.split('=');
      headers.set(name.trim(), unescape(value.join('=').trim()));
    }
  } catch {
    throw new CountersignError(
      'usage',
      'OTEL_EXPORTER_OTLP_HEADERS holds an invalid header. Write name=value,name=value.',
    );
  }
  return headers;
}
