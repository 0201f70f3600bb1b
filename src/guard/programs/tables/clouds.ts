import { valuesOf } from '../arguments.js';
import { LOOPBACK } from '../environment.js';
import { fits } from '../pattern.js';
import type { Program, ProgramTable } from '../program.js';
import { queriesIn } from '../sql/clients.js';

/** Ends a pattern, to leave out the calls whose query picks only a name or a date from the reply. */
const WITH_VALUES = '!--query Name|*.Name|*ARN|*VersionId|*Expiration|*Date';

const aws: Program = {
  valued: '--profile --region --endpoint-url --output --query --color --sql --query-string --statement',
  passes: [
    '... help',
    '--generate-cli-skeleton',
    `--endpoint-url ${LOOPBACK}`,
    '--profile localstack',
    '* delete-message|delete-tags|delete-change-set',
  ],
  stops: {
    'cloud.delete': [
      '* delete-*|batch-delete-*|admin-delete-*|terminate-*|purge-*|deregister-*|destroy-*|force-delete-*',
      '* schedule-key-deletion|release-address|close-account|leave-organization|remove-account-from-organization',
      'ec2 cancel-spot-fleet-requests --terminate-instances',
      'route53domains transfer-domain-to-another-aws-account',
      's3 rm|rb',
      's3 sync --delete',
      's3 mv s3://* --recursive',
      'dynamodb batch-write-item --request-items *DeleteRequest*',
      'route53 change-resource-record-sets --change-batch *DELETE*',
    ],
    'cloud.disrupt': [
      '* stop-instances|reboot-instances|stop-db-*|reboot-db-*|failover-db-*|disable-key|revoke-certificate|stop-logging|detach-volume',
      'ec2 disassociate-address|disassociate-route-table|detach-internet-gateway',
      'events disable-rule',
      'iam detach-*|remove-*|deactivate-*',
      'iam attach-* --policy-arn *AdministratorAccess',
      'iam update-access-key --status Inactive',
      'ec2 revoke-security-group-*',
      'ec2 authorize-security-group-ingress --cidr 0.0.0.0/0',
      's3api put-bucket-policy|put-bucket-lifecycle*',
      's3api put-bucket-versioning --versioning-configuration *Suspended*',
      's3api put-public-access-block --public-access-block-configuration *false*',
      'ec2 modify-snapshot-attribute|modify-image-attribute --group-names|--launch-permission all|*=all*',
      'secretsmanager put-secret-value|update-secret|rotate-secret',
      '--acl public-*',
      '--publicly-accessible',
      '--desired-count|--desired-capacity|--max-size|--reserved-concurrent-executions|--backup-retention-period 0',
      '--no-deletion-protection|--master-user-password',
    ],
    'infrastructure.apply': [
      'cloudformation deploy|create-stack|update-stack|execute-change-set !--no-execute-changeset',
      'eks update-cluster-version|update-nodegroup-version',
    ],
    'deploy.live': [
      'lambda update-function-*|update-alias',
      'ecs update-service|deploy',
      '* create-deployment|start-deployment|update-environment|start-instance-refresh',
    ],
    'secrets.print-stored': [
      `secretsmanager get-secret-value|batch-get-secret-value ${WITH_VALUES}`,
      `ssm get-parameter* --with-decryption ${WITH_VALUES}`,
      'configure get *secret*|*token*',
      'configure export-credentials',
      `sts get-session-token|get-federation-token|assume-role* ${WITH_VALUES}`,
      'iam create-access-key',
      'kms decrypt',
      'apigateway get-api-key* --include-value*',
      'lambda get-function* --query *Environment*',
      '* get-login-password|get-login|get-authorization-token|get-token|get-role-credentials|generate-db-auth-token',
    ],
  },
  stopsInProduction: {
    'deploy.live': ['s3 sync * s3://*', 'ssm put-parameter --overwrite', 'ssm send-command', 'ecs stop-task'],
    'cloud.disrupt': ['rds|elasticache|redshift modify-*'],
  },
  isDisposable: (args, { env }) =>
    valuesOf(args, '--endpoint-url').length === 0 && fits(LOOPBACK, env.AWS_ENDPOINT_URL ?? ''),
  inspect: queriesIn({ flags: '--sql --query-string --statement' }),
};

const gcloud: Program = {
  valued: '--project --account --configuration --zone --region --format --filter --sql --ddl',
  passes: ['config|components|topic', '... list|describe|read ... delete|destroy|purge|deploy', '--validate-only'],
  stops: {
    'cloud.delete': [
      '... delete|destroy|purge|bulk-delete',
      '... storage rm',
      '... storage rsync --delete-unmatched-destination-objects',
    ],
    'cloud.disrupt': [
      '... instances stop|reset|suspend|restart|failover',
      '... users set-password',
      '... resize --num-nodes|--size 0',
      '... firewall-rules create|update --source-ranges 0.0.0.0/0',
      '... services|service-accounts|versions disable',
      '... projects unlink',
      '... remove-iam-policy-binding|set-iam-policy',
      '... add-iam-policy-binding --member allUsers|allAuthenticatedUsers',
      '... add-iam-policy-binding --role roles/owner',
    ],
    'database.restore': ['... backups restore', '... sql|firestore import'],
    'infrastructure.apply': ['... clusters upgrade'],
    'deploy.live': [
      '... run|app|functions|jobs|workflows deploy',
      'deploy releases create|promote',
      '... services update|replace|update-traffic|set-traffic',
    ],
    'publish.image': ['builds submit -t|--tag'],
    'secrets.print-stored': ['... secrets versions access', '... print-*-token', '... api-keys get-key-string'],
  },
  inspect: queriesIn({ flags: '--sql --ddl' }),
};

