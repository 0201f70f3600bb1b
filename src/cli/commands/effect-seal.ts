import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import { createApproverKey, rawKey, rawKeyId, unlockApproverKey } from '../../effects/keys.js';
import {
  parseManifest,
  parseSealed,
  sealManifest,
  type Manifest,
  type SealedManifest,
} from '../../effects/manifest.js';
import { intentOf, summarise } from '../../effects/proposal.js';
import { readJson } from '../../effects/shape.js';
import { refuseAgents } from '../../hosts/agent-shell.js';
import { accountName } from '../../platform/account.js';
import { decode } from '../../platform/files.js';
import { stateFolder } from '../../platform/state.js';
import { renderManifest } from '../../report/chain-effects.js';
import { paint } from '../../report/style.js';
import { localTime } from '../../report/time.js';
import { writeNewFile } from '../../report/write.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';
import { atTerminal } from '../person.js';
import { atDesk } from './effect-desk.js';

interface KeyOptions {
  key?: string;
  passphraseStdin?: boolean;
  json?: boolean;
}

function withKeyOptions(command: Command): Command {
  return command
    .option('--key <file>', 'your key file, if it is not the one in the state folder')
    .option('--passphrase-stdin', 'read the passphrase from standard input, as from a password manager')
    .option(...JSON_OPTION);
}

function keyFile({ key }: KeyOptions): string {
  return key ?? path.join(stateFolder(), 'keys/approver.json');
}

export function defineKeygen(command: Command): void {
  withKeyOptions(command)
    .description('Make your key for sealing, locked with a passphrase')
    .option('--name <name>', 'how chains will name you', accountName())
    .addHelpText('after', examples('countersign effect keygen --name Asha'))
    .action(async (options: KeyOptions & { name: string }) => {
      refuseAgents('countersign effect keygen');
      const file = keyFile(options);
      const passphrase = await askPassphrase('Choose a passphrase', options);
      if (!options.passphraseStdin && passphrase !== (await askPassphrase('Type it again', options)))
        throw new CountersignError('bad-input', 'The two passphrases differ, so no key was made.');
      const publicKey = createApproverKey(file, passphrase);
      const { name } = options;
      const key = rawKey(publicKey).toString('base64');
      if (options.json) return printJson({ name, key, keyId: rawKeyId(publicKey), file, publicKeyFile: `${file}.pub` });
      print(
        printable(`# Your key is in ${file}, and its public half in ${path.basename(file)}.pub.`),
        '# Add this to countersign.toml, then run `countersign trust`.',
        '[[effects.approvers]]',
        `name = ${JSON.stringify(name)}`,
        `key = "${key}"`,
      );
    });
}

export function defineSeal(command: Command): void {
  withKeyOptions(command)
    .description('Read a manifest, and sign your yes to exactly that effect')
    .argument('<manifest>', 'its id, or a file that holds it')
    .option('--output <file>', 'write the seal to a file, for `effect accept` on another machine')
    .addHelpText(
      'after',
      examples(
        'countersign effect seal 3f9a2c71d05be846',
        'countersign effect seal manifest.json --output sealed.json',
      ),
    )
    .action(async (source: string, options: KeyOptions & { output?: string }) => {
      refuseAgents('countersign effect seal');
      const { json, output } = options;
      const file = keyFile(options);
      if (!existsSync(file))
        throw new CountersignError('usage', `There is no key in ${file}. Make one with \`countersign effect keygen\`.`);
      const manifest = await findManifest(source);
      (json ? process.stderr : process.stdout).write(`${renderManifest(manifest)}\n\n`);
      // A long text may have pushed the heading off the screen.
      const summary = printable(summarise(intentOf(manifest.proposal)));
      const passphrase = await askPassphrase(`Type your passphrase to allow exactly this, once: ${summary}`, options);
      const sealed = sealManifest(manifest, unlockApproverKey(file, passphrase));
      if (output === undefined) return accept(sealed, json);
      writeNewFile(output, `${JSON.stringify(sealed, null, 2)}\n`);
      if (json) printJson(sealed);
      else print(printable(`Sealed. Where the effect is to run: countersign effect accept ${output}`));
    });
}

export function defineAccept(command: Command): void {
  command
    .description('Import a seal that was made on another machine')
    .argument('<file>', 'from `effect seal --output`')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign effect accept sealed.json'))
    .action((file: string, { json }: KeyOptions) => accept(parseSealed(readJson(file)), json));
}

async function accept(sealed: SealedManifest, json: boolean | undefined): Promise<void> {
  await atDesk((desk) => desk.accept(sealed));
  const { id, expiresAt } = sealed.manifest;
  if (json) printJson(sealed);
  else print(paint('green', `Manifest ${id} is sealed until ${localTime(expiresAt)}. Tell the agent to go ahead.`));
}

/** An id is never taken for a file's name, or an agent could put another manifest under it. */
async function findManifest(source: string): Promise<Manifest> {
  return parseManifest(/^[\da-f]{16}$/.test(source) ? await atDesk((desk) => desk.manifest(source)) : readJson(source));
}

async function askPassphrase(message: string, { passphraseStdin }: KeyOptions): Promise<string> {
  if (passphraseStdin) return decode(readFileSync(0)).replace(/\r?\n$/, '');
  if (!atTerminal())
    throw new CountersignError(
      'refused',
      'A passphrase needs a terminal. Run this in your own, or use --passphrase-stdin.',
    );
  // A terminal in a container may report no width, and the question would be wrapped letter by letter.
  process.stderr.columns ||= 80;
  const answer = await (await import('@clack/prompts')).password({ message, output: process.stderr });
  if (typeof answer !== 'string') throw new CountersignError('refused', 'Cancelled. Nothing was changed.');
  return answer;
}
