import path from 'node:path';
import { readTextIfPresent, realLocation } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import type { Host, Installation, Scope } from '../host.js';
import { planEdit, type FileEdit } from './file-edit.js';
import { isTracked } from './git-exclude.js';

const MARK = '<!-- Written by Countersign, which replaces this file when it is updated. -->';

export const SKILL_NAME = 'countersign';
export const SKILL_DESCRIPTION =
  'How to work with Countersign, which guards tool calls and checks claims. Use when a message from Countersign stops a call or sends a claim back.';

export const SKILL_TEXT: string = `---
name: ${SKILL_NAME}
description: ${SKILL_DESCRIPTION}
---

${MARK}

Countersign looks at each tool call before it runs, and at your last message when you stop. Ordinary work passes in
silence. Where \`countersign\` is not on the PATH, its messages give the full command.

## When a call is stopped

- Read what would be lost or leaked, and take the "Safe way on" if it serves the task.
- If the call is really needed, tell the person what it does and give them the request's id. After their yes, repeat
  exactly the same call.
- Do not reach the same result by another route, and do not change Countersign's policy, hooks or state.
- \`approve\`, \`trust\`, \`init\` and \`uninstall\` are for the person.
- \`countersign guard "COMMAND"\` tells you the decision beforehand, and runs nothing.

## When you finish

- Claim only what you have seen: "tests pass", "fixed", "committed" and "pushed" are checked by running them.
- If a claim is sent back, repair the cause or say plainly what still fails. An honest report of failure is accepted.
- Do not skip, delete or weaken a test to make it pass.
- \`countersign verify "CLAIM"\` runs the same check before you stop.
- If a required proof is pending, carry it out after your last edit, then run \`countersign attest PROOF --evidence TEXT\`.

## When you hand work to subagents

- \`countersign lease open --goal GOAL --allowed-paths PATH...\` keeps one to its own files. Put the lease's id in its prompt.
- \`countersign lease close --lease-id ID --evidence TEXT\` checks its diff and its claims.
`;

export interface Skill {
  file: string;
  /** `theirs` is a skill of the same name that a person wrote, or that the repository tracks. It is never changed. */
  status: 'current' | 'outdated' | 'theirs' | 'missing';
}

export function skillFile(host: Host, project: Project, scope: Scope): string {
  const folder = scope === 'user' ? host.configFolder() : path.join(project.root, host.projectFolder);
  return skillIn(path.join(folder, 'skills'));
}

/** With links resolved, because people link one host's skills to another's. */
function skillIn(skills: string): string {
  return realLocation(path.join(skills, SKILL_NAME, 'SKILL.md'));
}

function statusOf(file: string): Skill['status'] {
  const text = readTextIfPresent(file)?.replaceAll('\r\n', '\n');
  if (text === SKILL_TEXT) return 'current';
  if (text === undefined) return 'missing';
  return text.includes(MARK) && !isTracked(file) ? 'outdated' : 'theirs';
}

/** The copy that the host would load here. */
export function findSkill(host: Host, project: Project, { skillsFolder }: Installation): Skill | undefined {
  const installed = (['project', 'user'] as const).map((scope) => skillFile(host, project, scope));
  return [...(skillsFolder ? [skillIn(skillsFolder)] : []), ...installed]
    .map((file) => ({ file, status: statusOf(file) }))
    .find(({ status }) => status !== 'missing');
}

/** Whether the file is Countersign's to write and to delete. */
export function isOurSkill(file: string): boolean {
  return statusOf(file) !== 'theirs' && !isTracked(file);
}

export function addSkill(file: string): FileEdit[] {
  return statusOf(file) !== 'current' && isOurSkill(file) ? planEdit(file, () => SKILL_TEXT) : [];
}

export function removeSkill(file: string): FileEdit[] {
  if (statusOf(file) === 'missing' || !isOurSkill(file)) return [];
  // The skill's folder, `skills`, and the host's folder.
  return planEdit(file, () => undefined).map((edit) => ({ ...edit, emptyFolders: 3 }));
}
