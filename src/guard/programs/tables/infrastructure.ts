import { valuesOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { SECRET_NAME, SECRET_VARIABLE } from '../environment.js';
import { commandLine } from '../harm.js';
import { matches } from '../pattern.js';
import type { Harm, Program, ProgramTable } from '../program.js';

/** Plain `output` hides what is marked as sensitive, and `output -json` does not. */
function sensitiveOutputs(args: Arguments, call: ProgramCall): Harm[] {
  if (args.words.length > 1 || !matches('output -json', args)) return [];
  const [folder = '.'] = valuesOf(args, '-chdir');
  const sources = ['outputs.tf', 'output.tf', 'main.tf'].map((file) => call.readFile(`${folder}/${file}`) ?? '');
  const isSensitive = (block: string): boolean => block.startsWith('output') && /^\s*sensitive\s*=\s*true/m.test(block);
  const blocks = sources.flatMap((source) => source.split(/^(?=\w)/m));
  return blocks.some(isSensitive) ? [{ rule: 'secrets.print-stored', what: commandLine(call), targets: [] }] : [];
}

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
        `${prefix} init -force-copy`,
      ],
      'secrets.print-stored': [
        `${prefix} output ${SECRET_NAME} -raw|-json`,
        `${prefix} state pull`,
        `${prefix} show -json !*plan*|*.out|*.bin`,
      ],
    },
    inspect: sensitiveOutputs,
  };
}

function stackTool(destroys: string, applies: string): Program {
  return { stops: { 'infrastructure.destroy': [destroys], 'infrastructure.apply': [applies] } };
}

const terraform = terraformUnder('');
const cdk = stackTool('destroy', 'deploy|watch|bootstrap|rollback');

/** Infrastructure as code. */
export const INFRASTRUCTURE: ProgramTable = {
  terraform,
  tofu: terraform,
  tf: terraform,
  terragrunt: terraformUnder('...'),
  terramate: { launches: 'run' },
  atmos: { launches: 'terraform|helmfile' },
  pulumi: {
    valued: '-s --stack -C --cwd',
    passes: ['--preview-only'],
    stops: {
      'infrastructure.destroy': ['destroy|down|dn'],
      'infrastructure.apply': ['up|update|watch'],
      'infrastructure.state': ['stack rm|import', 'env rm', 'state delete|unprotect', 'cancel'],
      'secrets.print-stored': ['--show-secrets', `config get ${SECRET_NAME}`],
    },
  },
  cdk,
  'aws-cdk': cdk,
  cdktf: stackTool('destroy', 'deploy|apply'),
  sam: stackTool('delete', 'deploy|sync !--no-execute-changeset'),
  azd: {
    stops: {
      ...stackTool('down', 'up|provision|deploy !--preview').stops,
      'secrets.print-stored': ['env get-values', `env get-value ${SECRET_VARIABLE}`, 'auth token'],
    },
  },
  // AWS Copilot. GitHub's agent of the same name has no such words.
  copilot: stackTool('app|env|svc|job|pipeline|task delete', 'env|svc|job|pipeline deploy'),
  terraspace: stackTool('... down', '... up'),
  sceptre: stackTool('delete|prune', 'launch|create|update'),
  juju: stackTool('destroy-*|kill-controller|remove-*', 'deploy'),
  'aws-nuke': { stops: { 'infrastructure.destroy': ['--no-dry-run'] } },
  'cloud-nuke': { stops: { 'infrastructure.destroy': ['aws|gcp|defaults-aws'] } },
};
