// `npm install --global git+URL` builds in a temporary clone, and wrongly treats that step as global too: it leaves out
// the build tools, and links the global package to the clone that it is about to delete. This undoes both.
// It is JavaScript because it runs before anything that could compile TypeScript is there.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';

const { npm_config_global: isGlobal, npm_config_prefix: prefix = '', npm_execpath: npm = '' } = process.env;

if (isGlobal === 'true' && !existsSync('node_modules')) {
  const link = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/countersign');
  const isTemporary = path.basename(process.cwd()).startsWith('git-clone');
  if (isTemporary && existsSync(link) && realpathSync(link) === process.cwd()) {
    unlinkSync(link);
    mkdirSync(link);
  }
  execFileSync(process.execPath, [npm, 'ci', '--global=false', '--ignore-scripts', '--prefix', '.'], {
    stdio: 'inherit',
  });
}
