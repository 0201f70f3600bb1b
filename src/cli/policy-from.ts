export const POLICY_FROM_OPTION = [
  '--policy-from <rev>',
  "use countersign.toml from <rev>, in place of the work tree's",
] as const;
