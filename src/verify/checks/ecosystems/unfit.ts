import type { CheckKind } from '../check.js';

const NEVER_ENDS = [
  /--watch(All)?(=true)?(\s|$)|--ui\b/,
  /\b(nodemon|vitest (watch|dev)|cypress open)\b/,
  /\b(tsc|mocha|ava|vitest)\b[^&|;]* -w\b/,
  // These watch unless they are told not to.
  /\b(ng test|karma start)\b(?!.*--(watch[= ]false|no-watch|single-run))/,
];
const DOWNLOADS_A_TOOL = [/\b(dlx|uvx|pipx run|npx (-y|--yes))\b/, /\b(go (run|install)|bunx) \S+@/];
const REWRITES_FILES = [
  /--(fix|write|apply|auto-?correct)(?!-dry-run|-type|=false)\b/,
  /\brubocop\b.* -[aA]\b/,
  /\b(gofmt|goimports|prettier)\b[^&|;]* -w\b/,
  // These rewrite unless they are told not to.
  /\b(black|isort|ruff format|cargo fmt|go fmt|oxfmt|dprint fmt)\b(?![^&|;\n]*--(check|diff))/,
];
const UPDATES_SNAPSHOTS = [/--(update-?snapshots?|snapshot-update)\b/i, /\b(jest|vitest|ava)\b[^&|;]* (-u|--update)\b/];

/** Whether a script or recipe must not run as a check: it waits for ever, downloads a tool or changes the sources. */
export function isUnfit(script: string, kind: CheckKind): boolean {
  const rewrites = kind === 'lint' ? REWRITES_FILES : UPDATES_SNAPSHOTS;
  return [...NEVER_ENDS, ...DOWNLOADS_A_TOOL, ...rewrites].some((pattern) => pattern.test(script));
}

/** Whether it only prints, like the script that `npm init` writes. */
export function isStub(script: string): boolean {
  const commands = script.replace(/"[^"]*"|'[^']*'/g, '').split(/&&|\|\||[;\n]/);
  return commands.every((command) => /^\s*@?((echo|exit|true|:)(\s|$)|$)/.test(command));
}
