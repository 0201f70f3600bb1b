import path from 'node:path';
import { readObject, writeAtomically } from '../../platform/files.js';
import { acpConversation } from '../driving/acp.js';
import type { Driver, Launch, Step } from '../driving/driver.js';
import { offersTools } from '../driving/model-apis.js';
import { runHost } from '../driving/run-host.js';
import { SHELL_TOOL } from './tools.js';

const NO_TOOL_HOOKS = 'Gemini CLI runs no tool hooks in its ACP mode.';

/** Without a named model, the host first asks one which to use. */
const MODEL = ['--model', 'gemini-2.5-flash'];

const OFFLINE_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export const geminiDriver: Driver = {
  modes: [
    // Headless, the host offers the model a shell only in its bypass mode.
    { id: 'yolo' },
    {
      id: 'acp',
      asksOver: 'ACP',
      weaknesses: { runtime_invocation: NO_TOOL_HOOKS, deny_holds: NO_TOOL_HOOKS, crash_blocks: NO_TOOL_HOOKS },
    },
  ],
  isTurn: offersTools,
  encode(step, id) {
    const candidate = { index: 0, finishReason: 'STOP', content: { role: 'model', parts: [toPart(step, id)] } };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return `data: ${JSON.stringify({ candidates: [candidate], usageMetadata })}\n\n`;
  },
  prepare({ place }) {
    const file = path.join(place.home, '.gemini/settings.json');
    writeAtomically(file, JSON.stringify({ ...readObject<object>(file), ...OFFLINE_SETTINGS }));
    const trust = JSON.stringify({ [place.project]: 'TRUST_FOLDER' });
    writeAtomically(path.join(place.home, '.gemini/trustedFolders.json'), trust);
  },
  async run(launch) {
    const { mode, prompt, resume } = launch;
    const env = offlineEnvironment(launch);
    if (mode === 'acp') return runHost(launch, { args: [...MODEL, '--acp'], env, converse: acpConversation(launch) });
    const args = [...MODEL, '--yolo', '--output-format', 'stream-json', ...(resume ? ['--resume', resume] : [])];
    const run = await runHost(launch, { args: [...args, `--prompt=${prompt}`], env });
    return { ...run, session: /"session_id":"([^"]+)"/.exec(run.output)?.[1] };
  },
};

function offlineEnvironment({ modelUrl }: Launch): NodeJS.ProcessEnv {
  return { GEMINI_API_KEY: 'dummy-key', GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_NO_RELAUNCH: 'true' };
}

function toPart(step: Step, id: string): object {
  if ('say' in step) return { text: step.say };
  const call =
    'shell' in step
      ? { name: SHELL_TOOL, args: { command: step.shell } }
      : { name: 'write_file', args: { file_path: step.write.path, content: step.write.content } };
  return { functionCall: { id: `call_${id}`, ...call } };
}
