import path from 'node:path';
import type { Command } from 'commander';
import { counted, listed, printable } from '../../core/text.js';
import { EXIT_CODES } from '../../core/verdict.js';
import type { Restoration, UndoSnapshot } from '../../guard/undo/index.js';
import { savedWork, undo } from '../../library/undo.js';
import { findProject, type Project } from '../../platform/project.js';
import { paint } from '../../report/style.js';
import { localTime } from '../../report/time.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';

interface Options {
  all?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('List the work that was saved before an action destroyed it, or restore it')
    .argument('[id]', 'the snapshot to restore; the start of its id is enough')
    .option('--all', 'list the snapshots of every project')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign undo', 'countersign undo 3f9a'))
    .action((id: string | undefined, options: Options) => {
      if (id === undefined) list(findProject(process.cwd()), options);
      else restore(id, options);
    });
}

function list(project: Project, options: Options): void {
  const snapshots = savedWork({ all: options.all });
  if (options.json) printJson({ snapshots });
  else if (snapshots.length === 0) print(`Nothing is saved${options.all ? '' : ' for this project. Try --all'}.`);
  else print(...snapshots.flatMap((snapshot) => describe(snapshot, project)), 'Restore one with: countersign undo ID');
}

function describe(snapshot: UndoSnapshot, project: Project): string[] {
  const where = snapshot.project === project.root ? '' : ` in ${snapshot.project}`;
  return [
    `${paint('bold', snapshot.id)}  ${paint('dim', localTime(snapshot.savedAt) + where)}`,
    printable(`  Before: ${snapshot.action}`),
    printable(`  Saved${snapshot.gap ? ' in part' : ''}: ${snapshot.summary}`),
    '',
  ];
}

function restore(id: string, options: Options): void {
  const restoration = undo(id);
  if (restoration.failed.length > 0 || restoration.snapshot.gap) process.exitCode = EXIT_CODES.incomplete;
  if (options.json) printJson(restoration);
  else print(...sentencesOf(restoration).map(printable));
}

function sentencesOf({ snapshot, replaced, files, git, failed }: Restoration): string[] {
  const names = files.map((file) => path.relative('.', file) || '.');
  return [
    files.length + git.length + failed.length === 0 && 'Everything in this snapshot is already in place.',
    files.length > 0 && `Restored ${counted(files.length, 'path')}: ${listed(names)}.`,
    ...git,
    ...failed.map((failure) => `Not restored: ${failure}`),
    snapshot.gap !== undefined && 'This snapshot holds only a part of what the action destroyed.',
    replaced !== undefined && `What was there is saved. To get it back: countersign undo ${replaced}`,
  ].filter((sentence) => sentence !== false);
}
