import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../core/digest.js';
import { attempt } from '../../core/errors.js';
import { isWithin } from '../../platform/files.js';
import { secretsHeldBy } from '../../secrets/files.js';
import { SUBSTITUTED_FILE } from '../../shell/expand.js';
import { isKnown } from '../../shell/holes.js';
import type { Call, Site } from '../../shell/machine.js';
import { isListed } from '../../shell/options.js';
import { expose } from '../world/exposure.js';
import { readFile } from '../world/files.js';
import { locateOne } from '../world/locate.js';
import { isToolFolder } from '../world/names.js';
import type { Simulation, Source } from '../world/simulation.js';

const MAX_HASHED_BYTES = 16 * 1024 * 1024;
const SHELL_SHEBANG = /^#!.*\b(?:ba|z|da|k|a)?sh\b/;

/** Programs print shell set-up for `eval` when their name or an argument is one of these. */
const SET_UP =
  /^-{0,2}(?:\w*env|init|hook|shell\.\w+|completions?|activate|export|export-credentials|signin|ssh-agent|dircolors|keychain|lesspipe|getopt|bash|zsh|\w+-env)$/;

/** Text is about to run. Returns false when it is all unknown, and is dealt with here. */
export function admitCode(simulation: Simulation, code: string): boolean {
  const { holes } = simulation;
  if (!holes.isAllUnknown(code)) return true;
  const origins = holes.origins(code);
  if (runsDownload(simulation, code)) return false;
  const isSetUp = (origin: Source): boolean =>
    origin.kind === 'output'
      ? [origin.call.program, ...origin.call.args].some((word) => SET_UP.test(word))
      : origin.kind === 'file' && secretsHeldBy(holes.show(origin.word)) === 'environment secrets';
  return !origins.some(isSetUp);
}

export function runsDownload(simulation: Simulation, code: string): boolean {
  const downloads = simulation.holes.origins(code).filter((origin) => origin.kind === 'download');
  for (const { url } of downloads) simulation.record({ kind: 'run-download', url });
  return downloads.length > 0;
}

/** The source of a local program that is about to run, which approvals are then bound to. */
export function sourceOf(
  simulation: Simulation,
  word: string,
  site: Site,
): { path: string; text: string; stored: boolean } | undefined {
  const { disk, places, context } = simulation;
  if (word.startsWith(SUBSTITUTED_FILE))
    return { path: word, text: word.slice(SUBSTITUTED_FILE.length), stored: site.frame.stored };
  const file = locateOne(simulation, word, site);
  if (file === undefined) return undefined;
  const content = disk.contentAt(file);
  if (content.kind === 'text')
    return { path: file, text: content.text, stored: site.frame.stored && !simulation.authored.has(file) };
  if (content.kind !== 'real') return undefined;
  // Installed tools are programs like any other.
  const isInstalled =
    file.split('/').some(isToolFolder) ||
    places.isSystem(file) ||
    (!places.inProject(file) && isWithin(places.home, file) && places.shown(file).startsWith('~/.'));
  const stats = disk.stat(content.path);
  if ((isInstalled && !places.isScratch({ path: file })) || !stats?.isFile() || stats.size > MAX_HASHED_BYTES)
    return undefined;
  const bytes = attempt(() => readFileSync(content.path));
  if (bytes) simulation.scripts.set(content.path, sha256(bytes));
  const text = bytes?.includes(0) ? undefined : disk.text(file);
  return text === undefined ? undefined : { path: file, text, stored: !context.session?.wroteByAgent(file) };
}

export function scriptText(
  simulation: Simulation,
  word: string,
  call: Call,
): { text: string; stored: boolean } | undefined {
  // Settings are loaded, not followed: their values stay unknown, and out of every message.
  if (isListed('source .', call.program) && secretsHeldBy(simulation.holes.show(word)) !== undefined) {
    if (call.scope.traces) expose(simulation, readFile(simulation, word, call));
    return undefined;
  }
  const source = sourceOf(simulation, word, call);
  if (!source) {
    simulation.readOnly = false;
    return undefined;
  }
  if (call.name !== word) return source;
  // Run directly, it is a shell script unless its first line names another interpreter.
  if (runsDownload(simulation, source.text)) return undefined;
  const shebang = /^#!.*/.exec(source.text)?.[0];
  if (shebang === undefined) return isKnown(source.text.charAt(0)) ? source : undefined;
  if (SHELL_SHEBANG.test(shebang)) return source;
  const interpreter = shebang
    .slice(2)
    .trim()
    .split(/\s+/)
    .map((part) => path.basename(part))
    .find((part) => part !== 'env' && !part.startsWith('-'));
  if (interpreter) simulation.shell.invoke([interpreter, word, ...call.args], call);
  return undefined;
}
