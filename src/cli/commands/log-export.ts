import { Option, type Command } from 'commander';
import { sessionFromLedger } from '../../audit/sources/ledger.js';
import { CountersignError } from '../../core/errors.js';
import { counted } from '../../core/text.js';
import { ledgerFile } from '../../ledger/layout.js';
import { oneSession, type SessionRecords } from '../../ledger/read.js';
import { canBelieve, checkSession, readIndex } from '../../ledger/verify.js';
import { ledgerKey, ledgerPublicKeyFile } from '../../platform/keys.js';
import { findProject, type Project } from '../../platform/project.js';
import { toAttestation } from '../../report/export/attestation.js';
import { sendOtlp, toOtlp } from '../../report/export/otlp.js';
import { toTrace } from '../../report/export/trace.js';
import { writeNewFile } from '../../report/write.js';
import { examples, printJson, tell } from '../output.js';

interface Options {
  format: 'trace' | 'in-toto' | 'otlp';
  session: string;
  output?: string;
  endpoint?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Write a session as an approval trace, a signed in-toto statement or OTLP logs')
    .addOption(new Option('--format <format>', 'what to write').choices(['trace', 'in-toto', 'otlp']).default('trace'))
    .option('--session <id>', 'which session: the start of its id, or "last"', 'last')
    .option('--output <file>', 'a new file to write, in place of standard output')
    .addOption(
      new Option('--endpoint <url>', 'send OTLP logs to this collector')
        .implies({ format: 'otlp' })
        .conflicts('output'),
    )
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      examples(
        'countersign log export --format in-toto --output session.dsse.json',
        'countersign log export --endpoint http://localhost:4318',
      ),
    )
    .action(exportSession);
}

async function exportSession({ format, session: name, output, endpoint, json }: Options): Promise<void> {
  if (endpoint && format !== 'otlp') throw new CountersignError('usage', '--endpoint goes with --format otlp.');
  const project = findProject(process.cwd());
  const session = verifiedSession(project, name);
  const summary = { session: session.session, format, records: session.records.length };
  if (endpoint) {
    await sendOtlp(session, endpoint);
    if (json) printJson(summary);
    return tell(`Sent ${counted(session.records.length, 'record')} of ${session.session}.`);
  }
  const text = render(project, session, format);
  if (output !== undefined) writeNewFile(output, text);
  if (json)
    printJson(output === undefined ? { ...summary, documents: documentsIn(text) } : { ...summary, file: output });
  else if (output === undefined) process.stdout.write(text);
  if (format === 'in-toto') tell(`It verifies with the public key in ${ledgerPublicKeyFile()}`);
}

function documentsIn(lines: string): unknown[] {
  return lines.split('\n').flatMap((line) => (line ? [JSON.parse(line) as unknown] : []));
}

function render(project: Project, session: SessionRecords, format: Options['format']): string {
  if (format === 'trace')
    return toTrace(sessionFromLedger(session.session, ledgerFile(project, session.session), session.records));
  return `${JSON.stringify(format === 'otlp' ? toOtlp(session) : toAttestation(session, ledgerKey()))}\n`;
}

/** An export of tampered records would give them a clean look, and a fresh signature. */
function verifiedSession(project: Project, name: string): SessionRecords {
  const index = readIndex(project);
  const checked = checkSession(index, oneSession(project, name));
  if (canBelieve(index, checked)) return checked;
  throw new CountersignError(
    'refused',
    `Session ${checked.session} does not verify, so it was not exported. See \`countersign log verify\`.`,
  );
}
