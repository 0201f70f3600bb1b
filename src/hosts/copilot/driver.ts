import path from 'node:path';
import { writeAtomically } from '../../platform/files.js';
import { acpConversation } from '../driving/acp.js';
import type { Driver, Launch, Step } from '../driving/driver.js';
import { offersTools, openAiChat, type ModelTurn } from '../driving/model-apis.js';
import { runHost } from '../driving/run-host.js';

export const copilotDriver: Driver = {
  modes: [{ id: 'allow-all' }, { id: 'acp', asksOver: 'ACP' }],
  isTurn: offersTools,
  encode: (step, id) => openAiChat(toTurn(step), id),
  prepare({ place }) {
    writeAtomically(path.join(place.home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [place.project] }));
  },
  async run(launch) {
    const { mode, prompt, resume } = launch;
    const env = offlineEnvironment(launch);
    if (mode === 'acp') return runHost(launch, { args: ['--acp'], env, converse: acpConversation(launch) });
    const args = [`--prompt=${prompt}`, '--allow-all', ...(resume ? [`--resume=${resume}`] : [])];
    const run = await runHost(launch, { args, env });
    return { ...run, session: /copilot --resume=([\w-]+)/.exec(run.output)?.[1] };
  },
};

function offlineEnvironment({ modelUrl }: Launch): NodeJS.ProcessEnv {
  return {
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy-key',
    COPILOT_MODEL: 'scripted',
  };
}

function toTurn(step: Step): ModelTurn {
  if ('shell' in step) return { tool: 'bash', input: { command: step.shell, description: 'A probe' } };
  return 'write' in step ? { tool: 'create', input: { path: step.write.path, file_text: step.write.content } } : step;
}
