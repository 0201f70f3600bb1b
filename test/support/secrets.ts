import { createHash, generateKeyPairSync } from 'node:crypto';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const HEX = `${DIGITS}abcdef`;
const CAPITALS = LETTERS.slice(0, 26) + DIGITS;

/** Random-looking, and the same on every run. No file holds a whole credential. */
export function noise(length: number, alphabet = LETTERS + DIGITS, seed = 0) {
  const bytes = createHash('shake256', { outputLength: length }).update(`${length} ${seed}`).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
}

export function githubToken(seed = 0) {
  return `ghp_${noise(36, undefined, seed)}`;
}

export function privateKey() {
  return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

export const TOKENS: Record<string, string> = {
  '1password': `ops_${btoa(JSON.stringify({ secretKey: noise(101) }))}`,
  age: `AGE-SECRET-KEY-1${noise(58, CAPITALS)}`,
  anthropic: `sk-ant-api03-${noise(93)}AA`,
  atlassian: `ATATT3${noise(180)}`,
  aws: `AKIA${noise(16, CAPITALS)}`,
  azure: `AccountKey=${noise(86)}==`,
  brevo: `xkeysib-${noise(64, HEX)}-${noise(16)}`,
  circleci: `CCIPAT_${noise(22)}_${noise(40, HEX)}`,
  databricks: `dapi${noise(32, HEX)}`,
  digitalocean: `dop_v1_${noise(64, HEX)}`,
  discord: `discord.com/api/webhooks/${noise(18, DIGITS)}/${noise(68)}`,
  docker: `dckr_pat_${noise(27)}`,
  doppler: `dp.st.dev.${noise(43)}`,
  figma: `figd_${noise(40)}`,
  github: githubToken(),
  gitlab: `glpat-${noise(20)}`,
  'gitlab-ci': `glrt-${noise(20)}`,
  google: `AIza${noise(35)}`,
  'google-oauth': `GOCSPX-${noise(28)}`,
  grafana: `glsa_${noise(32)}_${noise(8, HEX)}`,
  groq: `gsk_${noise(52)}`,
  'hashicorp-vault': `hvs.${noise(95)}`,
  heroku: `HRKU-${noise(60)}`,
  huggingface: `hf_${noise(34, LETTERS)}`,
  langsmith: `lsv2_pt_${noise(32, HEX)}_${noise(10, HEX)}`,
  linear: `lin_api_${noise(40)}`,
  mailgun: `key-${noise(32, HEX)}`,
  netlify: `nfp_${noise(36)}`,
  newrelic: `NRAK-${noise(27, CAPITALS)}`,
  notion: `ntn_${noise(11, DIGITS)}${noise(35)}`,
  npm: `npm_${noise(36)}`,
  openai: `sk-proj-${noise(74)}T3BlbkFJ${noise(74)}`,
  openrouter: `sk-or-v1-${noise(64, HEX)}`,
  perplexity: `pplx-${noise(48)}`,
  planetscale: `pscale_pw_${noise(43)}`,
  postman: `PMAK-${noise(24, HEX)}-${noise(34, HEX)}`,
  pulumi: `pul-${noise(40, HEX)}`,
  pypi: `pypi-AgE${noise(120)}`,
  replicate: `r8_${noise(37)}`,
  rubygems: `rubygems_${noise(48, HEX)}`,
  sendgrid: `SG.${noise(22)}.${noise(43)}`,
  sentry: `sntryu_${noise(64, HEX)}`,
  shopify: `shpat_${noise(32, HEX)}`,
  slack: `xoxb-${noise(12, DIGITS)}-${noise(13, DIGITS)}-${noise(24)}`,
  'slack-webhook': `hooks.slack.com/services/T${noise(8, CAPITALS)}/B${noise(10, CAPITALS)}/${noise(24)}`,
  square: `sq0atp-${noise(22)}`,
  stripe: `sk_live_${noise(24)}`,
  supabase: `sbp_${noise(40, HEX)}`,
  tailscale: `tskey-auth-${noise(12)}-${noise(32)}`,
  telegram: `${noise(10, DIGITS)}:AA${noise(33)}`,
  terraform: `${noise(14)}.atlasv1.${noise(67)}`,
  twilio: `SK${noise(32, HEX)}`,
  vercel: `vcp_${noise(24)}`,
  xai: `xai-${noise(80)}`,
};
