import path from 'node:path';
import { Option, type Command } from 'commander';
import { CountersignError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import { chainText, signChain, type ChainDocument } from '../../effects/chains/envelope.js';
import { CHAIN_SOURCES, importChains, type ChainSource } from '../../effects/chains/import/index.js';
import { fromStoppedCommand } from '../../effects/chains/import/stopped.js';
import type { Chain } from '../../effects/chains/schema.js';
import { parseJson, readDocument, readJson } from '../../effects/shape.js';
import { readTextIfPresent } from '../../platform/files.js';
import { ledgerKey } from '../../platform/keys.js';
import { findProject } from '../../platform/project.js';
import { writeNewFile } from '../../report/write.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

interface Options {
  from?: ChainSource;
  stopped?: string | true;
  actor?: string;
  sign?: boolean;
  out?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description(
      'Make chains from an AgentEval trace, a KarmaSakshi fixture, a CodeGovernor summary or a stopped command',
    )
    .argument('[file]', 'JSON, or a .jsonl file of several')
    .addOption(new Option('--from <tool>', 'what wrote the file, if its fields do not tell').choices(CHAIN_SOURCES))
    .option('--stopped [id]', 'a command that the guard stopped here: the one with this request id, or the latest')
    .option('--actor <name>', 'who acted, in place of what the file says')
    .option('--sign', "sign with this machine's ledger key")
    .option('--out <path>', 'a .json file, or a folder; without it, one chain a line is printed')
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      examples(
        'countersign chain import summary.json --out evidence/',
        'countersign chain import --stopped --out reset.json',
      ),
    )
    .action(async (file: string | undefined, options: Options) => {
      const { sign, out, json } = options;
      const documents = (await chainsFrom(file, options)).map((chain): ChainDocument =>
        sign ? signChain(chain, ledgerKey()) : { chain },
      );
      const files = out === undefined ? undefined : save(documents, out);
      if (json) printJson({ chains: documents.map((document) => JSON.parse(chainText(document)) as unknown), files });
      else if (files) print(...files.map((written) => printable(`Wrote ${written}`)));
      else {
        const lines = documents.map(chainText).join('');
        // In a pipe, the signed bytes must stay as they are.
        process.stdout.write(process.stdout.isTTY ? printable(lines) : lines);
      }
    });
}

async function chainsFrom(file: string | undefined, { stopped, from, actor }: Options): Promise<Chain[]> {
  if ((file === undefined) === (stopped === undefined))
    throw new CountersignError('usage', 'Name a file, or give --stopped.');
  if (file === undefined)
    return [await fromStoppedCommand(findProject(process.cwd()), stopped === true ? undefined : stopped)];
  const documents = /\.jsonl$/i.test(file)
    ? readDocument(file)
        .split('\n')
        .flatMap((line, index) => (line.trim() ? [parseJson(line, `${file}, line ${index + 1}`)] : []))
    : [readJson(file)];
  if (documents.length === 0) throw new CountersignError('bad-input', `${file} is empty.`);
  return documents.flatMap((document) => importChains(document, { from, actor }));
}

/** Two runs can yield one id, so in a folder a later chain gets a number. None replaces a file. */
function save(documents: readonly ChainDocument[], out: string): string[] {
  const isFile = /\.json$/i.test(out);
  if (isFile && documents.length > 1)
    throw new CountersignError('usage', `There are ${documents.length} chains, so --out must name a folder.`);
  return documents.map((document) => {
    const text = chainText(document);
    for (let count = 1; ; count++) {
      const file = isFile ? out : path.join(out, `${document.chain.chain_id}${count > 1 ? `.${count}` : ''}.json`);
      const present = readTextIfPresent(file);
      if (present === text) return file;
      if (present !== undefined && !isFile) continue;
      writeNewFile(file, text);
      return file;
    }
  });
}
