import type { Command } from 'commander';
import { deny } from '../../approvals/answer.js';
import { fileGrantStore } from '../../approvals/file-grants.js';
import { findRequest } from '../../approvals/requests.js';
import { refuseAgents } from '../../hosts/agent-shell.js';
import { renderRequest, requestAsJson } from '../../report/requests.js';
import { examples, JSON_OPTION, print, printJson } from '../output.js';
import { whoAnswers } from '../person.js';

export function define(command: Command): void {
  command
    .description('Say no to a stopped action, and to any other route to the same result')
    .argument('<id>', "the request's id, from the refusal")
    .option(...JSON_OPTION)
    .addHelpText('after', examples('countersign deny 3f9a2c71d0'))
    .action(async (id: string, { json }: { json?: boolean }) => {
      refuseAgents('countersign deny');
      const request = findRequest(id);
      await deny(request, whoAnswers(), fileGrantStore());
      if (json) printJson({ request: requestAsJson({ ...request, status: 'denied' }) });
      else
        print(
          renderRequest(request),
          '',
          `Denied. This holds until your next prompt, or \`countersign approve ${request.id}\`.`,
        );
    });
}
