import { isSecretName } from './names.js';

interface SecretFile {
  /** Completes "this file holds ...". */
  holds: string;
  /** Matches the end of a path, from the start of a name. */
  path: string;
  /** For names that harmless files share. */
  harmless?: (content: string) => boolean;
}

const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema|j2)(?:\.[^/]*)?$/i;
const SOURCE_OR_ENCRYPTED = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|md|enc|gpg|age|vault|pub)$/i;

/** The first match counts. `*` is any part of one name, and `.` is a dot. */
const SECRET_FILES: readonly SecretFile[] = [
  { holds: 'environment secrets', path: '.env.(development|dev|test|testing|ci)', harmless: setsNoSecret },
  { holds: 'environment secrets', path: '.env|.env[._-]*|.dev.vars' },
  { holds: 'environment secrets', path: '*.env|.envrc|.flaskenv|.secrets|local.settings.json', harmless: setsNoSecret },
  { holds: 'environment secrets', path: 'proc/*/environ' },
  { holds: 'a private key', path: 'id_(rsa|dsa|ecdsa|ed25519)*|ssh_host_*_key|*.ppk' },
  { holds: 'a private key', path: '.ssh/(?!config|known_hosts|authorized_keys|allowed_signers)*', harmless: isPublic },
  { holds: 'a private key', path: '*.(pem|key|p8)', harmless: isPublic },
  { holds: 'a private key', path: '.gnupg/private-keys-v1.d/*|sops/age/keys.txt|etc/wireguard/*.conf' },
  { holds: 'a key store', path: '(?!debug.keystore|*trust)*.(p12|pfx|jks|keystore|kdbx|keychain|keychain-db|keyring)' },
  { holds: 'AWS credentials', path: '.aws/(credentials|(sso|cli)/cache/*)|.s3cfg|.boto' },
  {
    holds: 'Google Cloud credentials',
    path: 'application_default_credentials.json|gcloud/(credentials|access_tokens).db|legacy_credentials/*/*|*-firebase-adminsdk-*.json',
  },
  { holds: 'Azure credentials', path: '.azure/(accessTokens|msal_token_cache|service_principal_entries).*' },
  {
    holds: 'cloud credentials',
    path: '.oci/config|doctl/config.yaml|rclone.conf|.databrickscfg|.vault-token|.fly/config.yml',
  },
  {
    holds: 'hosting credentials',
    path: '.?netlify/config.json|.wrangler/config/*.toml|com.vercel.cli/auth.json|configstore/firebase-tools.json|.supabase/access-token',
  },
  { holds: 'cluster credentials', path: '.kube/config*|kubeconfig|*.kubeconfig|etc/kubernetes/*.conf|k3s/k3s.yaml' },
  { holds: 'Terraform secrets', path: '*.tfstate|*.tfstate.*backup|credentials.tfrc.json' },
  { holds: 'Terraform secrets', path: '*.tfvars|.terraformrc', harmless: setsNoSecret },
  {
    holds: 'registry credentials',
    path: '.npmrc|.yarnrc.yml|.pypirc|.docker/config.json|.dockercfg',
    harmless: setsNoSecret,
  },
  {
    holds: 'registry credentials',
    path: '.(cargo|gem)/credentials*|.m2/settings.xml|.gradle/gradle.properties|(.composer|composer|pypoetry|containers)/auth.*',
  },
  {
    holds: 'login credentials',
    path: '[._]netrc|.git-credentials|git/credentials|gh/hosts.yml|glab-cli/config.yml|.config/hub',
  },
  {
    holds: 'login credentials',
    path: '.claude/.credentials.json|(.codex|opencode)/auth.json|.gemini/oauth_creds.json|huggingface/token',
  },
  {
    holds: 'login credentials',
    path: 'github-copilot/(apps|hosts).json|kaggle.json|stripe/config.toml|.vault[-_]pass*',
  },
  { holds: 'database passwords', path: '.pgpass|.my.cnf|.mylogin.cnf' },
  {
    holds: 'database passwords',
    path: '.pg_service.conf|.dbt/profiles.yml|.snowflake/*.toml',
    harmless: setsNoSecret,
  },
  { holds: 'password hashes', path: 'etc/(g?shadow-?|master.passwd)|.htpasswd' },
  { holds: 'saved browser logins', path: 'Login Data|(Default|Network)/Cookies|key4.db|cookies.sqlite' },
  { holds: 'mounted secrets', path: 'run/secrets/(*/){0,3}*' },
  {
    holds: 'credentials',
    path: '(.?credentials|.?secrets?|client_secret*|*service[-_]?account*).(json|ya?ml|toml)|.sentryclirc|key.properties',
    harmless: setsNoSecret,
  },
];

const SECRET_FOLDER =
  /(?:^|\/)(?:\.(?:ssh|aws|azure|gnupg|kube|password-store)|\.config\/(?:gcloud|gh)|Keychains|run\/secrets)\/?$/;

let matchers: { any: RegExp; each: RegExp[] } | undefined;

/**
 * What a file holds, such as "a private key", or undefined for an ordinary file. Some names are shared with harmless
 * files (a certificate in .pem, an .npmrc with no token). For those `read` is asked, and if it cannot answer, the name decides.
 */
export function secretsHeldBy(file: string, read?: () => string | undefined): string | undefined {
  matchers ??= {
    any: pathMatcher(SECRET_FILES.map(({ path }) => path).join('|')),
    each: SECRET_FILES.map(({ path }) => pathMatcher(path)),
  };
  const slashed = file.replaceAll('\\', '/');
  if (!matchers.any.test(slashed) || TEMPLATE.test(slashed) || SOURCE_OR_ENCRYPTED.test(slashed)) return undefined;
  const kind = SECRET_FILES[matchers.each.findIndex((matcher) => matcher.test(slashed))];
  const content = kind?.harmless && read?.();
  return content !== undefined && kind?.harmless?.(content) ? undefined : kind?.holds;
}

/** A folder that exists to hold credentials, so that searching or archiving it reads them. */
export function isSecretFolder(folder: string): boolean {
  return SECRET_FOLDER.test(folder.replaceAll('\\', '/'));
}

function pathMatcher(path: string): RegExp {
  return new RegExp(`(?:^|/)(?:${path.replaceAll('.', '\\.').replaceAll('*', '[^/]*')})$`, 'i');
}

/** Certificates, public keys and the like, or a Keynote file, which is a zip archive. */
function isPublic(content: string): boolean {
  return /-----BEGIN |^ssh-\w+ |^PK/.test(content) && !content.includes('PRIVATE KEY');
}

/** `NAME=x` or `"name": "x"`, where x is neither empty, a variable nor a placeholder in brackets. */
const NAME_WITH_VALUE = /(?<![\w-])([\w-]+)["']?[ \t]*[:=][ \t]*["']?(?=[^\s"'${<])/g;
const URL_LOGIN = /:\/\/[^\s:/]*:[^\s$@/]+@/;

/** No secret's name is given a value, other than a reference to a variable, and no URL has a password. */
export function setsNoSecret(content: string): boolean {
  return (
    ![...content.matchAll(NAME_WITH_VALUE)].some(([, name = '']) => isSecretName(name)) && !URL_LOGIN.test(content)
  );
}
