import type { ProgramCall } from './call.js';

/** A pattern's choices for an address on this machine, with or without a scheme. */
export const LOOPBACK =
  'localhost|localhost:*|localhost/*|127.0.0.1|127.0.0.1:*|127.0.0.1/*|http://localhost|http://localhost:*|http://localhost/*|http://127.0.0.1|http://127.0.0.1:*|http://127.0.0.1/*|file:*';

const PRODUCTION = /(?<![a-z]|non-|pre-)(?:prod|production|prd)(?![a-z])/i;
const THROWAWAY = /(?<![a-z])(?:tests?|testing|testdb|tmp|temp|scratch|e2e)(?![a-z])/i;

/** A pattern's choices for the name of a setting that is a secret. */
export const SECRET_NAME = '*password*|*secret|*secret_key|*secretKey|*token|*private_key*|*api_key|*apiKey|*_salt';
/** The same for an environment variable, where an address often holds a password. A shell variable may be any name. */
export const SECRET_VARIABLE = `${SECRET_NAME}|*secret*|*_KEY*|*_SK|*PASS*|*CREDENTIAL*|*_URL|*_URI|*_DSN|$*`;

export function namesProduction({ args, env }: Pick<ProgramCall, 'args' | 'env'>): boolean {
  const settings = Object.entries(env).flatMap(([name, value]) => (/PATH$|PWD$/.test(name) ? [] : [value]));
  return [...args, ...settings].some((text) => text !== undefined && PRODUCTION.test(text));
}

/** `shop_test` and `tmp_import`, but not `latest` or `prod_test`. */
export function isThrowawayName(name: string): boolean {
  return THROWAWAY.test(name) && !PRODUCTION.test(name);
}

export function isLocalHost(host: string): boolean {
  return /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|\/.*)$/i.test(host);
}
