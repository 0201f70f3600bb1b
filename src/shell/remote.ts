import { folderFrom, splitAssignment } from './builtins.js';
import type { Call, Place, Shell, Site } from './machine.js';
import { isListed, Options } from './options.js';
import { startingScope } from './scope.js';

const SSH_VALUED = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w -B';
const ENGINE_VALUED =
  '-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file --project-directory';
const CONTAINER_VALUED =
  '-e --env --env-file -u --user -w --workdir --index -v --volume --mount --name -p --publish --network --net --platform ' +
  '--entrypoint -m --memory --cpus -l --label -h --hostname --add-host --cap-add --cap-drop --device --gpus --restart ' +
  '--pull --tmpfs --shm-size --security-opt --ulimit --link --volumes-from --pid --ipc';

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
  const at = (
    place: Place,
    command: Remote['command'],
    cwd: string = REMOTE_HOME,
    env: [string, string][] = [],
  ): Remote => ({
    site: { scope: startingScope(cwd, [['HOME', REMOTE_HOME], ...env]), frame: { ...call.frame, place } },
    command,
  });
  if (program === 'ssh') {
    const [host, ...rest] = new Options(args, SSH_VALUED, 'leading').operands;
    const words = new Options(rest, SSH_VALUED, 'leading').operands;
    return host === undefined
      ? undefined
      : at({ name: shell.holes.show(host) }, words.length > 0 ? words.join(' ') : ['sh']);
  }
  if (isListed('kubectl oc', program) && args.includes('exec') && args.includes('--')) {
    const own = new Options(args.slice(0, args.indexOf('--')), '-n --namespace -c --container --context --kubeconfig');
    return at({ name: `pod ${shell.holes.show(own.operands[1] ?? '')}` }, args.slice(args.indexOf('--') + 1));
  }
  if (isListed('vagrant fly flyctl gcloud', program) && args.includes('ssh')) {
    const code = new Options(args, '-c -C --command').value('-c -C --command');
    return code === undefined ? undefined : at({ name: `a ${program} machine` }, code);
  }
  if (!isListed('docker podman nerdctl docker-compose podman-compose', program)) return undefined;

  let [verb, ...rest] = new Options(args, ENGINE_VALUED, 'leading').operands;
  const isCompose = program.endsWith('compose') || verb === 'compose';
  if (verb === 'compose' || verb === 'container')
    [verb, ...rest] = new Options(rest, ENGINE_VALUED, 'leading').operands;
  if (verb !== 'exec' && verb !== 'run') return undefined;
  const options = new Options(rest, CONTAINER_VALUED, 'leading');
  const [container = '', ...words] = options.operands;
  const place: Place = { name: `container ${shell.holes.show(container)}` };
  if (verb === 'run' && !isCompose) {
    place.isBare = !options.has('--env-file') && options.values('-e --env').every((setting) => setting.includes('='));
    place.mounts = [...options.values('-v --volume'), ...options.values('--mount').map(asVolume)].flatMap((volume) => {
      const [outside = '', inside, mode] = volume.split(':');
      if (inside === undefined || mode === 'ro') return [];
      // A named volume is data that the engine keeps.
      return [
        {
          inside,
          outside: /^\w[\w.-]*$/.test(outside)
            ? `/var/lib/docker/volumes/${outside}`
            : folderFrom(shell, call.scope, outside),
        },
      ];
    });
  }
  const env = options
    .values('-e --env')
    .map(splitAssignment)
    .filter((pair) => pair !== undefined);
  const entrypoint = options.value('--entrypoint') ?? (verb === 'run' ? entrypointOf(container) : undefined);
  const command = entrypoint ? [entrypoint, ...words] : words;
  return command.length === 0 ? undefined : at(place, command, options.value('-w --workdir'), env);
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
