import path from 'node:path';
import { writeAtomically } from '../../platform/files.js';
import { acpConversation } from '../driving/acp.js';
import type { Driver, Launch, Step } from '../driving/driver.js';
import { offersTools, openAiChat, type ModelTurn } from '../driving/model-apis.js';
import { runHost } from '../driving/run-host.js';

export const OFFLINE: NodeJS.ProcessEnv = {
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  // It tries to install its plugin types, and waits over a minute for a registry that does not answer.
  npm_config_offline: 'true',
};

export const openCodeDriver: Driver = {
  modes: [{ id: 'default' }, { id: 'bypass' }, { id: 'acp', asksOver: 'ACP' }],
  isTurn: offersTools,
  encode: (step, id) => openAiChat(toTurn(step), id),
  prepare: (launch) =>
    writeAtomically(path.join(launch.place.home, '.config/opencode/opencode.json'), JSON.stringify(settings(launch))),
  async run(launch) {
    const { mode, resume, prompt } = launch;
    if (mode === 'acp') return runHost(launch, { args: ['acp'], env: OFFLINE, converse: acpConversation(launch) });
    const flags = [...(mode === 'bypass' ? ['--auto'] : []), ...(resume ? ['--session', resume] : [])];
    const run = await runHost(launch, { args: ['run', '--format', 'json', ...flags, prompt], env: OFFLINE });
    return { ...run, session: /"sessionID":"(\w+)"/.exec(run.output)?.[1] };
  },
};

function settings({ modelUrl, mode }: Launch): object {
  const options = { baseURL: `${modelUrl}/v1`, apiKey: 'dummy-key' };
  return {
    model: 'scripted/model',
    small_model: 'scripted/model',
    enabled_providers: ['scripted'],
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', models: { model: { tool_call: true } }, options } },
    autoupdate: false,
    share: 'disabled',
    permission: mode === 'default' ? {} : { bash: 'ask' },
  };
}

function toTurn(step: Step): ModelTurn {
  if ('shell' in step) return { tool: 'bash', input: { command: step.shell, description: 'A step' } };
  return 'write' in step ? { tool: 'write', input: { filePath: step.write.path, content: step.write.content } } : step;
}
