export { actionDigest, shellAction, type Action, type Operation } from './core/action.js';
export type { Decision } from './core/decision.js';
export { CountersignError, isCountersignError, type ErrorCode } from './core/errors.js';
export type { Finding, Rule, Severity } from './core/finding.js';
export type { Verdict } from './core/verdict.js';
export { defaultPolicy, type Policy } from './policy/schema.js';
