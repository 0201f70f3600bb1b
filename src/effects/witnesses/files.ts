import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { digest } from '../../core/digest.js';
import { CountersignError } from '../../core/errors.js';
import { counted, listed } from '../../core/text.js';
import { ifPresent } from '../../platform/files.js';
import type { Witness } from '../effect.js';
import type { FileDeletion } from '../proposal.js';

export function filesWitness(root: string): Witness<FileDeletion> {
  return {
    name: 'data.files.listing',
    async state({ paths }) {
      const contents: string[] = [];
      let bytes = 0;
      for (const name of paths) {
        const file = plainFile(root, name);
        bytes += lstatSync(file).size;
        contents.push(await contentDigest(file));
      }
      return { files: paths.length, bytes, content: digest(contents) };
    },
    async observe({ paths }) {
      // Under a root that is gone or unmounted, every file would seem deleted.
      const realRoot = realpathSync(root);
      const left = paths.filter((name) => ifPresent(() => lstatSync(path.join(realRoot, name))));
      if (left.length === 0) return { found: 'done', detail: `Gone: ${counted(paths.length, 'file')}.` };
      return { found: left.length === paths.length ? 'nothing' : 'different', detail: `Still there: ${listed(left)}.` };
    },
  };
}

/** The allowlist judged the name, so a link must not lead elsewhere, and a folder must not hide what is in it. */
function plainFile(root: string, name: string): string {
  const file = path.join(realpathSync(root), name);
  const real = ifPresent(() => realpathSync(file));
  if (real === undefined) throw new CountersignError('refused', `There is no file ${name}.`);
  if (real !== file)
    throw new CountersignError('refused', `${name} goes through a symbolic link. Name the file itself.`);
  if (!lstatSync(file).isFile())
    throw new CountersignError('refused', `${name} is not a plain file. Name each file in it.`);
  return file;
}

async function contentDigest(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
