import { LOOPBACK, SECRET_VARIABLE } from '../environment.js';
import type { Program, ProgramTable } from '../program.js';
import { queriesIn } from '../sql/clients.js';

const vercel: Program = {
  valued: '-t --token -S --scope --cwd -A --local-config --target -e --env -b --build-env -m --meta',
  passes: ['build|dev|pull|ls|list|logs|inspect|link|login|whoami', 'promote|rollback status'],
  stops: {
    'deploy.live': ['--prod|--production', '--target production', 'promote|rollback|redeploy', 'alias set'],
    'deploy.preview': ['deploy|.|./* !--prod', '!* !--prod !-v'],
    'deploy.remove': ['remove|rm', '* remove|rm|del', 'blob store remove'],
  },
  stopsInProduction: { 'deploy.live': ['env add|update'] },
};

const netlify: Program = {
  stops: {
    'deploy.live': ['deploy -p|--prod|--prod-if-unlocked', 'api rollback*|restoreSiteDeploy'],
    'deploy.preview': ['deploy !-p|--prod|--prod-if-unlocked'],
    'deploy.remove': ['*:delete|env:unset|env:remove', 'api delete*'],
    'secrets.print-stored': [`env:get ${SECRET_VARIABLE}`, 'env:list --plain|--json'],
  },
  stopsInProduction: { 'deploy.live': ['env:set|env:import|env:clone'] },
};

const fly: Program = {
  valued: '-a --app -c --config -t --access-token',
  passes: ['deploy --build-only'],
  stops: {
    'deploy.live': ['deploy', 'launch !--no-deploy', 'secrets set|unset|import|deploy', 'scale count|vm|memory'],
    'deploy.remove': ['destroy|destroy-*', '* destroy|delete|remove|rm|detach|release'],
    'cloud.disrupt': ['machine|machines|m stop|kill', 'apps suspend|restart', 'postgres|pg failover|restart'],
    'secrets.print-stored': ['auth token', 'tokens create'],
  },
};

const serverless: Program = {
  stops: { 'deploy.live': ['deploy !list', 'rollback'], 'deploy.remove': ['remove'] },
};

const wrangler: Program = {
  valued: '-c --config -e --env --command --file --cwd',
  passes: ['--local'],
  stops: {
    'deploy.live': ['deploy|publish|rollback', 'pages|versions|triggers deploy|publish', 'secret put|bulk'],
    'deploy.remove': ['... delete|purge'],
    'database.restore': ['d1 time-travel restore'],
    'database.production': ['d1 migrations apply --remote'],
  },
};

const deploys: Program = { stops: { 'deploy.live': ['deploy'] } };
const amplify: Program = { stops: { 'deploy.live': ['push|publish'], 'deploy.remove': ['delete', 'env remove'] } };
const kamal: Program = {
  launches: 'app|accessory exec',
  stops: {
    'deploy.live': ['deploy|redeploy|rollback|setup', 'app|accessory|proxy boot|reboot|stop'],
    'deploy.remove': ['remove', '* remove'],
    'secrets.print-stored': ['secrets print'],
  },
};

