import type { Command, CommanderError } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import { CHAIN_EXIT_CODES, checkChains } from '../../effects/chains/check.js';
import { CHAIN_RULES, chainFindings } from '../../effects/chains/findings.js';
import { verifyKarmaSakshi, type KarmaSakshiDocuments } from '../../effects/chains/karmasakshi.js';
import { readTrustedKey } from '../../effects/keys.js';
import { readJson } from '../../effects/shape.js';
import { findProject } from '../../platform/project.js';
import { explainFailure } from '../../platform/state.js';
import { CHAIN_TONES, renderChainReport } from '../../report/chain.js';
import { chainsPage } from '../../report/html/chain.js';
import { writePage } from '../../report/html/page.js';
import { toSarif } from '../../report/sarif.js';
import { paintOutcome } from '../../report/style.js';
import { writeReport } from '../../report/write.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';
import { POLICY_FROM_OPTION } from '../policy-from.js';

interface Options {
  publicKey?: string[];
  approverKey?: string[];
  revokedKey?: string[];
  allowUnsigned?: boolean;
  demoKey?: boolean;
  manifest?: string;
  grant?: string;
  golden?: string;
  replay?: string;
  replayReport?: string;
  policyFrom?: string;
  html?: string;
  sarif?: string;
  at?: string;
  json?: boolean;
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function defineCheck(command: Command): void {
  command
    .description(
      'The CI gate. Exits 1 denied or unknown, 2 unwitnessed or mismatched, 3 regression, 4 invalid or untrusted',
    )
    .exitOverride(invalidOnMisuse)
    .argument('[chains...]', 'files, or folders of them')
    .option('--public-key <file>', 'trust chains signed with this key; may be repeated', repeated)
    .option('--revoked-key <id>', 'never trust the key with this id; may be repeated', repeated)
    .option('--allow-unsigned', 'accept a chain that has no signature')
    .option('--demo-key', 'refused, because anyone can sign with that key')
    .option('--approver-key <file>', "require this person's seal on each effect; may be repeated", repeated)
    .option('--manifest <file>', 'the KarmaSakshi sealed manifest that the effect must match')
    .option('--grant <file>', 'its KarmaSakshi grant')
    .option('--golden <yaml>', 'approved cases, all of which must hold')
    .option('--replay <text>', "the agent's answer in a replay")
    .option('--replay-report <file>', 'an AgentEval run report of a replay')
    .option(...POLICY_FROM_OPTION)
    .option('--html <file>', 'also write the result as a page')
    .option('--sarif <file>', 'also write what did not pass as SARIF')
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      examples(
        'countersign chain check evidence/ --public-key ledger.pub --approver-key asha.pub',
        'countersign chain check --golden golden.yaml --replay-report run.json --sarif chains.sarif',
      ),
    )
    .action((paths: string[], options: Options) => invalidOnError(options, () => check(paths, options)));
}

async function check(paths: string[], options: Options): Promise<void> {
  const { publicKey = [], approverKey = [], manifest, grant, golden, replay, replayReport, html, sarif } = options;
  if (options.demoKey)
    throw new CountersignError(
      'refused',
      'Anyone can sign with the demo key, so it proves nothing. Give a real one with --public-key.',
    );
  if (grant !== undefined && manifest === undefined) throw new CountersignError('usage', '--grant needs --manifest.');
  if (golden === undefined && (replay ?? replayReport) !== undefined)
    tell('The replay is not checked, as there is no --golden.');
  const report = await checkChains(paths, {
    publicKeys: publicKey.map(readTrustedKey),
    approverKeys: approverKey.map(readTrustedKey),
    revokedKeyIds: options.revokedKey,
    allowUnsigned: options.allowUnsigned,
    karmaSakshi: manifest === undefined ? undefined : readKarmaSakshi(manifest, grant),
    golden,
    replayText: replay,
    replayReport,
    policyFrom: options.policyFrom,
  });
  if (html !== undefined) writePage(html, chainsPage(report));
  if (sarif !== undefined) {
    const findings = chainFindings(report, findProject(process.cwd()).root, golden);
    writeReport(sarif, toSarif(Object.values(CHAIN_RULES), findings));
  }
  process.exitCode = report.exitCode;
  const chains = report.chains.map(({ document, ...rest }) => ({ id: document?.chain.chain_id, ...rest }));
  if (options.json) printJson({ ...report, chains });
  else print(renderChainReport(report));
}

export function defineVerifySeal(command: Command): void {
  command
    .description(
      'Verify a KarmaSakshi sealed manifest and its grant. Exits 1 if they do not allow the effect, 4 if they are not genuine',
    )
    .exitOverride(invalidOnMisuse)
    .argument('<manifest>', 'the sealed manifest')
    .option('--grant <file>', 'its grant')
    .option('--public-key <file>', "a trusted key, as PEM or KarmaSakshi's JSON; may be repeated", repeated)
    .option('--at <time>', 'judge expiry at this time, and not now')
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      examples('countersign chain verify-seal sealed-manifest.json --grant grant.json --public-key public-key.json'),
    )
    .action((manifest: string, options: Options) => invalidOnError(options, async () => verifySeal(manifest, options)));
}

function verifySeal(manifest: string, { grant, publicKey = [], at: time, json }: Options): void {
  const at = time === undefined ? new Date() : new Date(/T.*(?:Z|[+-]\d\d:\d\d)$/.test(time) ? time : NaN);
  if (Number.isNaN(at.getTime()))
    throw new CountersignError('usage', '--at takes a time with its zone, such as 2027-01-02T08:00:00Z.');
  const { manifestHash, untrusted, refused } = verifyKarmaSakshi(readKarmaSakshi(manifest, grant), {
    publicKeys: publicKey.map(readTrustedKey),
    at,
  });
  const status = untrusted.length > 0 ? 'invalid' : refused.length > 0 ? 'denied' : 'pass';
  process.exitCode = CHAIN_EXIT_CODES[status];
  if (json) return printJson({ status, exitCode: CHAIN_EXIT_CODES[status], manifestHash, untrusted, refused });
  const reasons = untrusted.length > 0 ? untrusted : ['The hash and each signature hold.', ...refused];
  print(
    `${paintOutcome(CHAIN_TONES[status], status.toUpperCase())}  ${manifestHash}`,
    ...reasons.map((reason) => printable(`  ${reason}`)),
  );
}

function readKarmaSakshi(manifest: string, grant: string | undefined): KarmaSakshiDocuments {
  return { sealed: readJson(manifest), grant: grant === undefined ? undefined : readJson(grant) };
}

/** Here exit 2 means unwitnessed, so input that cannot be used exits 4. */
async function invalidOnError({ json }: Options, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const cause = explainFailure(error);
    process.exitCode = CHAIN_EXIT_CODES.invalid;
    tell(`countersign: ${cause}`);
    if (json) printJson({ status: 'invalid', exitCode: CHAIN_EXIT_CODES.invalid, error: cause });
  }
}

/** The same for a mistyped option, whose fault has by now been printed. */
function invalidOnMisuse(error: CommanderError): never {
  if (error.exitCode !== 0) process.exit(CHAIN_EXIT_CODES.invalid);
  throw error;
}
