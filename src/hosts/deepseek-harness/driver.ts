import type { Driver, Step } from '../driving/driver.js';
import { offersTools, openAiChat, type ModelTurn } from '../driving/model-apis.js';
import { runHost } from '../driving/run-host.js';

export const deepSeekDriver: Driver = {
  modes: [{ id: 'default' }, { id: 'bypass' }],
  isTurn: offersTools,
  encode: (step, id) => openAiChat(toTurn(step), id),
  run: (launch) =>
    runHost(launch, {
      args: ['--profile', 'headless', launch.prompt],
      env: {
        DEEPSEEK_API_KEY: 'dummy-key',
        DEEPSEEK_BASE_URL: launch.modelUrl,
        DSH_TELEMETRY_MODE: 'DISABLED',
        ...(launch.mode === 'bypass' && { DSH_PERMISSION_MODE: 'danger-full-access' }),
      },
    }),
};

function toTurn(step: Step): ModelTurn {
  if ('shell' in step) return { tool: 'bash', input: { command: step.shell, description: 'A step' } };
  return 'write' in step ? { tool: 'write', input: { file_path: step.write.path, content: step.write.content } } : step;
}
