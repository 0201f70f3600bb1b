import { folderFrom, splitAssignment } from './builtins.js';
import type { Call, Place, Shell, Site } from './machine.js';
import { byName, isListed, Options } from './options.js';
import { startingScope } from './scope.js';

const SSH_VALUED = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w -B';
const ENGINE_VALUED =
  '-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file --project-directory';
/** Of the many flags of `docker run` and `exec`, only these take no value. */
const CONTAINER_SWITCHES =
  '--rm --init --privileged --read-only --detach --interactive --tty --no-tty --no-TTY --no-deps --service-ports --build ' +
  '--remove-orphans --use-aliases --publish-all --quiet --quiet-pull --no-healthcheck --oom-kill-disable --sig-proxy --replace --help';
const CONTAINER_VALUED = '-a -c -e -h -l -m -p -u -v -w';

/** Programs that run whatever follows `--` on another machine, each with the subcommand that does so. */
const AFTER_DASHES = byName({ 'kubectl oc multipass lxc incus': 'exec', 'vagrant gcloud': 'ssh', heroku: 'run' });

/** Images that start one tool, so that the words after the image are that tool's arguments. */
const TOOL_IMAGES =
  'terraform pulumi packer kubectl helm rclone restic flyway liquibase migrate dbmate doctl flyctl mc git curl';
const RENAMED_TOOL_IMAGES = new Map([
  ['aws-cli', 'aws'],
  ['opentofu', 'tofu'],
]);

/** Where a shell on another machine starts. Nothing is known of it but that it is somebody's. */
const REMOTE_HOME = '/home/remote';

/** The other end of a call, and the command that it runs there. */
export interface Remote {
  site: Site;
  /** Words to run, or text for a shell. */
  command: readonly string[] | string;
}

/** `ssh`, `docker exec`, `kubectl exec` and their like. */
export function remoteOf(shell: Shell, call: Call): Remote | undefined {
  const { program, args } = call;
  if (isListed('docker podman nerdctl docker-compose podman-compose', program)) return containerOf(shell, call);
  if (program === 'ssh' || program === 'mosh') {
    const [host, ...rest] = new Options(args, SSH_VALUED, 'leading').operands;
    const words = new Options(rest, SSH_VALUED, 'leading').operands;
    if (host === undefined) return undefined;
    return { site: siteAt(call, { name: shell.holes.show(host) }), command: words.join(' ') || ['sh'] };
  }
  if (isListed('vagrant fly flyctl gcloud', program) && args.includes('ssh')) {
    const code = new Options(args, '-c -C --command').value('-c -C --command');
    if (code !== undefined) return { site: siteAt(call, { name: `a ${program} machine` }), command: code };
  }
  const verb = AFTER_DASHES.get(program);
  const dashes = args.indexOf('--');
  if (verb === undefined || !args.slice(0, Math.max(0, dashes)).includes(verb)) return undefined;
  const { operands } = new Options(args.slice(0, dashes), '-n --namespace -c --container --context --kubeconfig');
  const name = isListed('kubectl oc', program) ? `pod ${shell.holes.show(operands[1] ?? '')}` : `a ${program} machine`;
  const words = args.slice(dashes + 1);
  const command = verb === 'ssh' ? new Options(words, SSH_VALUED, 'leading').operands.join(' ') : words;
  return { site: siteAt(call, { name }), command };
}

function siteAt({ frame }: Call, place: Place, cwd: string = REMOTE_HOME, variables: [string, string][] = []): Site {
  return { scope: startingScope(cwd, [['HOME', REMOTE_HOME], ...variables]), frame: { ...frame, place } };
}

function containerOf(shell: Shell, call: Call): Remote | undefined {
  let [verb, ...rest] = new Options(call.args, ENGINE_VALUED, 'leading').operands;
  const isCompose = call.program.endsWith('compose') || verb === 'compose';
  if (verb === 'compose' || verb === 'container')
    [verb, ...rest] = new Options(rest, ENGINE_VALUED, 'leading').operands;
  if (verb !== 'exec' && verb !== 'run') return undefined;
  const valued = rest.filter((arg) => /^--[\w-]+$/.test(arg) && !isListed(CONTAINER_SWITCHES, arg));
  const options = new Options(rest, [CONTAINER_VALUED, ...valued].join(' '), 'leading');
  const [container = '', ...words] = options.operands;
  const settings = options.values('-e --env').map(splitAssignment);
  const place: Place = { name: `container ${shell.holes.show(container)}` };
  if (verb === 'run' && !isCompose) {
    place.isBare = !options.has('--env-file') && !settings.includes(undefined);
    place.mounts = mountsOf(shell, call, options);
  }
  const entrypoint = options.value('--entrypoint') ?? (verb === 'run' ? entrypointOf(container) : undefined);
  const command = entrypoint ? [entrypoint, ...words] : words;
  const variables = settings.filter((pair) => pair !== undefined);
  return command.length === 0
    ? undefined
    : { site: siteAt(call, place, options.value('-w --workdir'), variables), command };
}

/** The folders that a container can write to. */
function mountsOf(shell: Shell, { scope }: Call, options: Options): Place['mounts'] {
  return [...options.values('-v --volume'), ...options.values('--mount').map(asVolume)].flatMap((volume) => {
    const [source = '', inside, mode] = volume.split(':');
    if (inside === undefined || mode === 'ro') return [];
    // A named volume is data that the engine keeps.
    const isNamed = /^\w[\w.-]*$/.test(source);
    return { inside, outside: isNamed ? `/var/lib/docker/volumes/${source}` : folderFrom(shell, scope, source) };
  });
}

/** `--mount type=bind,src=A,dst=B` in the form of `--volume A:B`. */
function asVolume(mount: string): string {
  const fields = new Map(mount.split(',').map((field) => splitAssignment(field) ?? [field, 'true']));
  const field = (...names: string[]): string | undefined => names.map((name) => fields.get(name)).find(Boolean);
  const [outside, inside] = [field('src', 'source'), field('dst', 'destination', 'target')];
  const isReadOnly = ['true', '1'].includes(field('ro', 'readonly') ?? '');
  return outside && inside ? `${outside}:${inside}:${isReadOnly ? 'ro' : 'rw'}` : '';
}

function entrypointOf(image: string): string | undefined {
  const name = image.replace(/@.*/, '').split('/').at(-1)?.split(':')[0] ?? '';
  return isListed(TOOL_IMAGES, name) ? name : RENAMED_TOOL_IMAGES.get(name);
}

export function runRemote(shell: Shell, { site, command }: Remote): void {
  if (typeof command === 'string') shell.spawn(command, site);
  else shell.invoke(command, site);
}
