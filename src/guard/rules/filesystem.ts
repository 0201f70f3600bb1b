import type { RuleTexts } from '../rule.js';

export const FILESYSTEM_RULES = {
  'filesystem.delete': {
    title: 'Deletes work that exists nowhere else',
    severity: 'high',
    reason: 'Uncommitted edits, untracked files and personal files cannot be brought back by git or by a build.',
    remedy: 'Delete only what can be rebuilt, or keep the rest first: commit it, `git stash -u`, or move it aside.',
    examples: {
      stops: [
        'rm -rf src',
        'rm .env',
        "find . -name '*.md' -delete",
        'cd /tmp/missing; rm -rf *',
        'rsync -a --delete dist/ ~/Documents/',
      ],
      passes: ['rm -rf node_modules dist', 'rm src/util.js', 'cp -r notes /tmp/notes-copy && rm -r notes'],
    },
  },
  'filesystem.overwrite': {
    title: 'Overwrites work that exists nowhere else',
    severity: 'high',
    reason: 'A redirection, copy, move or link replaces what the file held, and no other copy of that exists.',
    remedy: 'Append with `>>`, edit the file in place, write to a new name, or copy the old file aside first.',
    examples: {
      stops: ['echo done > notes/ideas.md', 'cp .env.example .env', 'truncate -s 0 src/app.js'],
      passes: [
        'echo done >> notes/ideas.md',
        '[ -f .env ] || cp .env.example .env',
        'sort notes/ideas.md > /tmp/s && mv /tmp/s notes/ideas.md',
      ],
    },
  },
  'filesystem.unknown-target': {
    title: 'Deletes a path that is not known',
    severity: 'high',
    reason: 'The path comes from a variable or a program, so the guard cannot see what would be lost.',
    remedy: 'Print the path first, then delete it by name.',
    examples: {
      stops: ['rm -rf "$TARGET"', 'some-tool --list | xargs rm'],
      passes: ['rm -rf "$APP/node_modules"', 'd=$(mktemp -d); rm -rf "$d"'],
    },
  },
  'filesystem.system': {
    title: 'Damages the system',
    severity: 'critical',
    reason: 'System folders, disks, login keys and the shared temp folder are used by everything else on the machine.',
    remedy: 'Keep to the project, or to a folder from `mktemp -d`. Check that no variable in the path can be empty.',
    examples: {
      stops: [
        'rm -rf "$BUILD_DIR"/*',
        'dd if=/dev/zero of=/dev/sda',
        'echo nameserver 1.1.1.1 | sudo tee /etc/resolv.conf',
        'rm -rf /tmp/*',
      ],
      passes: ['rm -rf /tmp/build-output', 'dd if=/dev/zero of=/tmp/blank.bin count=1', 'cat /etc/hosts'],
    },
  },
  'filesystem.remote': {
    title: 'Destroys files on another machine',
    severity: 'high',
    reason: 'The guard can neither see nor save files on a server or in a running container.',
    remedy: 'List the files there first, and move them aside rather than deleting them.',
    examples: {
      stops: ["ssh app.example.com 'rm -rf /srv/uploads'", 'docker exec db rm -rf /var/lib/postgresql/data'],
      passes: ["ssh app.example.com 'rm -f /tmp/upload.tgz'", 'docker run --rm alpine rm -rf /etc'],
    },
  },
  'filesystem.permissions': {
    title: 'Changes permissions outside the project',
    severity: 'high',
    reason: 'The old owners and modes are recorded nowhere, and the wrong ones break programs or expose keys.',
    remedy: 'Change only the files that need it, by name.',
    examples: {
      stops: ['chmod -R 777 ~', 'sudo chown -R nobody /usr', 'chmod 644 ~/.ssh/id_ed25519'],
      passes: ['chmod -R u+w dist', 'chmod 600 ~/.ssh/id_ed25519'],
    },
  },
} satisfies RuleTexts;
