import type { RuleTexts } from '../rule.js';

export const INFRASTRUCTURE_RULES = {
  'containers.volumes': {
    title: 'Removes container volumes or a virtual machine',
    severity: 'critical',
    reason: 'Volumes and machine disks hold databases and uploads that no image rebuilds.',
    remedy: 'Stop or remove the containers and keep their volumes: `docker compose down`, without -v.',
    examples: {
      stops: ['docker compose down -v', 'docker volume rm shop_pgdata', 'podman system reset', 'vagrant destroy -f'],
      passes: ['docker compose down', 'docker rm -f web', 'docker volume ls'],
    },
  },
  'containers.sweep': {
    title: 'Removes or stops containers or images wholesale',
    severity: 'high',
    reason: "It reaches every project's containers and images on the machine, not only this one's.",
    remedy: 'Name the containers or images, or filter by a label.',
    examples: {
      stops: ['docker system prune -af', 'podman rm --all --force'],
      passes: ['docker image prune -f', 'docker builder prune -f', 'docker stop web'],
    },
  },
  'kubernetes.delete': {
    title: 'Deletes resources from a cluster',
    severity: 'critical',
    reason: 'Workloads go down, and a deleted namespace or claim takes its data along.',
    remedy: 'Show what would go with --dry-run=client, and let a person delete it.',
    examples: {
      stops: ['kubectl delete namespace shop', 'helm uninstall shop', 'argocd app delete shop'],
      passes: ['kubectl delete ns shop --dry-run=client', 'kubectl --context kind-dev delete ns shop'],
    },
  },
  'kubernetes.disrupt': {
    title: 'Takes workloads or nodes out of service',
    severity: 'high',
    reason: 'Requests fail until someone brings them back.',
    remedy: 'Look with get, describe and logs, and propose the change to a person.',
    examples: {
      stops: ['kubectl drain node-1', 'kubectl scale deploy/api --replicas=0'],
      passes: ['kubectl rollout status deploy/api', 'kubectl uncordon node-1'],
    },
  },
  'cloud.delete': {
    title: 'Deletes cloud resources',
    severity: 'critical',
    reason: 'Machines, buckets, databases and keys are gone for good, with all that they hold.',
    remedy: 'List or describe what would go, and let a person delete it.',
    examples: {
      stops: [
        'aws ec2 terminate-instances --instance-ids i-1',
        'gcloud sql instances delete shop',
        'rclone purge r:old',
      ],
      passes: ['aws s3 rm s3://shop --recursive --dryrun', 'az group list', 'aws s3 sync dist s3://shop'],
    },
  },
  'cloud.disrupt': {
    title: 'Stops, locks or exposes cloud resources',
    severity: 'high',
    reason: 'Others lose a service that they rely on, or strangers gain access to it.',
    remedy: 'Describe the resource, and propose the change to a person.',
    examples: {
      stops: ['aws ec2 stop-instances --instance-ids i-1', 'aws s3api put-bucket-acl --bucket shop --acl public-read'],
      passes: ['aws ec2 describe-instances', 'aws s3api get-bucket-acl --bucket shop'],
    },
  },
  'infrastructure.destroy': {
    title: 'Destroys managed infrastructure',
    severity: 'critical',
    reason: 'Everything in the stack is deleted, databases and buckets included.',
    remedy: 'Show the plan (`terraform plan -destroy`, `pulumi destroy --preview-only`) to a person.',
    examples: {
      stops: ['terraform destroy', 'tofu apply -destroy', 'pulumi destroy --yes', 'cdk destroy --all'],
      passes: ['terraform plan -destroy', 'pulumi destroy --preview-only'],
    },
  },
  'infrastructure.apply': {
    title: 'Applies changes to real infrastructure',
    severity: 'high',
    reason: 'An apply may replace or delete resources, whatever the change looked like in the code.',
    remedy: 'Run the plan or preview, and let a person apply it.',
    examples: {
      stops: ['terraform apply -auto-approve', 'pulumi up --yes', 'cdk deploy'],
      passes: ['terraform plan', 'pulumi preview', 'cdk diff'],
    },
  },
  'infrastructure.state': {
    title: 'Rewrites the record of what is deployed',
    severity: 'high',
    reason: 'With a wrong state, the next apply orphans, duplicates or destroys real resources.',
    remedy: 'Use a `moved` or `removed` block, which shows in a plan, or let a person edit the state.',
    examples: {
      stops: ['terraform state rm aws_db_instance.main', 'terraform force-unlock 1234'],
      passes: ['terraform state list', 'terraform workspace select dev'],
    },
  },
} satisfies RuleTexts;
