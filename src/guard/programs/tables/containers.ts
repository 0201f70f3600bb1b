import { parseArguments, valuesOf, wordsOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { resolvedSettings } from '../compose.js';
import { isThrowawayName, LOOPBACK, namesProduction } from '../environment.js';
import { commandLine } from '../harm.js';
import { matches } from '../pattern.js';
import type { Harm, Program, ProgramTable } from '../program.js';

const COMPOSE_FLAGS = '--file -p --project-name --env-file --profile --project-directory';
const REMOVES = 'rm|rmi|kill|stop|remove';

/** `docker rm -f $(docker ps -aq)`: the names come from a listing with no filter. */
function sweepOfListing(args: Arguments, call: ProgramCall): Harm[] {
  const sources = call.argumentsFrom ?? [];
  const listsAll = sources.some(({ program, args: given }) => {
    const listing = parseArguments(given);
    const isListing = ['ps|images !-f|--filter', 'container|image ls|list|ps !-f|--filter'].some((pattern) =>
      matches(pattern, listing),
    );
    return program === call.program && isListing && !matches('images *', listing);
  });
  const isNarrowed = sources.some(({ program }) => ['grep', 'rg', 'head'].includes(program));
  const removes = matches(REMOVES, args) || matches(`container|image ${REMOVES}`, args);
  return removes && listsAll && !isNarrowed ? [{ rule: 'containers.sweep', what: commandLine(call), targets: [] }] : [];
}

/** The containers, volumes or Compose project that are removed are a test run's, on this machine. */
function removesTestFixtures(args: Arguments, call: ProgramCall): boolean {
  if (call.remote || namesProduction(call) || call.env.DOCKER_HOST || matches('-H|--host|--context', args))
    return false;
  const words = wordsOf(args);
  const projects = valuesOf(args, '-p --project-name');
  const stacks = projects.length > 0 ? projects : valuesOf(args, '-f --file');
  const removed = words.includes('rm') ? words.slice(words.indexOf('rm') + 1) : [];
  const names = words.includes('down') ? stacks : removed;
  return (
    names.length > 0 &&
    names.every((name) => !name.includes('$') && isThrowawayName(name.slice(name.lastIndexOf('/') + 1)))
  );
}

const docker: Program = {
  valued: `${COMPOSE_FLAGS} -H --host -c --context --config --log-level --filter -o --output`,
  passes: [`push ${LOOPBACK}`, `image push ${LOOPBACK}`, 'run|exec', 'compose run|exec'],
  stops: {
    'containers.volumes': [
      'volume rm|remove|prune',
      'compose down|rm -v|--volumes|--volume',
      'compose up -V|--renew-anon-volumes',
      'rm -v|--volumes',
      'container rm -v|--volumes',
      'system prune --volumes',
      'system reset',
      'machine rm|reset',
    ],
    'containers.sweep': [
      'system|container prune !--volumes !--filter',
      'image prune -a|--all !--filter',
      `${REMOVES} -a|--all`,
      `container|image|pod ${REMOVES} -a|--all`,
    ],
    'publish.image': [
      'push',
      'image|manifest|compose|plugin push',
      'build|buildx|builder|compose --push',
      'build|buildx -o|--output *type=registry*|*push=true*',
      'buildx imagetools create',
    ],
    'secrets.print-stored': ['... inspect -f|--format *.Env*'],
    'deploy.live': ['stack deploy|up', 'service update|rollback|scale'],
    'deploy.remove': ['stack rm|remove|down', 'service|secret|node rm|remove', 'swarm leave'],
  },
  stopsInProduction: {
    'system.service': [`${REMOVES} -H|--host|-c|--context`, 'compose down|stop|rm|kill -H|--host|-c|--context'],
    'deploy.live': ['compose up -H|--host|-c|--context'],
  },
  stopsOnServer: { 'system.service': ['rm|kill|stop|restart', 'container|compose down|rm|kill|stop|restart'] },
  isDisposable: removesTestFixtures,
  inspect: (args, call) =>
    matches('compose|stack config|convert', args) ? resolvedSettings(args, call) : sweepOfListing(args, call),
};

const compose: Program = {
  valued: `${COMPOSE_FLAGS} -f`,
  passes: ['run|exec'],
  isDisposable: removesTestFixtures,
  inspect: (args, call) => (matches('config|convert', args) ? resolvedSettings(args, call) : []),
  stopsOnServer: { 'system.service': ['down|rm|kill|stop|restart'] },
  stops: {
    'containers.volumes': ['down|rm -v|--volumes|--volume', 'up -V|--renew-anon-volumes'],
    'publish.image': ['push', 'build --push'],
  },
};

function erasesMachine(...patterns: string[]): Program {
  return { stops: { 'containers.volumes': patterns } };
}

const crane: Program = { stops: { 'publish.image': ['push|copy|cp|delete|tag', 'mutate|append !-o|--output'] } };

/** Container engines, image tools and local virtual machines. */
export const CONTAINERS: ProgramTable = {
  docker,
  podman: docker,
  nerdctl: docker,
  finch: docker,
  'docker-compose': compose,
  'podman-compose': compose,
  buildah: { stops: { 'publish.image': ['push', 'manifest push'], 'containers.sweep': ['rm|rmi -a|--all'] } },
  crictl: { stops: { 'containers.sweep': ['rm|rmp|rmi -a|--all'] } },
  skopeo: { stops: { 'publish.image': ['delete', 'copy * docker://*', 'sync --dest docker'] } },
  crane,
  gcrane: crane,
  oras: { stops: { 'publish.image': ['push|cp|copy', 'manifest|blob delete'] } },
  regctl: { stops: { 'publish.image': ['image copy|delete', 'tag|manifest delete|rm'] } },
  ko: {
    passes: ['-L|--local', '--push=false'],
    stops: { 'publish.image': ['build|publish|apply'], 'kubernetes.delete': ['delete'] },
  },
  ollama: { stops: { 'publish.image': ['push'] } },
  devcontainer: { stops: { 'publish.image': ['features|templates publish', 'build --push'] } },
  pack: { stops: { 'publish.image': ['build --publish'] } },
  vagrant: erasesMachine('destroy', 'snapshot delete|restore'),
  virsh: erasesMachine('destroy|undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert'),
  vboxmanage: erasesMachine('unregistervm|closemedium --delete|--delete-all'),
  multipass: erasesMachine('purge', 'delete -p|--purge|--all'),
  colima: erasesMachine('delete'),
  orb: erasesMachine('delete|reset'),
  orbctl: erasesMachine('delete|reset'),
  rdctl: erasesMachine('factory-reset'),
  limactl: erasesMachine('delete|rm|remove|factory-reset'),
  lxc: erasesMachine('delete|rm', 'storage ... delete'),
  incus: erasesMachine('delete|rm', 'storage ... delete'),
  qm: erasesMachine('destroy|rollback|delsnapshot'),
  pct: erasesMachine('destroy|rollback|delsnapshot'),
  wsl: erasesMachine('--unregister'),
  ddev: { ...erasesMachine('delete'), launches: 'exec|artisan|drush|wp|php|mysql|psql' },
  lando: { ...erasesMachine('destroy'), launches: 'artisan|drush|wp|php|mysql|psql' },
};
