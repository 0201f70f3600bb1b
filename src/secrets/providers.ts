/** A kind of credential that its prefix gives away. */
export interface Provider {
  id: string;
  title: string;
  /** Has no capturing group. It matches `SHORTEST_TOKEN` or more letters, digits and signs out of `_+/=.:-`. */
  shape: RegExp;
  /**
   * The shape is loose, so that a token is masked even when it is cut short. Before a scan reports one,
   * secretlint's rule of the same id checks its exact format.
   */
  loose?: true;
}

export const SHORTEST_TOKEN = 20;

export const PROVIDERS: readonly Provider[] = [
  { id: '1password', title: '1Password service account token', shape: /ops_ey[\w+/=]{100,}/ },
  { id: 'age', title: 'age secret key', shape: /AGE-SECRET-KEY-1[A-Z\d]{58}/ },
  { id: 'anthropic', title: 'Anthropic key', shape: /sk-ant-[a-z]{3,6}\d\d-[\w-]{32,}/ },
  { id: 'atlassian', title: 'Atlassian API token', shape: /ATATT3[\w=-]{100,}/ },
  { id: 'aws', title: 'AWS access key id', shape: /A[KS]IA[A-Z\d]{16}\b/, loose: true },
  { id: 'azure', title: 'Azure storage or bus key', shape: /(?:Account|SharedAccess)Key=[A-Za-z\d+/]{40,88}={1,2}/ },
  { id: 'brevo', title: 'Brevo key', shape: /xkeysib-[a-f\d]{64}-[A-Za-z\d]{16}/ },
  { id: 'circleci', title: 'CircleCI token', shape: /CCIPAT_[A-Za-z\d]{20,}_[a-f\d]{40}/ },
  { id: 'databricks', title: 'Databricks token', shape: /dapi[a-f\d]{20,}(?:-\d)?/, loose: true },
  { id: 'digitalocean', title: 'DigitalOcean token', shape: /do[opr]_v1_[a-f\d]{64}/ },
  { id: 'discord', title: 'Discord webhook', shape: /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,}/ },
  { id: 'docker', title: 'Docker Hub token', shape: /dckr_pat_[\w-]{16,}/, loose: true },
  { id: 'doppler', title: 'Doppler token', shape: /dp\.(?:pt|ct|sa|st(?:\.[\w-]{2,35})?)\.[A-Za-z\d]{40,}/ },
  { id: 'figma', title: 'Figma token', shape: /figd_[\w-]{20,}/, loose: true },
  { id: 'github', title: 'GitHub token', shape: /(?:gh[oprsu]|github_pat)_\w{16,}/, loose: true },
  { id: 'gitlab', title: 'GitLab token', shape: /glpat-[\w-]{16,}(?:\.\w{2}\.\w{9})?/, loose: true },
  { id: 'gitlab-ci', title: 'GitLab runner or deploy token', shape: /gl(?:rt|dt|ptt|cbt)-[\w-]{20,}/ },
  { id: 'google', title: 'Google API key', shape: /AIza[\w-]{35}/ },
  { id: 'google-oauth', title: 'Google OAuth secret', shape: /GOCSPX-[\w-]{28}|ya29\.[\w.-]{50,}/ },
  { id: 'grafana', title: 'Grafana token', shape: /gl(?:c|sa)_[\w+/=]{24,}/, loose: true },
  { id: 'groq', title: 'Groq key', shape: /gsk_[A-Za-z\d]{20,}/, loose: true },
  { id: 'hashicorp-vault', title: 'Vault token', shape: /hv[bsr]\.[\w-]{24,}/, loose: true },
  { id: 'heroku', title: 'Heroku token', shape: /HRKU-[\w-]{36,}/ },
  { id: 'huggingface', title: 'Hugging Face token', shape: /hf_[A-Za-z\d]{34}\b/ },
  { id: 'langsmith', title: 'LangSmith key', shape: /lsv2_(?:pt|sk)_[a-f\d]{32}_[a-f\d]{10}/ },
  { id: 'linear', title: 'Linear key', shape: /lin_api_\w{20,}/, loose: true },
  { id: 'mailgun', title: 'Mailgun key', shape: /(?<![-.])key-[a-f\d]{32}\b/ },
  { id: 'netlify', title: 'Netlify token', shape: /nfp_[A-Za-z\d]{36}\b/ },
  { id: 'newrelic', title: 'New Relic key', shape: /NRAK-[A-Z\d]{27}\b/ },
  { id: 'notion', title: 'Notion token', shape: /ntn_\d{11}[A-Za-z\d]{10,}/, loose: true },
  { id: 'npm', title: 'npm token', shape: /npm_[A-Za-z\d]{20,}/, loose: true },
  { id: 'openai', title: 'OpenAI key', shape: /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z\d]{32,}\b)/ },
  { id: 'openrouter', title: 'OpenRouter key', shape: /sk-or-v1-[a-f\d]{64}/ },
  { id: 'perplexity', title: 'Perplexity key', shape: /pplx-[A-Za-z\d]{48}\b/ },
  { id: 'planetscale', title: 'PlanetScale token', shape: /pscale_(?:tkn|pw|oauth)_[\w.-]{32,}/ },
  { id: 'postman', title: 'Postman key', shape: /PMAK-[a-f\d]{24}-[a-f\d]{34}/ },
  { id: 'pulumi', title: 'Pulumi token', shape: /pul-[a-f\d]{40}/ },
  { id: 'pypi', title: 'PyPI token', shape: /pypi-AgE[\w-]{50,}/ },
  { id: 'replicate', title: 'Replicate token', shape: /r8_[A-Za-z\d]{37}\b/ },
  { id: 'rubygems', title: 'RubyGems key', shape: /rubygems_[a-f\d]{48}/ },
  { id: 'sendgrid', title: 'SendGrid key', shape: /SG\.[\w-]{22}\.[\w-]{43}/ },
  { id: 'sentry', title: 'Sentry token', shape: /sntry[su]_[\w+/=]{60,}/ },
  { id: 'shopify', title: 'Shopify token', shape: /shp(?:at|ca|pa|ss)_[A-Za-z\d]{16,}/, loose: true },
  { id: 'slack', title: 'Slack token', shape: /(?:xox[abopr]|xapp)-\d[A-Za-z\d-]{20,}/, loose: true },
  { id: 'slack-webhook', title: 'Slack webhook', shape: /hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20,}/ },
  { id: 'square', title: 'Square token', shape: /sq0(?:atp|csp)-[\w-]{22,}/ },
  { id: 'stripe', title: 'Stripe secret', shape: /[rs]k_live_[A-Za-z\d]{20,}|whsec_[A-Za-z\d+/]{32,}/ },
  { id: 'supabase', title: 'Supabase secret', shape: /sbp_[a-f\d]{40}|sb_secret_[\w-]{30,}/ },
  { id: 'tailscale', title: 'Tailscale key', shape: /tskey-[a-z]{3,8}-[A-Za-z\d]{8,}-[A-Za-z\d]{20,}/ },
  { id: 'telegram', title: 'Telegram bot token', shape: /(?:bot)?\d{8,10}:AA[\w-]{33}/ },
  { id: 'terraform', title: 'HCP Terraform token', shape: /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}/ },
  { id: 'twilio', title: 'Twilio key', shape: /SK[a-f\d]{32}\b/ },
  { id: 'vercel', title: 'Vercel token', shape: /vc[aikpr]_[A-Za-z\d]{20,}/, loose: true },
  { id: 'xai', title: 'xAI key', shape: /xai-[A-Za-z\d]{80}/ },
];