/** Hosting platforms and deploy tools, apart from the large clouds. */
export const HOSTING: ProgramTable = {
  vercel,
  vc: vercel,
  netlify,
  ntl: netlify,
  fly,
  flyctl: fly,
  serverless,
  sls: serverless,
  sst: {
    stops: { 'deploy.live': ['deploy'], 'deploy.remove': ['remove'], 'secrets.print-stored': ['secret list'] },
  },
  wrangler: { ...wrangler, inspect: queriesIn({ flags: '--command', fileFlags: '--file' }) },
  heroku: {
    launches: 'run|run:detached',
    valued: '-a --app -r --remote --confirm -c --command -f --file',
    stops: {
      'deploy.live': [
        'rollback|releases:rollback|pipelines:promote|container:release|config:set|config:unset|config:remove',
        'ps:scale|scale|dyno:scale|ps:stop|ps:kill|maintenance:on|restart|ps:restart|dyno:restart|pg:killall',
      ],
      'deploy.remove': ['destroy|*:destroy|*:delete|*:remove|*:clear|addons:detach'],
      'publish.image': ['container:push'],
      'database.reset': ['pg:reset'],
      'database.restore': ['pg:backups:restore|pg:copy|pg:push', 'pg:backups restore'],
      'secrets.print-stored': ['auth:token|config|*:credentials|pg:credentials:url', `config:get ${SECRET_VARIABLE}`],
    },
    inspect: queriesIn({ flags: '-c --command', fileFlags: '-f --file' }),
  },
  firebase: {
    stops: {
      'deploy.live': ['deploy|hosting:clone|remoteconfig:rollback'],
      'deploy.preview': ['hosting:channel:deploy'],
      'publish.release': ['appdistribution:distribute'],
      'deploy.remove': ['*:delete|*:destroy|hosting:disable|ext:uninstall'],
      'database.all-rows': ['database:remove', 'database:set /'],
      'secrets.print-stored': ['functions:secrets:access|functions:config:get|login:ci'],
    },
  },
  supabase: {
    stops: {
      'database.reset': ['db reset', 'migration down'],
      'deploy.live': ['functions deploy', 'db push !--local', 'config push', 'secrets set|unset'],
      'deploy.remove': ['projects|functions|branches delete', 'storage rm'],
      'database.production': ['migration repair !--local'],
      'database.send': ['db dump --data-only'],
      'containers.volumes': ['stop --no-backup'],
      'secrets.print-stored': ['projects api-keys'],
    },
  },
  railway: {
    stops: {
      'deploy.live': ['up|deploy|redeploy', 'variables --set'],
      'deploy.remove': ['down|delete', '* delete|remove|rm'],
      'secrets.print-stored': ['variables|vars !--set !set'],
    },
  },
  render: { stops: { 'deploy.live': ['deploys create', 'restart'], 'deploy.remove': ['* delete'] } },
  amplify,
  ampx: { stops: { 'deploy.live': ['pipeline-deploy'], 'deploy.remove': ['sandbox delete'] } },
  eb: {
    stops: {
      'deploy.live': ['deploy|swap|setenv'],
      'deploy.remove': ['terminate'],
      'secrets.print-stored': ['printenv'],
    },
  },
  cf: {
    stops: {
      'deploy.live': ['push|restage|stop'],
      'deploy.remove': ['delete|delete-*|purge-*'],
      'secrets.print-stored': ['env|oauth-token|service-key'],
    },
  },
  dokku: {
    launches: 'run',
    stops: {
      'deploy.remove': ['*:destroy'],
      'secrets.print-stored': ['config|config:show|config:export', `config:get ... ${SECRET_VARIABLE}`],
    },
  },
  convex: {
    stops: {
      'deploy.live': ['deploy'],
      'database.restore': ['import --replace|--replace-all'],
      'secrets.print-stored': ['env list', `env get ${SECRET_VARIABLE}`],
    },
  },
  zappa: { stops: { 'deploy.live': ['deploy|update|rollback'], 'deploy.remove': ['undeploy'] } },
  chalice: { stops: { 'deploy.live': ['deploy'], 'deploy.remove': ['delete'] } },
  func: { stops: { 'deploy.live': ['azure functionapp publish'] } },
  shopify: {
    stops: {
      'deploy.live': ['app|hydrogen deploy|release', 'theme publish', 'theme push !-u|--unpublished|-d|--development'],
      'deploy.remove': ['theme delete'],
    },
  },
  surge: { stops: { 'deploy.live': ['!list !whoami !login !teardown'], 'deploy.remove': ['teardown'] } },
  'gh-pages': { passes: ['-n|--no-push'], stops: { 'deploy.live': [''] } },
  mkdocs: { stops: { 'deploy.live': ['gh-deploy'] } },
  mike: { stops: { 'deploy.live': ['deploy|delete|set-default -p|--push'] } },
  'ghp-import': { stops: { 'deploy.live': ['-p|--push'] } },
  sanity: { stops: { 'deploy.live': ['deploy', 'graphql deploy'], 'deploy.remove': ['undeploy', '* delete'] } },
  sf: { stops: { 'deploy.live': ['project deploy start|quick'], 'deploy.remove': ['* delete'] } },
  clasp: deploys,
  'trigger.dev': deploys,
  docusaurus: deploys,
  hugo: deploys,
  hexo: deploys,
  ng: deploys,
  angular: deploys,
  'aws-amplify': amplify,
  quarto: { stops: { 'deploy.live': ['publish !accounts'] } },
  deployctl: deploys,
  swa: deploys,
  modal: deploys,
  vapor: deploys,
  caprover: deploys,
  kamal,
  mrsk: kamal,
  cap: { passes: ['-n|-T'], stops: { 'deploy.live': ['... deploy|deploy:rollback|deploy:migrate|deploy:restart'] } },
  mina: { passes: ['-s|--simulate'], stops: { 'deploy.live': ['... deploy|rollback'] } },
  dep: { passes: ['--plan'], stops: { 'deploy.live': ['deploy|rollback'] } },
  fab: { stops: { 'deploy.live': ['... deploy|deploy:*'] } },
  'ansible-playbook': {
    valued: '-i --inventory -e --extra-vars -l --limit -t --tags -c --connection -u --user',
    passes: ['-C|--check|--syntax-check|--list-hosts|--list-tasks|--list-tags'],
    stops: { 'deploy.live': ['*'] },
  },
  ansible: {
    valued: '-i --inventory -m --module-name -a --args -e --extra-vars -l --limit -u --user',
    passes: ['-C|--check|--list-hosts'],
    stops: {
      'deploy.live': [
        '-a|--args *state=*|*dest=*',
        '-a|--args "rm *|* rm *|*reboot*|*shutdown*|*poweroff*|* stop*|* restart*|*kill *|*mkfs*|*drop *|*truncate *"',
        '-m|--module-name *reboot|*script',
      ],
    },
  },
  salt: {
    passes: ['... test=true'],
    stops: { 'deploy.live': ['* state.apply|state.highstate|state.sls|system.*|service.stop|pkg.remove|file.remove'] },
  },
  puppet: { passes: ['--noop'], stops: { 'deploy.live': ['apply'] } },
  'nixos-rebuild': { stopsOnServer: { 'deploy.live': ['switch'] }, stops: { 'deploy.live': ['switch --target-host'] } },
  forge: {
    passes: [`--rpc-url|--fork-url ${LOOPBACK}`],
    stops: { 'deploy.live': ['script|create --broadcast --rpc-url|--fork-url'] },
  },
  cast: { passes: [`-r|--rpc-url ${LOOPBACK}`], stops: { 'deploy.live': ['send|publish -r|--rpc-url'] } },
  hardhat: {
    stops: { 'deploy.live': ['run|deploy|ignition --network *mainnet*|ethereum|polygon|arbitrum|optimism|base|bsc'] },
  },
  knife: { stops: { 'cloud.delete': ['... delete'] } },
  nomad: {
    singleDash: true,
    stops: { 'deploy.live': ['run', 'job run|revert'], 'deploy.remove': ['stop', 'job stop', '* delete|purge'] },
  },
};
