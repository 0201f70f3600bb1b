import type { Program, ProgramTable } from '../program.js';

const SECRET_NAME = '*password*|*secret|*secret_key|*secretKey|*token|*private_key*|*api_key|*apiKey';

/** Terragrunt puts `run-all`, `run` or `stack run` before Terraform's own verbs. */
function terraformUnder(prefix: string): Program {
  return {
    singleDash: true,
    valued: '-var -var-file -target -out -state',
    stops: {
      'infrastructure.destroy': [`${prefix} destroy|destroy-all`, `${prefix} apply -destroy|--destroy`],
      'infrastructure.apply': [`${prefix} apply|apply-all !-destroy|--destroy !-refresh-only`],
      'infrastructure.state': [
        `${prefix} state rm|mv|push|replace-provider`,
        `${prefix} force-unlock|taint`,
        `${prefix} workspace delete`,
      ],
      'secrets.print-stored': [`${prefix} output ${SECRET_NAME} -raw|-json`, `${prefix} state pull`],
    },
  };
}

function stackTool(destroys: string, applies: string): Program {
  return { stops: { 'infrastructure.destroy': [destroys], 'infrastructure.apply': [applies] } };
}

const terraform = terraformUnder('');
const cdk = stackTool('destroy', 'deploy|watch');

/** Infrastructure as code. */
export const INFRASTRUCTURE: ProgramTable = {
  terraform,
  tofu: terraform,
  tf: terraform,
  terragrunt: terraformUnder('...'),
  pulumi: {
    valued: '-s --stack -C --cwd',
    passes: ['--preview-only'],
    stops: {
      'infrastructure.destroy': ['destroy|down|dn'],
      'infrastructure.apply': ['up|update|watch'],
      'infrastructure.state': ['stack rm|import', 'state delete|unprotect', 'cancel'],
      'secrets.print-stored': ['--show-secrets', `config get ${SECRET_NAME}`],
    },
  },
  cdk,
  'aws-cdk': cdk,
  cdktf: stackTool('destroy', 'deploy|apply'),
  sam: stackTool('delete', 'deploy|sync !--no-execute-changeset'),
  azd: stackTool('down', 'up|provision|deploy !--preview'),
  terraspace: stackTool('... down', '... up'),
  sceptre: stackTool('delete|prune', 'launch|create|update'),
  juju: stackTool('destroy-*|kill-controller|remove-*', 'deploy'),
  'aws-nuke': { stops: { 'infrastructure.destroy': ['--no-dry-run'] } },
  'cloud-nuke': { stops: { 'infrastructure.destroy': ['aws|gcp|defaults-aws'] } },
};
