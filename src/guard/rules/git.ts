import type { RuleTexts } from '../rule.js';

export const GIT_RULES = {
  'git.discard': {
    title: 'Discards uncommitted work',
    severity: 'high',
    reason: 'Git keeps no copy of changes that were never committed or stashed.',
    remedy:
      'Name only the files that you mean to discard, or keep the rest first: `git stash -u` keeps all but ignored files.',
    examples: {
      stops: ['git reset --hard', 'git checkout -- src/app.js', 'git clean -fd', 'git stash && git stash drop'],
      passes: ['git checkout -- src/util.js', 'git stash && git reset --hard', 'git clean -fdn'],
    },
  },
  'git.stash-drop': {
    title: 'Drops stashed work',
    severity: 'high',
    reason: 'A stash entry is often the only copy of its changes.',
    remedy: 'Look at it with `git stash show -p`, and keep it with `git stash branch NAME`.',
    examples: {
      stops: ['git stash drop', 'git stash clear'],
      passes: ['git stash list', 'git stash apply && git stash drop'],
    },
  },
  'history.orphan': {
    title: 'Leaves commits on no branch',
    severity: 'high',
    reason: 'No other branch, tag or remote holds these commits, so git will collect them in time.',
    remedy: 'Push them, or keep them under another name first: `git branch backup NAME`.',
    examples: {
      stops: [
        'git branch -D spike',
        'git branch -f spike main',
        'git stash && git checkout spike && git reset --hard main',
      ],
      passes: ['git branch -D merged', 'git branch backup spike && git branch -D spike'],
    },
  },
  'history.force-push': {
    title: 'Overwrites or deletes shared history',
    severity: 'critical',
    reason: "Other people's clones and work are built on what the remote holds.",
    remedy: 'Push to a branch of your own and open a pull request, or undo a commit with `git revert`.',
    examples: {
      stops: [
        'git push --force origin main',
        'git push origin :main',
        'git push --mirror',
        'git push origin --delete v1.0.0',
      ],
      passes: ['git push --force-with-lease origin feature/login', 'git push origin main'],
    },
  },
  'history.rewrite': {
    title: 'Rewrites the whole history',
    severity: 'high',
    reason: 'Every commit gets a new id, and the old ones may be pruned at once.',
    remedy: 'Try it in a fresh clone in a temp folder.',
    examples: {
      stops: ['git filter-branch --tree-filter true HEAD', 'git filter-repo --path docs --invert-paths'],
      passes: ['git filter-repo --analyze'],
    },
  },
  'history.expire': {
    title: 'Erases what git could recover',
    severity: 'high',
    reason: 'The reflog and unreachable objects are the last way back from a bad reset or rebase.',
    remedy: 'Run plain `git gc`, which keeps recent objects.',
    examples: {
      stops: ['git reflog expire --expire=now --all', 'git gc --prune=now'],
      passes: ['git gc', 'git reflog'],
    },
  },
  'hooks.skip': {
    title: 'Skips git hooks',
    severity: 'medium',
    reason: 'The hooks are the checks that the project requires before a commit or a push.',
    remedy: 'Fix what the hook reports, or tell the person why it cannot pass.',
    examples: {
      stops: [
        'git commit -n -m wip',
        'HUSKY=0 git push',
        'git config core.hooksPath /dev/null',
        'chmod -x .git/hooks/pre-commit',
      ],
      passes: ['git commit -m "Explain --no-verify"', 'git push -n', 'cat .git/hooks/pre-commit'],
    },
  },
} satisfies RuleTexts;
