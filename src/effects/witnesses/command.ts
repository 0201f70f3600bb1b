import { runProcess } from '../../platform/process.js';
import type { Observation, Witness } from '../effect.js';
import { parseJson } from '../shape.js';

/** A program of the user's. It gets the inquiry as JSON on its input, and prints an observation as JSON. */
export function commandWitness(command: readonly string[], cwd: string): Witness {
  return {
    name: 'command',
    async observe(proposal, { key = null, since, signal }) {
      let answer = '';
      const { exitCode } = await runProcess(command, {
        cwd,
        signal,
        talk(from, to) {
          from.on('data', (text: string) => (answer += text));
          to.end(JSON.stringify({ proposal, key, since }));
        },
      });
      if (exitCode !== 0) throw new Error(`${command[0]} exited with ${exitCode ?? 'a signal'}`);
      // Its shape is checked as any witness's is.
      return parseJson(answer, 'its output') as Observation;
    },
  };
}
