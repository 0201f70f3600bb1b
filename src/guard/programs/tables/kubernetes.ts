import type { Program, ProgramTable } from '../program.js';

/**
 * Only a context that the command names counts as local. The current one in the kubeconfig proves nothing,
 * because an earlier part of the same command may have changed it.
 */
const LOCAL_CLUSTER = '--context|--kube-context kind-*|k3d-*|minikube|docker-desktop|rancher-desktop|orbstack|colima';

/** A controller starts these again, or they have run to their end. */
const SHORT_LIVED = 'pod|pods|po|pod/*|pods/*|po/*|job|jobs|job/*';

const kubectl: Program = {
  valued:
    '-n --namespace --context --cluster --kubeconfig -s --server --user --as -o --output -l --selector -f --filename -k -c -p --replicas',
  passes: [LOCAL_CLUSTER, '--local', 'apply view-last-applied'],
  stops: {
    'kubernetes.delete': [
      `delete !${SHORT_LIVED}`,
      'delete --all|-A|--all-namespaces|--force !--field-selector',
      `delete ${SHORT_LIVED} ... */* !pod/*|pods/*|po/*|job/*`,
      'apply --prune',
      'replace --force',
      'adm prune --confirm',
    ],
    'kubernetes.disrupt': ['drain|cordon', 'adm drain|cordon', 'scale --replicas 0', 'taint ... *:NoExecute'],
    'cloud.disrupt': ['create clusterrolebinding --clusterrole cluster-admin'],
    'deploy.live': [
      'apply|replace|patch',
      'set image|env|resources !--list',
      'rollout undo',
      'argo rollouts promote|abort|undo|set',
    ],
    'secrets.print-stored': [
      'get secret|secrets|secret/*|secrets/* -o|--output yaml|json|*.data*',
      'get secret|secrets|secret/*|secrets/* --template *.data*',
      'config view --raw|--flatten',
      'create token',
      'view-secret|extract',
      'whoami -t|--show-token',
    ],
  },
  stopsInProduction: {
    'kubernetes.delete': ['delete'],
    'deploy.live': ['rollout restart', 'scale|edit', 'create -f|--filename|-k'],
  },
};

const deletesCluster: Program = { stops: { 'kubernetes.delete': ['delete', '* delete'] } };

/** Cluster clients, package managers and GitOps tools. */
export const KUBERNETES: ProgramTable = {
  kubectl,
  k: kubectl,
  oc: kubectl,
  helm: {
    valued: '-n --namespace --kube-context --kubeconfig -f --values --set --version',
    passes: [LOCAL_CLUSTER],
    stops: {
      'kubernetes.delete': ['uninstall|delete|del|un'],
      'deploy.live': ['install|upgrade|rollback', 'secrets install|upgrade'],
      'publish.package': ['push|cm-push'],
      'secrets.print-stored': ['secrets view|decrypt|dec !-i|--inline'],
    },
  },
  helmfile: {
    passes: [LOCAL_CLUSTER],
    stops: { 'kubernetes.delete': ['destroy|delete'], 'deploy.live': ['apply|sync'] },
  },
  argocd: {
    stops: {
      'kubernetes.delete': ['* delete|rm|delete-resource'],
      'deploy.live': ['app sync|rollback|set'],
      'secrets.print-stored': ['admin initial-password', 'account generate-token'],
    },
  },
  flux: { passes: [LOCAL_CLUSTER], stops: { 'kubernetes.delete': ['delete|uninstall'], 'deploy.live': ['bootstrap'] } },
  skaffold: {
    passes: [LOCAL_CLUSTER],
    stops: { 'kubernetes.delete': ['delete'], 'deploy.live': ['run|deploy|apply'] },
  },
  argo: { stops: { 'kubernetes.delete': ['delete --all|-A|--all-namespaces'] } },
  kapp: { passes: ['--diff-run'], stops: { 'kubernetes.delete': ['delete'], 'deploy.live': ['deploy'] } },
  istioctl: {
    passes: [LOCAL_CLUSTER],
    stops: { 'kubernetes.delete': ['uninstall'], 'deploy.live': ['install|upgrade'] },
  },
  velero: { stops: { 'cloud.delete': ['delete|uninstall', '* delete'] } },
  kubeadm: { stops: { 'kubernetes.delete': ['reset'] } },
  talosctl: { stops: { 'kubernetes.delete': ['reset', 'cluster destroy'] } },
  microk8s: { launches: 'kubectl|helm', stops: { 'kubernetes.delete': ['reset'] } },
  k3s: { launches: 'kubectl' },
  k0s: { launches: 'kubectl', stops: { 'kubernetes.delete': ['reset'] } },
  tsh: { launches: 'kubectl|aws|az|gcloud|gsutil' },
  rancher: { launches: 'kubectl' },
  'k3s-uninstall': { stops: { 'kubernetes.delete': [''] } },
  eksctl: deletesCluster,
  vcluster: deletesCluster,
  devspace: { passes: [LOCAL_CLUSTER], stops: { 'kubernetes.delete': ['purge'], 'deploy.live': ['deploy'] } },
  kops: {
    stops: { 'kubernetes.delete': ['delete -y|--yes'], 'infrastructure.apply': ['update|rolling-update -y|--yes'] },
  },

  // A local cluster is made to be thrown away, but not together with every other project's.
  kind: { stops: { 'containers.sweep': ['delete clusters -A|--all'] } },
  k3d: { stops: { 'containers.sweep': ['cluster delete|rm -a|--all'] } },
  minikube: { launches: 'kubectl', stops: { 'containers.sweep': ['delete --all|--purge'] } },
};
