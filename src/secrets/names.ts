/** What may follow the telling word: `API_KEY_2`, `tokenValue`, `client-key-data`, `secret_key_base`. */
const QUALIFIER = String.raw`v?\d+|b64|base64|base|data|value|prod|production|live|staging`;

/** In any case, every name that `isSecretName` accepts ends like this, so a search can look for it. */
export const SECRET_NAME_END: string = `(?:secret|token|pass(?:word|wd|phrase)?|pwd?|key|credential|auth|mnemonic)s?(?:[-_.]?(?:${QUALIFIER})){0,2}`;

/** "Key" alone is too common a word. */
const KIND_OF_KEY =
  'api|access|account|admin|app|auth|client|deploy|encryption|license|master|private|role|secret|service|session|signing';

/** Tried on a name in small letters, with `_` between its words. */
const SECRET_ENDINGS = [
  'secrets?|token|pass(?:word|wd|phrase)s?|credentials?|mnemonic',
  '(?:^|_)(?:pass|auth)|._pwd?|(?:store|key)pass',
  `(?:${KIND_OF_KEY})_?key(?:_data|_base)?`,
];
const SECRET_ENDING = new RegExp(`(?:${SECRET_ENDINGS.join('|')})(?:_(?!data|base$)(?:${QUALIFIER}))?$`);

/** Keys that are meant to be seen, tokens that only keep a place, and switches such as `use_token`. */
const NOT_SECRET = /(?:^|_)(?:public|publishable|anon|csrf|xsrf|page|next|continuation|cancellation|is|has|use|no)_/;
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
