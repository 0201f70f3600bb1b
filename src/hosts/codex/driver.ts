import { existsSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { isObject } from '../../core/json.js';
import { writeAtomically } from '../../platform/files.js';
import { findProject } from '../../platform/project.js';
import type { Driver, Launch, Mode, Step } from '../driving/driver.js';
import { openAiResponses, type ModelTurn } from '../driving/model-apis.js';
import { runHost } from '../driving/run-host.js';
import { converse, listHooks, type ListedHook } from './app-server.js';
import { hookFile } from './places.js';

const MODES: readonly Mode[] = [
  { id: 'default' },
  { id: 'code-mode' },
  { id: 'bypass' },
  { id: 'app-server', asksOver: 'app-server' },
  { id: 'app-server-code-mode', asksOver: 'app-server' },
];

/** The model's name decides whether it calls tools itself, or writes JavaScript that does. */
const MODELS = { direct: 'gpt-5.5', code: 'gpt-6.3-astra' };

const isCodeMode = (mode: string): boolean => mode.endsWith('code-mode');
const isAppServer = (mode: string): boolean => mode.startsWith('app-server');

export const codexDriver: Driver = {
  modes: MODES,
  // In code mode a request lists its tools in its input. Only the terminal interface makes side requests.
  isTurn: (request) => isObject(request) && Array.isArray(request.input),
  encode: (step, id, mode) => openAiResponses(toTurn(step, mode), id),

  async prepare(launch) {
    const { home, project } = launch.place;
    writeConfig(launch, []);
    const files = [path.join(home, '.codex/hooks.json'), hookFile(findProject(project), 'project')];
    if (!files.some((file) => existsSync(file))) return;
    await runHost(launch, {
      args: ['app-server'],
      converse: async (from, to) => {
        writeConfig(launch, await listHooks(project, from, to));
        return undefined;
      },
    });
  },

  async run(launch) {
    const { mode, prompt, resume } = launch;
    if (isAppServer(mode))
      return runHost(launch, { args: ['app-server'], converse: (from, to) => converse(launch, from, to) });
    const bypass = mode === 'bypass' ? ['--dangerously-bypass-approvals-and-sandbox'] : [];
    const run = await runHost(launch, {
      args: ['exec', '--json', ...bypass, ...(resume ? ['resume', resume] : []), '--', prompt],
    });
    return { ...run, session: /"thread_id":"([\w-]+)"/.exec(run.output)?.[1] };
  },
};

/** The scripted model, no other traffic, and trust in the throwaway folder and in `hooks`. */
function writeConfig({ place, modelUrl, mode }: Launch, hooks: ListedHook[]): void {
  const provider = { name: 'scripted', base_url: `${modelUrl}/v1`, request_max_retries: 0, stream_max_retries: 0 };
  const config = {
    model: isCodeMode(mode) ? MODELS.code : MODELS.direct,
    model_provider: 'scripted',
    model_providers: { scripted: provider },
    sandbox_mode: 'workspace-write',
    // The throwaway state folder may lie in /tmp, and a real one is out of the sandbox's reach.
    sandbox_workspace_write: { exclude_slash_tmp: true },
    analytics: { enabled: false },
    features: { plugins: false },
    projects: { [place.project]: { trust_level: 'trusted' } },
    hooks: { state: Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }])) },
  };
  writeAtomically(path.join(place.home, '.codex/config.toml'), stringify(config));
}

function toTurn(step: Step, mode: string): ModelTurn {
  if ('say' in step) return step;
  // Codex asks about a command that wants to leave the sandbox.
  const escalation = isAppServer(mode) && { sandbox_permissions: 'require_escalated', justification: 'A probe.' };
  const call =
    'shell' in step
      ? { tool: 'exec_command', input: { cmd: step.shell, ...escalation } }
      : { tool: 'apply_patch', input: patchThatWrites(step.write.path, step.write.content) };
  return isCodeMode(mode)
    ? { tool: 'exec', input: `text(await tools.${call.tool}(${JSON.stringify(call.input)}))` }
    : call;
}

function patchThatWrites(file: string, content: string): string {
  const lines = content.replace(/\n$/, '').split('\n');
  return ['*** Begin Patch', `*** Add File: ${file}`, ...lines.map((line) => `+${line}`), '*** End Patch\n'].join('\n');
}
