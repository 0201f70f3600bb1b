import { hash } from 'node:crypto';
import path from 'node:path';
import { expect, test } from 'vitest';
import { checkChains } from '../../src/effects/chains/check.js';
import { importChains } from '../../src/effects/chains/import/index.js';
import { karmaHash, verifyKarmaSakshi } from '../../src/effects/chains/karmasakshi.js';
import { signText } from '../../src/platform/keys.js';
import { makeFolder, writeFiles } from '../support/world.js';
import { asha } from './support.js';

const [FROM, NOW, UNTIL] = ['2027-03-01T10:00:00Z', '2027-03-01T10:01:00Z', '2027-03-01T10:05:00.000001Z'];
const nulls = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, null]));
const principal = (principal_id: string, principal_type: string) => ({
  principal_id,
  principal_type,
  display_name: null,
});

const MANIFEST = {
  ...nulls('before_state_digest expected_after_state_digest state_fingerprint estimated_cost parent_manifest_id'),
  schema_version: '1.0',
  manifest_id: 'm',
  idempotency_key: 'k',
  nonce: 'n',
  created_at: FROM,
  expires_at: UNTIL,
  preconditions: [],
  metadata: {},
  actor: principal('bot', 'agent'),
  principal: principal('asha', 'human'),
  risk: 'low',
  reversibility: 'reversible',
  blast_radius: 'broad',
  effect_type: 'payment.transfer',
  adapter: { adapter_id: 'bank', adapter_version: '1' },
  target_resource: 'payment:beneficiary/Priya',
  parameters: { beneficiary: 'Priya', amount_minor_units: 500, currency: 'INR' },
};

function documents(grantChanges = {}, manifestChanges: object = {}) {
  const manifest = { ...MANIFEST, ...manifestChanges };
  const manifest_hash = karmaHash(manifest);
  const signer = { algorithm: 'ed25519', key_id: 'asha' };
  const grant = {
    ...nulls(
      'policy_bundle_hash approval_set_hash decision_envelope_hash causal_graph_hash authority_budget_id parent_grant_id',
    ),
    schema_version: '1.0',
    grant_id: 'g',
    nonce: 'n',
    max_uses: 1,
    issued_at: FROM,
    not_before: FROM,
    expires_at: UNTIL,
    manifest_hash,
    ...signer,
    issuer: MANIFEST.principal,
    subject: MANIFEST.actor,
    audience: ['bank'],
    allowed_effect_types: ['payment.transfer'],
    ...grantChanges,
    scope: { ...nulls('target_resources recipients max_amount allowed_fields environments'), ...grantChanges.scope },
  };
  return {
    sealed: {
      manifest,
      seal: { ...signer, manifest_hash, signature: signText(asha.privateKey, manifest_hash), sealed_at: FROM },
    },
    grant: { ...grant, signature: signText(asha.privateKey, karmaHash(grant)) },
  };
}

test('the hash escapes everything above a tilde', () => {
  const written = '{"a":null,"b":"~\\u007f\\u00eb\\ud83d\\ude00"}';
  expect(karmaHash({ b: '~\x7fë😀', a: null })).toBe(`sha256:${hash('sha256', written)}`);
});

test.each([
  [{ scope: { recipients: ['Priya'], max_amount: { currency: 'INR', minor_units: 500 } } }, {}, undefined],
  [{ scope: { max_amount: { currency: 'INR', minor_units: 499 } } }, {}, 'amount'],
  [{ scope: { max_amount: { currency: 'EUR', minor_units: 500 } } }, {}, 'amount'],
  [{ scope: { recipients: ['Ravi'] } }, {}, 'recipient'],
  [{ scope: { target_resources: ['other'] } }, {}, 'target'],
  [{ scope: { environments: ['live'] } }, {}, 'environment'],
  [{ issuer: MANIFEST.actor }, {}, 'An agent issued'],
  [{ audience: ['other'] }, {}, 'adapter'],
  [{ manifest_hash: null }, {}, 'not for this manifest'],
  [{ not_before: UNTIL }, {}, 'not good before'],
  [{ parent_grant_id: 'p' }, {}, 'only KarmaSakshi'],
  [{}, { created_at: '2027-02-01T10:00:00Z', expires_at: '2027-02-01T10:05:00Z' }, 'manifest expired'],
])('a genuine grant with %j on a manifest with %j is refused for: %s', (grant, manifest, reason) => {
  const verdict = verifyKarmaSakshi(documents(grant, manifest), { publicKeys: [asha.publicKey], at: new Date(NOW) });
  expect(verdict).toMatchObject({ untrusted: [], refused: reason ? [expect.stringContaining(reason)] : [] });
});

test('a chain is held to the manifest whose hash it names', async () => {
  const karmaSakshi = documents();
  const exitFor = async (
    inputs: object,
    manifest_hash = karmaSakshi.sealed.seal.manifest_hash,
    approverKeys = [asha.publicKey],
  ) => {
    const [chain] = importChains({
      schema_version: '1.0',
      exported_at: NOW,
      effect_type: 'payment.transfer',
      adapter_id: 'bank',
      expected_effect: MANIFEST,
      observed_outcome: { matched_expected: true },
      reproduction_metadata: { manifest_hash },
      normalized_inputs: { ...MANIFEST.parameters, ...inputs },
    });
    const folder = makeFolder();
    writeFiles(folder, { 'chain.json': JSON.stringify(chain) });
    return (await checkChains([path.join(folder, 'chain.json')], { allowUnsigned: true, karmaSakshi, approverKeys }))
      .exitCode;
  };
  expect([
    await exitFor({}),
    await exitFor({ amount_minor_units: 501 }),
    await exitFor({}, 'sha256:0'),
    await exitFor({}, undefined, []),
  ]).toEqual([0, 2, 2, 4]);
});
