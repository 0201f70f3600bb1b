import { deskOptionsFromPolicy } from '../../effects/configure.js';
import { openDesk, type Desk } from '../../effects/desk.js';

/** Runs `work` at the desk that this project's policy describes. */
export async function atDesk<T>(work: (desk: Desk) => Promise<T>): Promise<T> {
  const desk = openDesk(deskOptionsFromPolicy());
  try {
    return await work(desk);
  } finally {
    await desk.close();
  }
}
