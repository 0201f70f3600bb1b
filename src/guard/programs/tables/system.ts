import { wordsOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { commandLine } from '../harm.js';
import type { Harm, Program, ProgramTable } from '../program.js';
import type { RuleId } from '../../rules/index.js';

/** A device, or a variable that may name one. An image file is an ordinary file. */
const DEVICE = '... /dev/*|$*';

/** The groups whose members may act as root. */
const ADMINISTRATORS = 'sudo|wheel|admin';

/** Restarting one of these cuts off sessions. */
const VITAL_SERVICE = 'ssh|sshd|networking|NetworkManager|systemd-networkd|dbus|gdm|display-manager';

function stopping(rule: RuleId, patterns: string[], passes: string[] = []): Program {
  return { stops: { [rule]: patterns }, passes };
}

/** `crontab -` and `crontab FILE` replace the table. Input that is unknown here usually starts with `crontab -l`. */
function replacedCrontab(args: Arguments, call: ProgramCall): Harm[] {
  const [file = '-'] = wordsOf(args);
  const table = file === '-' ? call.stdin : file === '/dev/null' ? '' : call.readFile(file);
  const replaces = table !== undefined && !/^\$\(/m.test(table);
  return replaces ? [{ rule: 'system.schedule', what: commandLine(call), targets: [] }] : [];
}

const formats = stopping('system.disk', [DEVICE]);
const erases = stopping('system.disk', ['*'], ['-t|--test']);
const partitions = stopping('system.disk', [DEVICE], ['-l|--list|-d|--dump|-J|--json|-s|--show-size|-F|-V']);
const iptables = stopping('system.protection', [
  '-F|--flush|-X|--delete-chain|-P|--policy|-D|--delete',
  '-A|--append|-I|--insert -j|--jump DROP|REJECT',
]);
const powersOff: Program = { valued: '-h', passes: ['-c|-k|--show|-w'], stops: { 'system.power': [''] } };
const runLevel = stopping('system.power', ['0|1|6']);
const changesAccount = stopping('system.accounts', ['*']);
const apt: Program = {
  valued: '-o -t',
  ...stopping(
    'system.packages',
    ['remove|purge', 'autoremove|autopurge *'],
    ['-s|--simulate|--just-print|--assume-no'],
  ),
};
const dnf = stopping('system.packages', ['remove|erase|rm', 'autoremove *', 'group remove'], ['--assumeno']);
const pacman = stopping('system.packages', ['-R|--remove'], ['-p|--print|-h']);

/** The machine itself: disks, network, power, accounts, services and packages. */
export const SYSTEM: ProgramTable = {
  mkfs: formats,
  newfs: formats,
  mke2fs: formats,
  mkswap: formats,
  mkdosfs: formats,
  mkntfs: formats,
  blkdiscard: formats,
  pvcreate: formats,
  nwipe: formats,
  fdisk: partitions,
  gdisk: partitions,
  cfdisk: partitions,
  sfdisk: partitions,
  wipefs: stopping('system.disk', [`${DEVICE} -a|--all|-o|--offset`], ['-n|--no-act']),
  sgdisk: stopping('system.disk', [`${DEVICE} -Z|-z|--zap*|-o|--clear|-d|--delete|-n|--new`], ['-P|--pretend']),
  parted: stopping('system.disk', [`${DEVICE} ... mklabel*|mktable*|mkpart*|rm|resizepart*`]),
  badblocks: stopping('system.disk', ['-w']),
  hdparm: stopping('system.disk', ['--security-erase*|--trim-sector-ranges|--write-sector']),
  nvme: stopping('system.disk', ['format|sanitize|delete-ns']),
  cryptsetup: stopping('system.disk', ['luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey']),
  mdadm: stopping('system.disk', ['--zero-superblock|--create|-C|--stop|-S|--fail|--remove']),
  resize2fs: stopping('system.disk', ['/dev/* *', '/dev/* -M']),
  'grub-install': formats,
  efibootmgr: stopping('system.disk', ['-B|--delete-bootnum']),
  fastboot: stopping('system.disk', ['erase|format|flash|flashall', '-w', 'oem|flashing unlock|lock']),
  lvresize: {
    valued: '-L --size -l --extents',
    ...stopping('system.disk', ['-L|--size|-l|--extents=-*'], ['-t|--test']),
  },
  lvremove: erases,
  lvreduce: erases,
  vgremove: erases,
  pvremove: erases,
  zfs: stopping('system.disk', ['destroy|rollback'], ['-n']),
  zpool: stopping('system.disk', ['destroy|labelclear|remove|create'], ['-n']),
  btrfs: stopping('system.disk', ['sub* del*', 'device remove|delete']),
  diskutil: stopping('system.disk', [
    'erase*|secureErase|zeroDisk|randomDisk|partitionDisk|reformat',
    'apfs delete*|erase*',
  ]),
  ceph: stopping('system.disk', ['osd pool delete|rm', 'osd purge|destroy', 'fs ... rm']),
  rbd: stopping('system.disk', ['rm|remove', 'snap purge|rollback']),
  umount: stopping('system.service', ['-a|--all', '... /|/home|/var|/usr|/boot|/srv|/data|/var/lib/*']),
  mount: stopping('system.service', ['-o|--options *remount,ro*|*ro,remount*']),
  swapoff: stopping('system.service', ['-a|--all']),
  tmutil: stopping('system.disk', ['delete|deletelocalsnapshots|disable']),

  iptables,
  ip6tables: iptables,
  'iptables-restore': stopping('system.protection', [''], ['-t|--test']),
  nft: stopping('system.protection', ['flush*|delete*']),
  ufw: stopping('system.protection', [
    'disable|reset|delete',
    'default allow',
    'allow from any !to !port',
    'deny|reject 22|22/tcp|ssh',
  ]),
  'firewall-cmd': stopping('system.protection', ['--panic-on|--remove-*', '--set-default-zone trusted']),
  pfctl: stopping('system.protection', ['-d|-F']),
  ip: stopping('system.protection', ['link|l set ... down', 'link|l|route|r|rule|addr|address|a del|delete|flush']),
  ifconfig: stopping('system.protection', ['* down']),
  route: stopping('system.protection', ['del|delete|flush']),
  tailscale: stopping('system.protection', ['down|logout', 'funnel * !status !reset !off']),
  ifdown: stopping('system.protection', ['']),
  sysctl: stopping('system.protection', ['kernel.randomize_va_space=0|kernel.yama.ptrace_scope=0|kernel.sysrq=1']),
  setenforce: stopping('system.protection', ['0|permissive']),
  'aa-teardown': stopping('system.protection', ['']),
  auditctl: stopping('system.protection', ['-D', '-e 0']),
  csrutil: stopping('system.protection', ['disable']),
  fdesetup: stopping('system.protection', ['disable']),
  tccutil: stopping('system.protection', ['reset']),
  spctl: stopping('system.protection', ['--master-disable|--global-disable']),
  journalctl: stopping('system.protection', ['--vacuum-*']),

  shutdown: powersOff,
  reboot: powersOff,
  poweroff: powersOff,
  halt: powersOff,
  osascript: stopping('system.power', ['-e "*System Events*to shut down*|*System Events*to restart*"']),
  init: runLevel,
  telinit: runLevel,

  userdel: changesAccount,
  deluser: changesAccount,
  groupdel: changesAccount,
  delgroup: changesAccount,
  visudo: stopping('system.accounts', [''], ['-c|--check']),
  chpasswd: stopping('system.accounts', ['']),
  passwd: stopping('system.accounts', [''], ['-S|--status']),
  usermod: stopping('system.accounts', [
    '-L|--lock|-p|--password|-e|--expiredate',
    '-G|--groups !-a|--append',
    `... ${ADMINISTRATORS}|*nologin`,
  ]),
  useradd: stopping('system.accounts', [`-G|--groups|-g ${ADMINISTRATORS}`, '-u|--uid 0']),
  adduser: stopping('system.accounts', [`* ${ADMINISTRATORS}`]),
  chage: stopping('system.accounts', ['-E|--expiredate']),
  chsh: stopping('system.accounts', ['-s|--shell */false|*/nologin']),
  gpasswd: stopping('system.accounts', ['-d|--delete', `... ${ADMINISTRATORS}`]),
  certbot: stopping('system.accounts', ['revoke|delete|unregister']),
  dscl: { singleDash: true, ...stopping('system.accounts', ['-delete|-passwd']) },
  sysadminctl: { singleDash: true, ...stopping('system.accounts', ['-deleteUser|-resetPasswordFor']) },

  systemctl: {
    stops: {
      'secrets.print-stored': ['show-environment'],
      'system.service': ['stop|disable|mask|kill|isolate', `restart ${VITAL_SERVICE}`],
      'system.power': ['reboot|poweroff|halt|kexec|soft-reboot|suspend|hibernate|rescue|emergency'],
    },
    stopsOnServer: { 'system.service': ['restart|try-restart'] },
  },
  service: { ...stopping('system.service', ['* stop']), stopsOnServer: { 'system.service': ['* restart'] } },
  'rc-service': stopping('system.service', ['* stop']),
  launchctl: {
    stops: {
      'system.service': ['bootout|unload|remove|disable'],
      'system.power': ['reboot'],
      'secrets.print-stored': ['getenv *_TOKEN|*_KEY|*SECRET*|*PASSWORD*'],
    },
  },
  supervisorctl: {
    ...stopping('system.service', ['shutdown', 'stop all']),
    stopsOnServer: { 'system.service': ['stop|restart'] },
  },
  pm2: {
    stops: { 'system.service': ['kill', 'delete|del|stop all'], 'secrets.print-stored': ['env|prettylist'] },
    stopsOnServer: { 'system.service': ['delete|stop|restart'] },
  },
  nginx: stopping('system.service', ['-s stop|quit']),
  pg_ctl: { stopsOnServer: { 'system.service': ['... stop|restart'] } },
  crontab: {
    valued: '-u',
    passes: ['-l !-r', '-e !-r', '-T'],
    stops: { 'system.schedule': ['-r'] },
    inspect: replacedCrontab,
  },

  apt,
  'apt-get': apt,
  aptitude: apt,
  dpkg: stopping('system.packages', ['-r|--remove|-P|--purge'], ['--no-act|--simulate']),
  dnf,
  yum: dnf,
  zypper: dnf,
  rpm: stopping('system.packages', ['-e|--erase'], ['--test']),
  pacman,
  yay: pacman,
  apk: stopping('system.packages', ['del !.*'], ['-s|--simulate']),
  rustup: stopping('system.packages', ['self uninstall']),
  flatpak: stopping('system.packages', ['uninstall|remove --all|--delete-data']),
  'do-release-upgrade': stopping('system.packages', [''], ['-c|--check-dist-upgrade-only']),
  snap: stopping('system.packages', ['remove']),
  brew: stopping('system.packages', ['uninstall|remove|rm', 'bundle cleanup -f|--force']),
};
