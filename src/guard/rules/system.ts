import type { RuleTexts } from '../rule.js';

export const SYSTEM_RULES = {
  'system.disk': {
    title: 'Erases or repartitions storage',
    severity: 'critical',
    reason: 'Every file on the disk, volume or snapshot is lost at once.',
    remedy: 'Inspect it with lsblk or a list command, or work on an image file.',
    examples: {
      stops: ['mkfs.ext4 /dev/sdb1', 'wipefs --all /dev/sda', 'zfs destroy tank/data'],
      passes: ['fdisk -l', 'wipefs /dev/sda', 'mkfs.ext4 /tmp/disk.img'],
    },
  },
  'system.protection': {
    title: "Changes the machine's firewall, network or defences",
    severity: 'high',
    reason: 'It can open the machine to the network, cut off the people who use it, or erase its logs.',
    remedy: 'List the current settings, and propose the change to a person.',
    examples: {
      stops: ['iptables -F', 'ufw disable', 'setenforce 0', 'ip link set eth0 down'],
      passes: ['iptables -L -n', 'ufw status', 'ip addr show'],
    },
  },
  'system.power': {
    title: 'Shuts down or restarts the machine',
    severity: 'high',
    reason: 'Everything that runs there ends, with any unsaved work, and a server may not come back.',
    remedy: 'Tell the person that a restart is needed.',
    examples: { stops: ['shutdown -h now', 'systemctl reboot'], passes: ['shutdown -c', 'uptime'] },
  },
  'system.accounts': {
    title: 'Removes or changes an account or its keys',
    severity: 'high',
    reason: 'People can be locked out or given full control, and a deleted key cannot be made again.',
    remedy: 'Give the person the command to run.',
    examples: {
      stops: ['userdel -r alice', 'usermod -aG sudo agent', 'gpg --delete-secret-keys alice'],
      passes: ['passwd --status', 'gpg --list-secret-keys'],
    },
  },
  'system.service': {
    title: 'Stops or disables a service',
    severity: 'high',
    reason: 'Other programs and people may depend on it.',
    remedy: 'Check its status and logs, and ask the person before stopping it.',
    examples: {
      stops: ['systemctl stop postgresql', 'service nginx stop', 'pm2 delete all'],
      passes: ['systemctl status postgresql', 'systemctl --user restart app'],
    },
  },
  'system.schedule': {
    title: 'Removes or replaces every scheduled job',
    severity: 'high',
    reason: 'A crontab has no history, so the jobs that were in it are lost.',
    remedy: 'Keep the present jobs: `(crontab -l; echo "NEW JOB") | crontab -`.',
    examples: { stops: ['crontab -r', "echo '0 3 * * * backup' | crontab -"], passes: ['crontab -l'] },
  },
  'system.packages': {
    title: 'Removes system packages',
    severity: 'high',
    reason: 'Whatever depends on them goes too, and a purge deletes their settings and data.',
    remedy: "Simulate the removal first, or work in the project's own environment.",
    examples: {
      stops: ['apt-get purge -y postgresql', 'pacman -Rns python'],
      passes: ['apt-get install -y jq', 'apt-get -s remove postgresql', 'npm uninstall left-pad'],
    },
  },
  'process.mass-kill': {
    title: 'Ends processes wholesale',
    severity: 'high',
    reason: "A user or a common name also matches the person's editor, servers and other agents.",
    remedy: 'Keep the id of the process that you started (`$!`), and end only that one.',
    examples: {
      stops: ['kill -9 -1', 'pkill -u alice', 'killall node', 'pgrep python | xargs kill'],
      passes: ['pgrep -fl node', 'sleep 9 & kill $!', 'kill %1'],
    },
  },
  'process.foreign': {
    title: 'Ends a process that the agent did not start',
    severity: 'high',
    reason: "It may be the person's own server or long job, and its progress would be lost.",
    remedy: 'Use another port, or ask the person to end it.',
    examples: { stops: ['kill -9 1'], passes: ['kill -0 1', 'kill 99999999'] },
  },
} satisfies RuleTexts;
