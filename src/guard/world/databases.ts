import path from 'node:path';
import type { Target } from '../consequence.js';
import { isThrowawayName } from '../programs/environment.js';
import { isExactlyHere } from './locate.js';
import { isByProduct, isDatabaseFile } from './names.js';
import type { Simulation } from './simulation.js';

const COMPRESSED = /\.(?:gz|bz2|xz|zst|zip)$/i;
const DUMP = /\.(?:dump|pgdump|dmp|bson|bacpac)$/i;
const NAMED_AS_DUMP = /dump|backup|export|snapshot|(?<![a-z])prod(?:uction)?(?![a-z])/i;
/** What a dump holds, and a schema or a migration does not. */
const DUMPED_ROWS = /^-- (?:Dumping data for table|Data for Name:)/m;

/** Whether a file's name leaves open that it is a database, or a dump of one. */
export function mayHoldRecords(file: string): boolean {
  const name = path.basename(file).replace(COMPRESSED, '');
  return (isDatabaseFile(name) || DUMP.test(name) || name.endsWith('.sql')) && !isByProduct(name);
}

/** A database or a dump that is neither a test's nor committed, and so may hold records that nobody else has seen. */
export function holdsPrivateRecords(simulation: Simulation, target: Target): boolean {
  const { path: file } = target;
  const name = path.basename(file);
  if (!mayHoldRecords(file) || isThrowawayName(name)) return false;
  const isHere = isExactlyHere(target) && simulation.disk.isVisible;
  if (name.endsWith('.sql') && !NAMED_AS_DUMP.test(name))
    if (!isHere || !DUMPED_ROWS.test(simulation.disk.text(file) ?? '')) return false;
  const root = isHere ? simulation.workTreeOf(path.dirname(file)) : undefined;
  const tracked = root && simulation.repositoryAt(root).git.ask(['ls-files', '--', `:(literal)${file}`]);
  return !tracked;
}
