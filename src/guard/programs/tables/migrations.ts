import { valuesOf, type Arguments } from '../arguments.js';
import type { ProgramCall } from '../call.js';
import { isThrowawayName, namesProduction } from '../environment.js';
import type { Program, ProgramTable } from '../program.js';
import { queriesIn } from '../sql/clients.js';

/** The framework is told to use its test environment, and no address points somewhere else. */
function isTestEnvironment(args: Arguments, call: ProgramCall): boolean {
  // Rake takes its variables as arguments.
  const assigned = call.args.flatMap((arg) => /^[A-Z]+_ENV=(.*)/.exec(arg)?.[1] ?? []);
  const exported = Object.entries(call.env).flatMap(([name, value]) => (name.endsWith('_ENV') && value ? [value] : []));
  const address = call.env.DATABASE_URL?.split('?')[0]?.split('/').at(-1);
  const named =
    address === undefined ? [...assigned, ...exported, ...valuesOf(args, '-e --env --environment')] : [address];
  return named.length > 0 && named.every(isThrowawayName) && !namesProduction(call);
}

/** `resets` lose data on any database. `migrates` are everyday work, except on production. */
function migrator(resets: string[], migrates: string[], more: Program = {}): Program {
  return {
    ...more,
    stops: { 'database.reset': resets, ...more.stops },
    stopsInProduction: { 'database.production': migrates },
    isDisposable: isTestEnvironment,
  };
}

const rails = migrator(
  [
    '... db:drop*|db:reset*|db:purge*|db:truncate_all|db:rollback*|db:seed:replant',
    '... db:schema:load*|db:structure:load|db:migrate:reset|db:migrate:down*|db:migrate:redo*',
    '... db:migrate VERSION=0',
  ],
  ['... db:migrate|db:seed|db:setup'],
  {
    passes: ['-T|--tasks|-D|-n', 'generate|g'],
    stops: { 'publish.package': ['release'], 'secrets.print-stored': ['credentials:show'] },
  },
);

const django = migrator(['flush|reset_db|reset_schema', 'migrate * zero'], ['migrate !--plan|--check', 'loaddata'], {
  stops: { 'secrets.print-stored': ['diffsettings|print_settings'], 'database.send': ['dumpdata'] },
});
const sequelize = migrator(['db:drop|db:migrate:undo*|db:seed:undo*'], ['db:migrate|db:seed*']);
const typeorm = migrator(['schema:drop|migration:revert'], ['migration:run|schema:sync'], {
  inspect: queriesIn({ words: true }),
});
const laravel = migrator(
  [
    'migrate:fresh|migrate:refresh|migrate:reset|migrate:rollback|db:wipe|migration:fresh|migration:refresh|migration:reset|migration:rollback|db:truncate',
  ],
  ['migrate|db:seed|migration:run'],
  {
    passes: ['--pretend'],
    stops: { 'secrets.print-stored': ['config:show app|app.key|database|database.connections*|services*|mail'] },
  },
);
const upAndDown = migrator(['... down|down-to|drop|reset|redo|rollback|fresh|refresh !create !new'], ['... up'], {
  singleDash: true,
});

/** Migration tools and the frameworks that include one. */
export const MIGRATIONS: ProgramTable = {
  prisma: migrator(
    ['migrate reset', 'db push --force-reset|--accept-data-loss'],
    ['migrate deploy|dev|resolve', 'db push|seed'],
    {
      inspect: queriesIn({ fileFlags: '--file' }),
    },
  ),
  'drizzle-kit': migrator(['push|push:* --force'], ['push|migrate']),
  knex: migrator(['migrate:rollback|migrate:down'], ['migrate:latest|migrate:up|seed:run']),
  sequelize,
  typeorm,
  'typeorm-ts-node-commonjs': typeorm,
  'typeorm-ts-node-esm': typeorm,
  'mikro-orm': migrator(['schema:drop|schema:fresh -r|--run', 'migration:down|migration:fresh'], ['migration:up']),
  'node-pg-migrate': upAndDown,
  'db-migrate': upAndDown,
  'migrate-mongo': upAndDown,
  ace: laravel,

  'manage.py': django,
  'django-admin': django,
  django,
  alembic: migrator(['downgrade'], ['upgrade'], { passes: ['--sql'] }),
  flask: migrator(['db downgrade'], ['db upgrade'], { passes: ['--sql'] }),
  aerich: migrator(['downgrade'], ['upgrade']),
  yoyo: migrator(['rollback|reapply'], ['apply']),
  airflow: migrator(['db reset|downgrade|clean'], ['db migrate'], {
    stops: { 'secrets.print-stored': ['connections get|list'] },
  }),
  dbt: migrator([], ['run|build|seed|snapshot|run-operation -t|--target prod*|prd*']),

  rails,
  rake: rails,

  artisan: laravel,
  spark: laravel,
  console: migrator(
    [
      'doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d -f|--force',
      'doctrine:fixtures:load|d:f:l !--append',
      'doctrine:migrations:migrate|d:m:m prev|first|0',
      'doctrine:migrations:execute --down',
    ],
    ['doctrine:migrations:migrate|d:m:m', 'doctrine:schema:update --force'],
    {
      stops: {
        'secrets.print-stored': [
          'debug:dotenv|secrets:reveal',
          'secrets:list -r|--reveal',
          'debug:container --env-vars',
        ],
      },
    },
  ),
  phinx: migrator(['rollback'], ['migrate']),
  yii: migrator(['migrate/down|migrate/fresh|migrate/redo'], ['migrate']),
  drush: migrator(['... sql:drop|sql-drop|sql:create|sql:sync|sql-sync|site:install|si'], ['... updatedb|updb'], {
    stops: { 'secrets.print-stored': ['... sql:connect|sql-connect', '--show-passwords'] },
  }),

  mix: migrator(['... ecto.drop|ecto.reset|ecto.rollback|ash.reset'], ['ecto.migrate'], {
    stops: { 'publish.package': ['hex.publish'], 'publish.withdraw': ['hex.retire'] },
  }),
  'dotnet-ef': migrator(['database drop', 'database update 0'], ['database update']),
  flyway: migrator(['... clean|undo'], ['... migrate'], { singleDash: true }),
  liquibase: migrator(['... drop-all|dropAll|rollback|rollback-*|rollbackCount|rollbackToDate !*-sql'], ['... update']),
  diesel: migrator(['database reset|drop', 'migration revert|redo'], ['migration run']),
  sqlx: migrator(['database|db drop|reset', 'migrate revert'], ['migrate run']),
  'sea-orm-cli': upAndDown,
  migrate: upAndDown,
  goose: upAndDown,
  dbmate: upAndDown,
  'sql-migrate': upAndDown,
  sqitch: migrator(['revert|rebase'], ['deploy']),
  hasura: migrator(['migrate apply --down', 'metadata clear'], ['migrate|metadata apply']),
};
