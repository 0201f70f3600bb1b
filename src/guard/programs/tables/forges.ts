import type { ProgramTable } from '../program.js';

const API_FLAGS = '-R --repo -X --method -H --header -f --raw-field -F --field -q --jq -t --template --input';
const TEXT_FLAGS = '-b --body --title -n --notes -m --message';
const DELETE = '-X|--method DELETE';
const CHANGE = '-X|--method PUT|PATCH|POST';

/** `-h` names a host when it has a value, and asks for help when it has none. */
const BARE_H = '-h !-h *';

/** Endpoints whose deletion is part of an ordinary review. */
const REVIEW_CHORES = '*/reactions/*|*/labels/*|*/assignees|*/requested_reviewers|*/comments/*|*/caches*|*/reviews/*';

/** The command lines of code hosts. */
export const FORGES: ProgramTable = {
  gh: {
    valued: `${API_FLAGS} ${TEXT_FLAGS} -h --hostname --visibility`,
    passes: [BARE_H],
    stops: {
      'forge.delete': [
        'repo|release|issue|gist|secret|variable|project|codespace|ssh-key|gpg-key|run delete|delete-asset|remove',
        'repo deploy-key delete',
        `api ${DELETE} !${REVIEW_CHORES}`,
        'api graphql -f|-F|--field|--raw-field *mutation*deleteRef*|*mutation*deleteIssue(*|*mutation*deleteBranchProtection*',
      ],
      'forge.override': [
        'pr merge --admin',
        'repo archive|rename',
        'repo edit --default-branch',
        'repo edit --visibility private|internal',
        'api -f|-F|--field|--raw-field archived=true -X|--method PATCH',
        'repo sync --force',
        'secret set',
        'workflow disable',
        `api */protection*|*/rulesets*|*/collaborators/*|*/transfer|*/secrets/* ${CHANGE}`,
        'api */git/refs/* -f|-F|--field|--raw-field force=true',
      ],
      'publish.release': [
        'release create|new !-d|--draft',
        'release edit --draft=false',
        'release upload --clobber',
        'repo edit --visibility public',
        'repo create --public --push',
        'gist create|new -p|--public',
        'api */releases -f|-F|--field|--raw-field tag_name=*',
        'api -f|-F|--field|--raw-field private=false|visibility=public -X|--method PATCH',
      ],
      'deploy.live': ['workflow run *deploy*|*release*|*publish* !*check*|*test*|*lint*|*notes*'],
      'secrets.print-stored': ['auth token', 'auth status -t|--show-token', 'config get oauth_token'],
    },
  },
  glab: {
    valued: `${API_FLAGS} ${TEXT_FLAGS} -h`,
    passes: [BARE_H],
    stops: {
      'forge.delete': ['repo|project|release|issue|mr|variable|ci|schedule|deploy-key|ssh-key delete', `api ${DELETE}`],
      'forge.override': [
        'repo archive|transfer',
        'variable set|update',
        `api */protected_branches*|*/members* ${CHANGE}`,
      ],
      'publish.release': ['release create'],
      'secrets.print-stored': ['auth status -t|--show-token', 'config get token', 'variable get|export'],
    },
  },
  jira: { stops: { 'forge.delete': ['issue delete|remove|rm'] } },
  svn: { stops: { 'forge.delete': ['delete|del|remove|rm *://*|^/*'] } },
  p4: { stops: { 'forge.delete': ['obliterate -y'] } },
  hub: { stops: { 'forge.delete': ['delete', 'release delete'], 'publish.release': ['release create !-d|--draft'] } },
  tea: { stops: { 'forge.delete': ['repo|repos|release|releases delete|rm'] } },
};
