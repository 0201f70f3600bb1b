import fs from 'node:fs';
import path from 'node:path';
import { respond } from '../../src/hook/respond.js';
import { applyEdit, type FileEdit } from '../../src/hosts/installing/file-edit.js';
import { applyInstall, planInstall, planUninstall } from '../../src/hosts/installing/plan.js';
import type { Host, Scope } from '../../src/hosts/host.js';
import { findProject } from '../../src/platform/project.js';
import { CHECKOUT } from './world.js';

/** A file that was captured from a real host, as if the session had been in `root`. */
export function capture(host: string, name: string, root = '/home/dev/project') {
  return fs.readFileSync(path.join(CHECKOUT, 'test/data', host, name), 'utf8').replaceAll('/home/dev/project', root);
}

/** Sends a payload to a host's hook in this process. `lines` are the JSON lines that it printed. */
export async function callHook(host: string, payload: object | string, eventName?: string) {
  const input = Buffer.from(typeof payload === 'string' ? payload : JSON.stringify(payload));
  const output = await respond(host, input, eventName);
  return { ...output, lines: output.stdout?.split('\n').map((line) => JSON.parse(line)) ?? [] };
}

/** Installs and inspects a host's settings for `root`. A change returns 1 if it edited the hooks' file, or else 0. */
export function settingsOf(host: Host, root: string) {
  const project = findProject(root);
  const changes = (edits: FileEdit[], scope: Scope) =>
    edits.filter(({ file }) => file === host.hookFile(project, scope)).length;
  return {
    install: (scope: Scope = 'project') => {
      const plan = planInstall([host], project, scope);
      applyInstall(plan, project, scope);
      return changes(plan.edits, scope);
    },
    uninstall: (scope: Scope = 'project') => {
      const { edits } = planUninstall([host], project, scope);
      edits.forEach(applyEdit);
      return changes(edits, scope);
    },
    inspect: () => host.inspect(project),
  };
}
