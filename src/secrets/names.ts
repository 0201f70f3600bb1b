/** Every name that `isSecretName` accepts holds one of these, so a search can start from them. */
export const SECRET_WORD: RegExp = /secret|token|pass|pw|key|credential|auth/;

const SECRET_ENDING = new RegExp(
  '(?:secrets?|token|pass(?:word|wd|phrase)s?|credentials?|(?:^|_)(?:pass|auth)|._pwd?|(?:store|key)pass|secret_key_base|' +
    '(?:api|access|account|admin|app|auth|client|deploy|encryption|license|master|private|role|secret|service|session|signing)_?key(?:_data)?)' +
    '(?:_(?:\\d+|b64|base64|value|prod|production|live|staging))?$',
);
const NOT_SECRET = /(?:^|_)(?:public|publishable|csrf|xsrf|page|next|continuation|cancellation|is|has|use|no)_/;
const LOOKUP_KEY = /(?:^|_)(?:PRIMARY|FOREIGN|SORT|PARTITION|CACHE|HASH|RANGE|STORAGE|OBJECT|SITE|GPG|PROJECT)_KEY$/;

/** Whether a variable, option or field of this name holds a secret: `DB_PASSWORD`, `--api-key`, `clientSecret`. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-.]/g, '_')
    .toLowerCase();
  if (NOT_SECRET.test(words)) return false;
  // A bare "key" means a secret only in an environment variable, as in STRIPE_KEY.
  return SECRET_ENDING.test(words) || (/^[A-Z\d_]+_KEY$/.test(name) && !LOOKUP_KEY.test(name));
}
