import type { Log, Result } from 'sarif';
import type { Finding, Rule, Severity } from '../core/finding.js';
import { packageVersion } from '../platform/package.js';

const LEVELS: Record<Severity, Result.level> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

export function toSarif(rules: readonly Rule[], findings: readonly Finding[]): Log {
  const descriptors = rules.map(({ id, title, reason, remedy, severity, standards }) => ({
    id,
    name: title,
    shortDescription: { text: title },
    fullDescription: { text: reason },
    help: { text: remedy },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: { standards },
  }));
  const driver = { name: 'countersign', version: packageVersion(), rules: descriptors };
  return { version: '2.1.0', runs: [{ tool: { driver }, results: findings.map(toResult) }] };
}

function toResult({ rule, severity, message, remedy, file, line }: Finding): Result {
  const uri = file?.split('/').map(encodeURIComponent).join('/');
  const region = line === undefined ? undefined : { startLine: line };
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: { text: message },
    locations: uri === undefined ? [] : [{ physicalLocation: { artifactLocation: { uri }, region } }],
    properties: { remediation: remedy },
  };
}
