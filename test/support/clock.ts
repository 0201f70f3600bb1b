import { vi } from 'vitest';

// Both change only this process's `Date`, and only until the test ends.

/** Moves the clock on, and lets it run from there. */
export function skipSeconds(seconds: number) {
  const later = Date.now() + seconds * 1000;
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  vi.setSystemTime(later);
}

/** Stops the clock, so that a slow machine adds no time. Returns a way to set it to some seconds after that moment. */
export function stopClock() {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ['Date'], now });
  return (seconds: number) => void vi.setSystemTime(now + seconds * 1000);
}
