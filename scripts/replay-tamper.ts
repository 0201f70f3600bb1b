// Replays a repository's history through the tamper detector, to count its alarms on ordinary commits.
//
//   npm run build && npx tsx scripts/replay-tamper.ts REPOSITORY [COUNT] [REVISION]
import { counted, indent, printable } from '../src/core/text.js';
import { Git } from '../src/platform/git.js';
import { renderFinding } from '../src/report/findings.js';
import { changesBetween } from '../src/verify/changes.js';
import { findTampering } from '../src/verify/tamper/index.js';

const [repository = '.', count = '300', revision = 'HEAD'] = process.argv.slice(2);
const git = new Git(repository);
const log = git.text(['log', '--no-merges', '--min-parents=1', `--max-count=${count}`, '--format=%h %s', revision]);
const commits = log.split('\n').map((line) => ({ id: line.split(' ')[0] ?? '', line }));

let alarms = 0;
for (const { id, line } of commits) {
  const findings = await findTampering(changesBetween(git, `${id}^`, id), { git, head: id });
  if (findings.length === 0) continue;
  alarms++;
  console.log(`${printable(line)}\n${indent(findings.map(renderFinding).join('\n'))}\n`);
}
console.log(`Alarms on ${alarms} of ${counted(commits.length, 'commit')}, ${commits.at(-1)?.id} to ${commits[0]?.id}.`);
