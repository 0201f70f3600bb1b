export type ErrorCode = 'usage' | 'bad-input' | 'too-large' | 'git' | 'state' | 'refused';

/** A failure that a person can act on. Its message names the cause and the cure; callers branch on `code`. */
export class CountersignError extends Error {
  override readonly name: string = 'CountersignError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** By name, because each bundle has its own copy of the class. */
export function isCountersignError(error: unknown): error is CountersignError {
  return error instanceof Error && error.name === 'CountersignError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The result of `work`, or undefined if it throws. For a failure whose cause would change nothing. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function succeeds(work: () => unknown): boolean {
  return attempt(() => [work()]) !== undefined;
}

/** The `ENOENT` of a failed system call. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'a part of that path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ELOOP: 'its symbolic links form a loop',
  ENOSPC: 'the disk is full',
};

/** Why a file could not be read or written, in plain words. */
export function fileFault(error: unknown): string {
  return FILE_FAULTS[systemCode(error) ?? ''] ?? messageOf(error);
}
