import type { Action, Operation } from '../core/action.js';
import type { Finding } from '../core/finding.js';
import { maskSecrets } from '../secrets/mask.js';

/** An action as a person reads it, with secrets masked and without the contents of files. */
export function describeAction({ tool, operations }: Action): Promise<string> {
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

export function maskFindings(findings: readonly Finding[]): Promise<Finding[]> {
  return Promise.all(
    findings.map(async ({ rule, severity, message, remedy, file, line }) => ({
      rule,
      severity,
      message: await maskSecrets(message),
      remedy: await maskSecrets(remedy),
      file,
      line,
    })),
  );
}
