import type { Command } from 'commander';
import { approve } from '../../approvals/answer.js';
import { fileGrantStore } from '../../approvals/file-grants.js';
import { findRequest } from '../../approvals/requests.js';
import { CountersignError } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/verdict.js';
import { refuseAgents } from '../../hosts/agent-shell.js';
import { waitingRequests } from '../../library/approvals.js';
import { renderRequest, renderRequests, requestAsJson } from '../../report/requests.js';
import { paint } from '../../report/style.js';
import { localTime } from '../../report/time.js';
import { examples, JSON_OPTION, print, printJson, tell } from '../output.js';
import { atTerminal, confirm, whoAnswers } from '../person.js';

export function define(command: Command): void {
  command
    .description('Say yes to one stopped action, or list those that are waiting')
    .argument('[id]', "the request's id, from the refusal")
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign approve', 'countersign approve 3f9a2c71d0'))
    .action(async (id: string | undefined, { json }: { json?: boolean }) => {
      refuseAgents('countersign approve');
      if (id === undefined) listWaiting(json);
      else await approveOne(id, json);
    });
}

function listWaiting(json: boolean | undefined): void {
  const waiting = waitingRequests();
  if (json) printJson({ requests: waiting.map(requestAsJson) });
  else print(renderRequests(waiting));
}

async function approveOne(id: string, json: boolean | undefined): Promise<void> {
  const request = findRequest(id);
  (json ? process.stderr : process.stdout).write(`${renderRequest(request)}\n\n`);
  if (!atTerminal())
    throw new CountersignError(
      'refused',
      'Approving needs a terminal, to show that a person answered. Run this in your own.',
    );
  if (!(await confirm('Let exactly this run, once?', false))) {
    tell(`Not approved. To refuse it and any other route to the same result, run: countersign deny ${request.id}`);
    process.exitCode = EXIT_CODES.fail;
    return;
  }
  const grant = await approve(request, whoAnswers(), fileGrantStore());
  if (json) printJson({ grant });
  else print(paint('green', `Approved until ${localTime(grant.expiresAt)}. Tell the agent to try again.`));
}
