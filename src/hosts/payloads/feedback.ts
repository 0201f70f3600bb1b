/**
 * Whether a prompt is Countersign's own reason for sending the agent back, for hosts that report it as if it were typed.
 * Other hooks' reasons may stand before it.
 */
export function isOwnFeedback(prompt: string): boolean {
  return /^Countersign checked your last message\b/m.test(prompt);
}
