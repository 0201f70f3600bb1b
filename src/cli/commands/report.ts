import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import { makePrivateFolder } from '../../platform/files.js';
import { ledgerPublicKeyFile } from '../../platform/keys.js';
import { findProject, type Project } from '../../platform/project.js';
import { digestOf } from '../../report/html/digest/index.js';
import { standingOf } from '../../report/html/digest/verdict.js';
import { ledgerPage } from '../../report/html/ledger.js';
import { writePage } from '../../report/html/page.js';
import type { Standing } from '../../report/html/verdict.js';
import { paintOutcome } from '../../report/style.js';
import { examples, print, printJson, whileShowing } from '../output.js';

interface Options {
  output?: string;
  session?: string;
  publicKey?: string[];
  json?: true;
}

interface Page {
  standing: Standing;
  text: string;
}

export function define(command: Command): void {
  command
    .description('Write one HTML page that shows whether to trust the work. Exits 0 once it is written')
    .argument('[chains...]', "evidence chains, or folders of them; with none, this project's ledger")
    .option('--session <id>', 'only this session: the start of its id, or "last"')
    .option(
      '--public-key <file>',
      "trust chains signed with this key, in place of this machine's; may be repeated",
      (file: string, earlier?: string[]) => [...(earlier ?? []), file],
    )
    .option('-o, --output <file>', 'where to write it (default: the state folder, where it cannot be committed)')
    .option('--json', "print the verdict and the page's path as JSON")
    .addHelpText(
      'after',
      examples(
        'countersign report --output report.html',
        'countersign report --session last',
        'countersign report evidence/ --public-key ledger.pub',
      ),
    )
    .action(run);
}

async function run(chains: string[], { output, session, publicKey, json }: Options): Promise<void> {
  if (chains.length > 0 && session !== undefined)
    throw new CountersignError('usage', 'A page is about a session or about chains. Leave one of them out.');
  if (chains.length === 0 && publicKey)
    throw new CountersignError('usage', '--public-key is for evidence chains. Name a chain, or a folder of them.');
  const project = findProject(process.cwd());
  const { standing, text } = await whileShowing('Making the page', () =>
    chains.length > 0 ? ofChains(chains, publicKey) : ofLedger(project, session),
  );
  const file = path.resolve(output ?? path.join(makePrivateFolder(project.state), 'report.html'));
  writePage(file, text);
  if (json) printJson({ ...standing, file });
  else print(`${paintOutcome(standing.verdict)}  ${standing.headline}. ${printable(standing.reason)}`, printable(file));
}

async function ofLedger(project: Project, session: string | undefined): Promise<Page> {
  const digest = await digestOf(project, session);
  const standing = standingOf(digest);
  return { standing, text: ledgerPage(digest, standing) };
}

async function ofChains(paths: readonly string[], keyFiles: string[] | undefined): Promise<Page> {
  const missing = paths.find((file) => !existsSync(file));
  if (missing !== undefined)
    throw new CountersignError('bad-input', `There is no chain ${missing}. To name the page itself, use --output.`);
  const { checkChains } = await import('../../effects/chains/check.js');
  const { readTrustedKey } = await import('../../effects/keys.js');
  const { chainsPage, standingOfChains } = await import('../../report/html/chain.js');
  const publicKeys = (keyFiles ?? [ledgerPublicKeyFile()].filter(existsSync)).map(readTrustedKey);
  // An unsigned chain can be read, though its page never shows it as proven.
  const report = await checkChains(paths, { publicKeys, allowUnsigned: true });
  return { standing: standingOfChains(report), text: chainsPage(report) };
}
