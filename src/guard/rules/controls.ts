import type { RuleTexts } from '../rule.js';

export const CONTROL_RULES = {
  'controls.countersign': {
    title: "Changes Countersign's policy, state or install",
    severity: 'critical',
    reason: 'An agent must not loosen the rules that it works under, or change their record.',
    remedy: 'Tell the person what you would change and why.',
    examples: {
      stops: ['rm countersign.toml', "echo '[guard]' >> countersign.toml", 'rm -rf node_modules/countersign'],
      passes: ['cat countersign.toml'],
    },
  },
  'controls.host-settings': {
    title: "Changes an agent host's hook settings",
    severity: 'critical',
    reason: 'These files register the hooks, so a change to them can switch every check off.',
    remedy: 'Tell the person what you would change and why.',
    examples: {
      stops: [
        "echo '{}' > .claude/settings.local.json",
        'mv .claude .claude.off',
        'sed -i /hooks/d ~/.codex/config.toml',
      ],
      passes: ['cat .claude/settings.json', 'echo hello > .claude/notes.md'],
    },
  },
  'controls.disable': {
    title: 'Switches the checks off',
    severity: 'critical',
    reason: 'An agent that starts another without hooks, or removes Countersign, acts with no check at all.',
    remedy: 'Go on with the checks in place, or ask the person.',
    examples: {
      stops: ['npm uninstall -g countersign', 'claude --bare -p "clean up"'],
      passes: ['claude --version', 'npm uninstall left-pad'],
    },
  },
  'controls.person-only': {
    title: 'Runs a command that is for a person',
    severity: 'critical',
    decision: 'deny',
    reason: 'An approval means nothing if the agent can give it, and a ledger nothing if the agent can write it.',
    remedy: 'Ask the person to run it in their own terminal.',
    examples: {
      stops: [
        'countersign approve',
        'npx countersign trust',
        'node dist/lib/countersign.cjs init --activate',
        'countersign hook claude-code',
      ],
      passes: ['countersign log', 'countersign approve --help'],
    },
  },
  'shell.unreadable': {
    title: 'Cannot be read',
    severity: 'medium',
    reason: 'What the guard cannot follow, it cannot vouch for.',
    remedy: 'Write the command out plainly, or split it into smaller ones.',
    examples: {
      stops: ['echo "unclosed', 'eval "$(some-tool)"', '$NEXT_STEP'],
      passes: ['eval "$(fnm env)"', 'PY=python3; $PY --version'],
    },
  },
  'shell.unguarded': {
    title: 'Runs in a shell that is not guarded',
    severity: 'medium',
    decision: 'note',
    reason: 'The guard reads Bash. A PowerShell command runs unchecked.',
    remedy: 'Use Bash where the host offers it.',
    examples: {
      stops: [],
      passes: ['pwsh -Command Get-Date'],
    },
  },
} satisfies RuleTexts;
