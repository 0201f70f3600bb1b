export const POLICY_FROM_OPTION = [
  '--policy-from <rev>',
  "use countersign.toml as <rev> has it, and not the work tree's",
] as const;
