import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

// The profiler keeps every mark and searches them all at each new one, which makes a large scan quadratic.
secretLintProfiler.mark = (): void => {};

/** Only the token and one rule reach secretlint, so no `secretlint-disable` comment can hide a finding. */
export async function hasExactFormat(provider: string, token: string): Promise<boolean> {
  const id = `@secretlint/secretlint-rule-${provider}`;
  const rule = rules.find(({ meta }) => meta.id === id);
  if (!rule) throw new Error(`secretlint has no rule ${id}.`);
  const { messages } = await lintSource({
    source: { content: token, filePath: 'token', contentType: 'text' },
    options: { config: { rules: [{ id, rule, options: { enableIDScanRule: true } }] }, noPhysicFilePath: true },
  });
  return messages.length > 0;
}