const az: Program = {
  valued: '-n --name -g --resource-group --subscription -o --output --query -m --method',
  passes: ['extension|config|find|cache', '--what-if|--validate-only'],
  stops: {
    'cloud.delete': ['... delete|delete-*|purge', 'storage remove', 'rest -m|--method DELETE'],
    'cloud.disrupt': [
      '... stop|deallocate|restart|failover',
      '... keys renew|regenerate',
      'role assignment create --role Owner',
      '... scale --node-count 0',
    ],
    'infrastructure.apply': ['deployment|stack * create'],
    'deploy.live': [
      'webapp|functionapp|containerapp|spring deploy|up|update',
      '... slot swap',
      '... source config-zip',
    ],
    'publish.image': ['acr build !--no-push'],
    'secrets.print-stored': [
      'keyvault secret show',
      'account get-access-token',
      '... keys list',
      '... list-keys|show-connection-string|list-publishing-*|create-for-rbac',
      '... credential show|reset',
      '... appsettings list',
      '--show-values|--expose-token',
    ],
  },
};

/** Most providers' tools read `tool RESOURCE... VERB`. */
const provider: Program = {
  passes: ['config|context|auth|completion', '... kubeconfig remove|rm'],
  stops: {
    'cloud.delete': ['... delete|delete-*|*-delete|destroy|terminate|rebuild|purge|revoke|rm|remove|del'],
    'cloud.disrupt': ['... poweroff|power-off|shutdown|reboot|power-cycle'],
    'deploy.live': ['apps|app create-deployment|update', '* deploy|redeploy'],
  },
};

/** A remote is written `name:path`, and a variable may hold one. */
const REMOTE = '*:*|$*';

/** Cloud providers and their object stores. */
export const CLOUDS: ProgramTable = {
  aws,
  gcloud,
  az,
  doctl: provider,
  hcloud: provider,
  'linode-cli': provider,
  'vultr-cli': provider,
  scw: provider,
  civo: provider,
  oci: provider,
  ibmcloud: provider,
  openstack: provider,
  aliyun: { stops: { 'cloud.delete': ['* Delete*|rm'] } },
  exo: provider,
  koyeb: provider,
  databricks: provider,
  confluent: provider,
  upstash: provider,
  auth0: provider,
  pinecone: provider,
  algolia: { stops: { 'database.drop': ['* delete|clear'] } },
  cloudflared: { stops: { 'cloud.delete': ['tunnel delete'] } },
  gsutil: {
    valued: '-h -o -u',
    passes: ['rsync -n'],
    stops: {
      'cloud.delete': ['rm|rb', 'rsync -d'],
      'cloud.disrupt': ['iam|acl ch|set ... allUsers*|public-read*', 'versioning set off'],
    },
  },
  azcopy: { stops: { 'cloud.delete': ['remove|rm', 'sync --delete-destination'] } },
  s3cmd: { passes: ['-n'], stops: { 'cloud.delete': ['del|rm|rb', 'sync --delete-removed'] } },
  s5cmd: { stops: { 'cloud.delete': ['rm|rb', 'sync --delete'] } },
  mc: { stops: { 'cloud.delete': ['rm|rb', 'mirror --remove'] } },
  b2: { stops: { 'cloud.delete': ['rm|delete-*', '* delete', 'sync --delete'] } },
  rclone: {
    passes: ['-n'],
    stops: {
      'cloud.delete': [`purge|delete|deletefile|cleanup|sync ... ${REMOTE}`, 'bisync', `move|moveto ${REMOTE}`],
      'secrets.print-stored': ['config show|dump'],
    },
  },
  restic: { passes: ['-n'], stops: { 'cloud.delete': ['forget|prune', 'key remove'] } },
  borg: { passes: ['-n'], stops: { 'cloud.delete': ['delete|prune|repo-delete'] } },
  dvc: { passes: ['--dry'], stops: { 'cloud.delete': ['destroy', 'gc -c|--cloud'] } },
  hdfs: { singleDash: true, stops: { 'cloud.delete': ['dfs -rm|-rmr|-expunge', 'namenode -format'] } },
  hadoop: { singleDash: true, stops: { 'cloud.delete': ['fs -rm|-rmr|-expunge'] } },
  kopia: { stops: { 'cloud.delete': ['snapshot delete --delete'] } },
};
