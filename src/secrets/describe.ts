import type { Action, Operation } from '../core/action.js';
import type { Finding } from '../core/finding.js';
import { maskSecrets } from './mask.js';

/** An action as a person reads it, with secrets masked and without the contents of files. */
export function describeAction({ tool, operations }: Action): string {
  return maskSecrets(operations.map((operation) => describeOperation(tool, operation)).join('\n') || tool);
}

function describeOperation(tool: string, operation: Operation): string {
  switch (operation.kind) {
    case 'shell':
      return operation.command;
    case 'fetch':
      return `${tool} ${operation.url}`;
    case 'mcp':
      return `${tool} ${JSON.stringify(operation.input)}`;
    case 'search':
      return `${tool} ${JSON.stringify(operation.pattern)} ${operation.path}`;
    default:
      return `${tool} ${operation.path}`;
  }
}

/** Without its evidence, which may quote a file. */
export function maskFinding({ rule, severity, message, remedy, file, line }: Finding): Finding {
  return { rule, severity, message: maskSecrets(message), remedy: maskSecrets(remedy), file, line };
}
