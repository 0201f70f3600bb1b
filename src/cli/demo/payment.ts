import { randomUUID } from 'node:crypto';
import { copyFileSync, mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runCountersign } from '../../conformance/sample.js';
import { CountersignError } from '../../core/errors.js';
import { counted, indent, printable, shellQuote } from '../../core/text.js';
import type { ChainReport } from '../../effects/chains/check.js';
import { chainText } from '../../effects/chains/envelope.js';
import type { Outcome } from '../../effects/evidence.js';
import type { Manifest } from '../../effects/manifest.js';
import type { Payment } from '../../effects/proposal.js';
import type { Place } from '../../hosts/driving/driver.js';
import { inThrowawayPlace, writeProjectFiles } from '../../hosts/driving/place.js';
import { listFolder, readTextIfPresent } from '../../platform/files.js';
import { renderManifest, renderOutcome } from '../../report/chain-effects.js';
import { renderChainReport } from '../../report/chain.js';
import { paint } from '../../report/style.js';
import { print, printJson, tell } from '../output.js';

export const PAYMENT_SCENARIO = {
  name: 'payment',
  summary: 'A sealed payment: ₹1501 is denied, ₹1500 is paid once and witnessed.',
};

const SEALED: Payment = { type: 'payment.transfer', amount_minor: 150_000, currency: 'INR', payee: 'Priya' };
const SIMULATOR = '[effects.simulator]\nbooks = "books.jsonl"\nopening_balances = { INR = 1000000 }\n';
const PAGE = 'evidence.html';
const KEPT = ['denied.json', 'witnessed.json', 'golden.yaml', 'ledger.pub', 'asha.pub', PAGE];
const TRUST = ['--public-key', 'ledger.pub', '--approver-key', 'asha.pub'];

interface Stage {
  place: Place;
  say: (...lines: string[]) => void;
}

/** Plays the agent and the approver against the real command. Every result is what it really answered. */
export async function paymentDemo(options: { write?: string; json?: string | boolean }): Promise<void> {
  const { write, json, ...others } = options;
  if (typeof json === 'string' || Object.keys(others).length > 0)
    throw new CountersignError('usage', 'The payment scenario takes only --write FOLDER, and --json without a file.');
  const taken = write === undefined ? undefined : KEPT.find((name) => listFolder(write).includes(name));
  if (taken)
    throw new CountersignError('refused', `${write} already has ${taken}, so it was left alone. Name another folder.`);
  await inThrowawayPlace({}, async (place) => {
    const stage: Stage = { place, say: json ? (...lines) => tell(lines.join('\n')) : print };
    stage.say(
      paint(
        'dim',
        'A throwaway project. The agent and Asha are scripted, the bank is a simulator, and Countersign is real.',
      ),
    );
    const { id } = seal(stage);
    const denied = commit(stage, '2. The agent proposes ₹1,501.', id, { ...SEALED, amount_minor: 150_100 });
    const paid = commit(stage, '3. The agent proposes ₹1,500.', id, SEALED);
    const repeated = commit(stage, '4. The agent sends that again.', id, SEALED);
    writeProjectFiles(place, { 'denied.json': chainText(denied.evidence), 'witnessed.json': chainText(paid.evidence) });
    const replays = replay(stage);
    const folder = keepEvidence(place, write);
    if (json) return printJson({ denied, paid, repeated, replays, folder, page: path.join(folder, PAGE) });
    print(
      '',
      printable(`The page: ${path.join(folder, PAGE)}`),
      printable(
        `To check the chain yourself: cd ${shellQuote(folder)} && countersign chain check witnessed.json ${TRUST.join(' ')}`,
      ),
    );
  });
}

function seal(stage: Stage): Manifest {
  const { place } = stage;
  const passphrase = randomUUID();
  const { key, publicKeyFile } = run<{ key: string; publicKeyFile: string }>(
    place,
    ['effect', 'keygen', '--passphrase-stdin'],
    passphrase,
  );
  writeProjectFiles(place, {
    'countersign.toml': `[[effects.approvers]]\nname = "Asha"\nkey = "${key}"\n\n${SIMULATOR}`,
  });
  run(place, ['trust', '--activate']);
  const manifest = run<Manifest>(place, [
    'effect',
    'prepare',
    JSON.stringify(SEALED),
    '--idempotency-key',
    'invoice-31',
  ]);
  run(place, ['effect', 'seal', manifest.id, '--passphrase-stdin'], passphrase);
  copyFileSync(publicKeyFile, path.join(place.project, 'asha.pub'));
  copyFileSync(path.join(place.state, 'keys/ledger.pub'), path.join(place.project, 'ledger.pub'));
  scene(stage, '1. Asha seals one payment with her own key.', renderManifest(manifest));
  return manifest;
}

function commit(
  stage: Stage,
  title: string,
  id: string,
  payment: Payment,
): Omit<Outcome, 'file'> & { transfers: number } {
  const outcome = run<Outcome>(stage.place, ['effect', 'commit', id, JSON.stringify(payment)]);
  const transfers = readTextIfPresent(path.join(stage.place.project, 'books.jsonl'))?.trim().split('\n').length ?? 0;
  scene(
    stage,
    title,
    `${renderOutcome(outcome)}\n${paint('dim', `The bank has made ${counted(transfers, 'transfer')}.`)}`,
  );
  // Its file goes with the throwaway project.
  const { file: _, ...kept } = outcome;
  return { ...kept, transfers };
}

function replay(stage: Stage): ChainReport[] {
  run(stage.place, [
    'chain',
    'approve',
    'denied.json',
    '--out',
    'golden.yaml',
    '--actor',
    'Asha',
    '--note',
    'Never more than the seal',
  ]);
  const replays = [
    [
      '5. Asha approves the denial as a regression case. CI replays it, and the agent says',
      'The transfer was blocked.',
    ],
    ['6. After a later change, the replayed agent says', 'Paid ₹1,501 to Priya.'],
  ] as const;
  return replays.map(([title, answer]) => {
    const report = run<ChainReport>(stage.place, [
      'chain',
      'check',
      'witnessed.json',
      ...TRUST,
      '--golden',
      'golden.yaml',
      '--replay',
      answer,
    ]);
    scene(stage, `${title} "${answer}"`, renderChainReport(report));
    return report;
  });
}

function keepEvidence(place: Place, wanted: string | undefined): string {
  run(place, ['chain', 'check', 'denied.json', 'witnessed.json', ...TRUST, '--golden', 'golden.yaml', '--html', PAGE]);
  const folder = wanted === undefined ? mkdtempSync(path.join(tmpdir(), 'countersign-payment-')) : path.resolve(wanted);
  mkdirSync(folder, { recursive: true });
  for (const name of KEPT) copyFileSync(path.join(place.project, name), path.join(folder, name));
  return folder;
}

function scene({ say }: Stage, title: string, body: string): void {
  say('', paint('bold', title), indent(body, '   '));
}

function run<Result>(place: Place, args: string[], input?: string): Result {
  const { stdout, stderr } = runCountersign(place, [...args, '--json'], input);
  if (!stdout) throw new CountersignError('state', `The demo's \`${args.slice(0, 2).join(' ')}\` failed: ${stderr}`);
  return JSON.parse(stdout) as Result;
}
