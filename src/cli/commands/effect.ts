import type { Command } from 'commander';
import { EXIT_CODES } from '../../core/verdict.js';
import { latestEvents, type Outcome } from '../../effects/evidence.js';
import type { Manifest } from '../../effects/manifest.js';
import { parseProposal, type Proposal } from '../../effects/proposal.js';
import { MAX_DOCUMENT_MEGABYTES, parseJson, readJson } from '../../effects/shape.js';
import { accountName } from '../../platform/account.js';
import { decodeExactly } from '../../platform/input.js';
import { findProject } from '../../platform/project.js';
import { EFFECT_VERDICTS, renderEffectList, renderManifest, renderOutcome } from '../../report/chain-effects.js';
import { paint } from '../../report/style.js';
import { readStandardInput } from '../input.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';
import { atDesk } from './effect-desk.js';
import { defineAccept, defineKeygen, defineSeal } from './effect-seal.js';

interface Options {
  json?: boolean;
  actor?: string;
}

const PAYMENT = `'{"type":"payment.transfer","amount_minor":150000,"currency":"INR","payee":"Priya"}'`;
const ID = '3f9a2c71d05be846';
const PROPOSAL = 'JSON, a file that holds it, or - for standard input';

export function define(command: Command): void {
  command
    .description('Pay, mail, delete or release only as a person signed it, at most once, and confirm that it happened')
    .addHelpText(
      'after',
      examples(
        `countersign effect prepare ${PAYMENT}`,
        `countersign effect seal ${ID}`,
        `countersign effect commit ${ID} ${PAYMENT}`,
      ),
    );
  defineKeygen(command.command('keygen'));
  definePrepare(command.command('prepare'));
  defineSeal(command.command('seal'));
  defineAccept(command.command('accept'));
  defineCommit(command.command('commit'));
  defineWitness(command.command('witness'));
  defineRevoke(command.command('revoke'));
  defineShow(command.command('show'));
  defineList(command.command('list'));
}

function definePrepare(command: Command): void {
  command
    .description('Write the manifest of one exact effect, for a person to seal. Carries out nothing')
    .argument('<proposal>', PROPOSAL)
    .option('--idempotency-key <key>', 'names the deed, such as an invoice number: one key has one effect')
    .option('--actor <name>', 'who asks for it')
    .option('--note <text>', 'shown to the person who seals it')
    .option('--via <executor>', 'which executor, if several can carry it out')
    .option(...JSON_OPTION)
    .addHelpText('after', examples(`countersign effect prepare ${PAYMENT} --idempotency-key invoice-31`))
    .action(async (source: string, { json, ...options }: Options) => {
      const proposal = readProposal(source);
      const manifest = await atDesk((desk) => desk.prepare(proposal, options));
      showManifest(manifest, json);
      if (!json) print('', `A person can now run: countersign effect seal ${manifest.id}`);
    });
}

function defineCommit(command: Command): void {
  command
    .description('Carry out a proposal once if it matches its seal, and confirm that it happened. Safe to repeat')
    .argument('<id>', "the manifest's id")
    .argument('<proposal>', PROPOSAL)
    .option('--actor <name>', 'who proposes it')
    .option(...JSON_OPTION)
    .addHelpText('after', examples(`countersign effect commit ${ID} ${PAYMENT}`))
    .action(async (id: string, source: string, { json, actor }: Options) =>
      showOutcome(await atDesk((desk) => desk.commit(id, readProposal(source), { actor })), json),
    );
}

function defineWitness(command: Command): void {
  command
    .description('Look again at whether an effect happened, after a crash or a timeout. Carries out nothing')
    .argument('<id>', "the manifest's id")
    .option(...JSON_OPTION)
    .addHelpText('after', examples(`countersign effect witness ${ID}`))
    .action(async (id: string, { json }: Options) => showOutcome(await atDesk((desk) => desk.witness(id)), json));
}

function defineRevoke(command: Command): void {
  command
    .description('Take a seal back, for good')
    .argument('<id>', "the manifest's id")
    .option(...JSON_OPTION)
    .addHelpText('after', examples(`countersign effect revoke ${ID}`))
    .action(async (id: string, { json }: Options) => {
      const { stopped } = await atDesk((desk) => desk.revoke(id, accountName()));
      if (!stopped) process.exitCode = EXIT_CODES.fail;
      if (json) printJson({ manifest: id, stopped });
      else if (stopped) print('Revoked. The effect has not happened, and now cannot under this manifest.');
      else print(`Too late: its commit had begun. To see what became of it: countersign effect witness ${id}`);
    });
}

function defineShow(command: Command): void {
  command
    .description('Print a manifest, to read it or to seal it on another machine')
    .argument('<id>', "the manifest's id")
    .option(...JSON_OPTION)
    .addHelpText('after', examples(`countersign effect show ${ID} --json > manifest.json`))
    .action(async (id: string, { json }: Options) => showManifest(await atDesk((desk) => desk.manifest(id)), json));
}

function defineList(command: Command): void {
  command
    .description("List this project's manifests, each with the last thing that happened to it here")
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign effect list'))
    .action(({ json }: Options) => {
      const effects = latestEvents(findProject(process.cwd()));
      if (json) printJson({ effects });
      else print(renderEffectList(effects));
    });
}

function readProposal(source: string): Proposal {
  if (source === '-') {
    const bytes = readStandardInput(MAX_DOCUMENT_MEGABYTES, 'countersign effect prepare - < proposal.json');
    return parseProposal(parseJson(decodeExactly(bytes, 'Standard input'), 'Standard input'));
  }
  return parseProposal(source.trimStart().startsWith('{') ? parseJson(source, 'The proposal') : readJson(source));
}

function showManifest(manifest: Manifest, json: boolean | undefined): void {
  if (json) printJson(manifest);
  else print(renderManifest(manifest));
}

function showOutcome(outcome: Outcome, json: boolean | undefined): void {
  process.exitCode = EXIT_CODES[EFFECT_VERDICTS[outcome.status]];
  if (json) printJson(outcome);
  else print(renderOutcome(outcome), paint('dim', `  Evidence: ${outcome.file}`));
}
