import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Log, Result, Run } from 'sarif';
import type { Finding, Rule, Severity } from '../core/finding.js';
import { packageVersion } from '../platform/package.js';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const LEVELS: Record<Severity, Result.level> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };

type Reported = Finding & Pick<Result, 'properties'>;

export function toSarif(rules: readonly Rule[], findings: readonly Reported[], run: Partial<Run> = {}): Log {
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
  return { $schema: SCHEMA, version: '2.1.0', runs: [{ tool: { driver }, results: findings.map(toResult), ...run }] };
}

function toResult({ rule, severity, message, remedy, file, line, properties }: Reported): Result {
  const uri = file === undefined ? undefined : uriOf(file);
  const region = line === undefined ? undefined : { startLine: line };
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: { text: message },
    locations: uri === undefined ? [] : [{ physicalLocation: { artifactLocation: { uri }, region } }],
    properties: { ...properties, remediation: remedy },
  };
}

function uriOf(file: string): string {
  return path.isAbsolute(file) ? pathToFileURL(file).href : file.split('/').map(encodeURIComponent).join('/');
}
