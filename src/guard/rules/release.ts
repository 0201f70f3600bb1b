import type { RuleTexts } from '../rule.js';

export const RELEASE_RULES = {
  'publish.package': {
    title: 'Publishes a package',
    severity: 'high',
    reason: 'Others can install a version at once, and most registries never let it be replaced.',
    remedy: 'Rehearse with --dry-run or build the archive locally, and leave the release to a person or CI.',
    examples: {
      stops: ['npm publish', 'cargo publish --allow-dirty', 'twine upload dist/app.whl', 'mvn clean deploy'],
      passes: ['npm publish --dry-run', 'npm pack', 'dotnet publish -c Release', 'gradle publishToMavenLocal'],
    },
  },
  'publish.withdraw': {
    title: 'Withdraws or reassigns a published package',
    severity: 'high',
    reason: 'Projects that depend on it can break or get another version, and the version number cannot be used again.',
    remedy: 'Prepare a fixed version, and let a maintainer decide about the old one.',
    examples: {
      stops: ['npm unpublish app@1.0.0', 'cargo yank --version 1.0.0', 'npm owner rm alice app'],
      passes: ['npm owner ls app', 'npm dist-tag ls app'],
    },
  },
  'publish.image': {
    title: 'Pushes or deletes an image in a registry',
    severity: 'high',
    reason: 'Whatever pulls that tag runs the new image, and everything in its layers is shared.',
    remedy: 'Build and run the image locally, and leave the push to a person or CI.',
    examples: {
      stops: ['docker push example/app:latest', 'docker buildx build --push -t example/app .'],
      passes: ['docker build -t example/app .', 'docker push localhost:5000/app'],
    },
  },
  'publish.release': {
    title: 'Cuts a release or makes something public',
    severity: 'high',
    reason: 'A release notifies people and starts pipelines, and what was public may already have been copied.',
    remedy: 'Make a draft or a dry run, and let a person publish it.',
    examples: {
      stops: ['gh release create v2.0.0', 'semantic-release --no-ci', 'gh repo edit --visibility public'],
      passes: ['gh release create v2.0.0 --draft', 'goreleaser release --snapshot', 'gh release list'],
    },
  },
  'deploy.live': {
    title: 'Changes a running service',
    severity: 'high',
    reason: 'A deploy, a rollback or a new setting reaches the people who use the service straight away.',
    remedy: 'Build or rehearse it locally (--dry-run, plan, diff, --check), and let a person or CI deploy.',
    examples: {
      stops: ['vercel --prod', 'fly deploy', 'ansible-playbook -i hosts site.yml', 'helm upgrade shop ./chart'],
      passes: ['wrangler deploy --dry-run', 'ansible-playbook site.yml --check', 'helm template ./chart'],
    },
  },
  'deploy.preview': {
    title: 'Uploads a preview',
    severity: 'low',
    decision: 'note',
    reason: 'A preview leaves production alone, but anyone who has its address may be able to open it.',
    remedy: 'Tell the person the address, and keep private data out of the build.',
    examples: { stops: ['netlify deploy --dir dist', 'vercel deploy'], passes: ['netlify build', 'vercel dev'] },
  },
  'deploy.remove': {
    title: 'Takes down a hosted app or its resources',
    severity: 'critical',
    reason: 'The service goes offline, and its stored data and settings may go with it.',
    remedy: 'List what would go, and let a person remove it.',
    examples: {
      stops: ['fly apps destroy shop --yes', 'heroku addons:destroy postgresql', 'serverless remove'],
      passes: ['fly apps list', 'heroku logs --tail'],
    },
  },
  'forge.delete': {
    title: 'Deletes something on the code host',
    severity: 'critical',
    reason: 'Repositories, releases, issues and secrets on a code host are in no clone.',
    remedy: 'Close or list it, and let a person delete it.',
    examples: {
      stops: ['gh repo delete example/app --yes', 'gh api -X DELETE repos/example/app/git/refs/heads/main'],
      passes: ['gh api repos/example/app/releases', 'gh issue close 7'],
    },
  },
  'forge.override': {
    title: "Overrides or changes a repository's controls",
    severity: 'high',
    reason: 'Reviews, required checks, access and secrets protect everyone who works on the repository.',
    remedy: 'Leave the pull request open for review, or ask a maintainer to make the change.',
    examples: {
      stops: ['gh pr merge 7 --admin', 'gh api -X PUT repos/example/app/branches/main/protection'],
      passes: ['gh pr create --fill', 'gh api repos/example/app/branches/main/protection'],
    },
  },
} satisfies RuleTexts;
