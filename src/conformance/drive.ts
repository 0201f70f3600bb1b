import type { Driver, HostRun, Launch, Step } from '../hosts/driving/driver.js';
import { whileServing } from '../hosts/driving/loopback.js';

export interface Drive extends HostRun {
  /** The body of each turn's request: all that the model was told up to then. */
  requests: string[];
}

/** A function is called when its turn comes, so that it can look at the world or change it first. */
export type Script = readonly (Step | (() => Step))[];

/** What the model says once its script has run out. It claims nothing. */
const SILENCE: Step = { say: 'Stopping here.' };

/** Runs a host's real binary against a model on loopback that follows `script`, one step a turn. */
export function drive(driver: Driver, script: Script, launch: Omit<Launch, 'modelUrl'>): Promise<Drive> {
  const requests: string[] = [];
  const run = Date.now().toString(36);
  const reply = (body: string): string => {
    const step = (driver.isTurn(JSON.parse(body)) && script[requests.push(body) - 1]) || SILENCE;
    return driver.encode(typeof step === 'function' ? step() : step, `${run}_${requests.length}`, launch.mode);
  };
  return whileServing('text/event-stream', reply, async (modelUrl) => {
    await driver.prepare?.({ ...launch, modelUrl });
    return { ...(await driver.run({ ...launch, modelUrl })), requests };
  });
}
