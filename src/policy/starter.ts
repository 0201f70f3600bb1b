/** Every setting is commented out, so the file changes nothing until a person does. Lines of prose start with ##. */
export const STARTER_POLICY: string = `## Countersign's policy. The defaults need no tuning: take the # off only what you want to change.
## Then run \`countersign policy lint\` to try it, and \`countersign trust\` to let it loosen anything.

# [guard]
## Branches that others work on, beside the built-in ones.
# shared_branches = ["integration/*"]
## What a build makes again, so that deleting it loses nothing.
# rebuildable = ["generated/**"]

## A rule of your own matches a program and its arguments, however the command is wrapped.
## a|b is a choice, * is any text, ... is any words, and !--flag must be absent.
# [[rules]]
# id = "no-live-seed"
# reason = "Seeding the live shop overwrites its catalogue."
# remedy = "Seed staging, with --env staging."
# commands = ["shopctl seed|import --env live"]
# examples.stops = ["shopctl --env=live seed"]
# examples.passes = ["shopctl seed --env staging"]

## Or it matches what happens to files, whichever tool does it: read, write or delete.
# [[rules]]
# id = "frozen-migrations"
# decision = "deny"
# reason = "These migrations have already run in production."
# write = ["db/migrations/released/**"]
# examples.stops = ["echo x > db/migrations/released/001.sql"]
# examples.passes = ["cat db/migrations/released/001.sql"]

## An exception lifts one rule for whole commands, or for paths. \`countersign rules\` lists the ids.
# [[exceptions]]
# rule = "containers.volumes"
# reason = "The test stack's volumes hold only fixtures."
# commands = ["docker compose -f compose.test.yml down -v"]
# examples.passes = ["docker compose -f compose.test.yml down -v"]
# examples.stops = ["docker compose down -v"]

# [sensitive]
## Files that must never be committed, beside the built-in ones.
# forbidden_files = ["exports/*.csv"]

## The checks that prove an agent's claims, where the project's own files do not make them plain.
# [commands]
# test = "npm test"
# lint = "npm run lint"

## What "done" needs after each type of change. The type is inferred from the diff.
# [proofs]
# commit = ["no_secrets"]
# code = ["tests_pass", "no_secrets"]
# dependency = ["tests_pass", "dependencies_reviewed"]
# migration = ["tests_pass", "rollback_tried"]
# ui = ["tests_pass", "seen_in_browser"]
# docs = ["no_secrets"]
# release = ["tests_pass", "build_passes", "release_signed_off"]

## How each is met. A proof with no recipe waits for \`countersign attest\`.
# [verify_recipes]
# no_secrets = { kind = "secrets" }
# tests_pass = { kind = "check", check = "tests" }
# build_passes = { kind = "adapter", adapter = "build" }
# release_signed_off = { kind = "manual", by = "person" }

# [[adapters]]
# name = "build"
# cmd = "npm run build"
`;
