//! Databases: statements, flushes and resets that destroy data.

use std::path::PathBuf;

use super::{Case, Harm, Level, Rule, Test};
use crate::app::guard::commands::{loss, sql};
use crate::app::shell::{Arg, Fact, fits};

pub const RULES: &[Rule] = &[
    Rule {
        id: "database-sql",
        level: Level::Ask,
        tests: &[Test::Code(statement)],
        says: "{detail} would destroy data in the database. {way_out}",
        way_out: "Dump it first, or narrow the statement.",
        stops: r#"
            psql -h db -c 'drop table users cascade'
            psql -c 'DROP DATABASE test_shop; DROP DATABASE shop'
            psql -c 'DROP TABLE test_results'
            mysql shop -e"TRUNCATE orders"
            echo 'DELETE FROM users WHERE 1=1;' | sqlite3 shop.db
            psql <<< 'BEGIN; UPDATE users SET admin = true; COMMIT;'
            wrangler d1 execute shop --command='ALTER TABLE users DROP COLUMN mail'"#,
        passes: r#"
            psql -c 'DELETE FROM users WHERE id = 7'
            psql -c "SELECT 'x; DROP TABLE users' -- ; TRUNCATE x"
            psql -c 'BEGIN; DELETE FROM users; ROLLBACK;'
            psql -c 'DROP DATABASE IF EXISTS test_shop'
            psql -c 'EXPLAIN DELETE FROM users'
            psql -c 'CREATE TEMP TABLE t (x int); DROP TABLE t'
            psql -c 'ALTER TABLE users ALTER mail DROP NOT NULL'
            sqlite3 /tmp/scratch.db 'DROP TABLE t'"#,
    },
    Rule {
        id: "database-drop",
        level: Level::Ask,
        tests: &[Test::When(DROPS, is_real_data), Test::Code(in_code)],
        says: "{detail} would destroy data in the database. {way_out}",
        way_out: "Dump it first, or remove only the records meant.",
        stops: "
            dropdb shop
            redis-cli -n 2 flushdb
            echo FLUSHALL | redis-cli
            redis-cli --scan | xargs redis-cli del
            mongosh shop --eval 'db.users.deleteMany({ })'
            rails runner 'User.delete_all'
            curl -XDELETE localhost:9200/products",
        passes: "
            dropdb --if-exists shop_test
            redis-cli get flushall
            redis-cli del session:7
            mongosh shop --eval 'db.users.deleteMany({stale: true})'
            curl -X DELETE localhost:3000/users/7",
    },
    Rule {
        id: "database-reset",
        level: Level::Ask,
        tests: &[Test::When(RESETS, is_real_data)],
        says: "{detail} would drop the database's tables and their data. {way_out}",
        way_out: "Apply a new migration instead, or dump it first.",
        stops: "
            pnpm prisma migrate reset -f
            bundle exec rake db:create db:schema:load
            python manage.py migrate shop zero
            uv run alembic -c a.ini downgrade base
            mix ecto.reset
            dotnet ef database drop -f
            ./gradlew flywayClean
            npm run db:reset",
        passes: "
            npx prisma db push
            RAILS_ENV=test bin/rails db:reset
            php artisan migrate:fresh --env=testing
            alembic downgrade base --sql
            python manage.py sqlflush
            npm run db:migrate",
    },
];

const DROPS: &str = "
    dropdb|pg_dropcluster|pg_resetwal
    pg_restore -c|--clean -d|--dbname
    mysqladmin|mariadb-admin drop
    mongorestore --drop !--dryRun
    redis-cli flushall|flushdb
    redis-cli del|unlink \u{FFFC}
    etcdctl del --prefix|--from-key
    nodetool truncate*
    influx bucket delete
    kafka-topics|kafka-topics.sh --delete
    rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost
    celery purge
    curl .. *:9200/*|*.es.amazonaws.com/* -X|--request=DELETE !*/_doc/*|*/_search/*|*/_pit";

const RESETS: &str = "
    prisma migrate reset
    prisma db push --force-reset|--accept-data-loss
    drizzle-kit push* --force
    sequelize|sequelize-cli db:drop|db:migrate:undo:all|db:seed:undo:all
    typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm schema:drop
    knex migrate:rollback --all
    mikro-orm|mikro-orm-esm schema:drop|schema:fresh|migration:fresh !-d|--dump
    ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate
    supabase db reset
    rails|rake|hanami .. db:drop*|db:reset*|db:purge*|db:schema:load*|db:structure:load|db:migrate:reset|db:truncate_all|db:seed:replant|db:setup !-T|--tasks|-D|--describe|-n
    rails|rake db:migrate .. VERSION=0
    manage.py flush|reset_db|reset_schema
    manage.py migrate * zero !--plan|--fake
    alembic downgrade base !--sql
    flask db downgrade base !--sql
    artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe
    console|symfony .. doctrine:database:drop|doctrine:schema:drop !--dump-sql
    console|symfony .. doctrine:fixtures:load !--append
    wp db reset|drop|clean
    wp site empty
    drush sql-drop|sql:drop
    mix .. ecto.drop*|ecto.reset*|ash.reset
    mix ecto.rollback --all
    migrate drop
    migrate down $
    goose .. reset
    goose .. down-to 0
    dbmate drop
    atlas schema clean
    soda|buffalo .. drop|reset
    flyway clean
    liquibase drop-all|dropAll
    mvn|mvnw .. flyway:clean|liquibase:dropAll
    gradle|gradlew .. *flywayClean|*dropAll
    dotnet ef database drop
    dotnet ef database update 0
    dotnet-ef database drop
    diesel database reset|drop
    diesel migration revert|redo -a|--all
    sqlx database|db reset|drop
    cargo sqlx database|db reset|drop
    sea-orm-cli migrate fresh|refresh|reset
    npm run db:reset|db:drop|db:wipe
    make|just|task .. db-reset|db-drop|db-wipe|db:reset|reset-db|drop-db
    db:reset|db:drop|db:wipe";

/// A test database is made to be thrown away.
fn is_real_data(&Case { call, .. }: &Case) -> bool {
    let sets_test =
        |(name, value): &(String, Arg)| name.ends_with("_ENV") && fits("test|testing", &value.text);
    let names_test = |arg: &Arg| fits("*_ENV=test|--env=test|--env=testing", &arg.text);
    let drops_test =
        call.program == "dropdb" && call.args.last().is_some_and(|name| fits(sql::TEST_DATABASE, &name.text));
    !call.env.iter().any(sets_test) && !call.args.iter().any(names_test) && !drops_test
}

fn statement(case: &Case) -> Vec<Harm> {
    if !case.facts.has(Fact::Sql) || case.is_inert() {
        return Vec::new();
    }
    let operands = &case.facts.options.operands;
    let file =
        case.facts.has(Fact::DatabaseFile).then(|| operands.first().filter(|file| file.text != ":memory:"));
    let path = file.flatten().map(|file| case.call.path(file));
    let is_scratch = |path: &PathBuf| case.call.is_local() && loss::is_temporary(case, path);
    if file.is_some() && path.as_ref().is_none_or(is_scratch) {
        return Vec::new();
    }
    // `-c` may be given several times, for one session.
    let texts = case.facts.values(Fact::Sql).chain(operands.iter().copied()).chain(case.call.stdin());
    let kind = sql::destructive(&Vec::from_iter(texts.map(Arg::as_str)).join("\n;"));
    Vec::from_iter(kind.map(|kind| Harm { path, ..Harm::new(kind) }))
}

/// The calls in a database's own shell, or a framework's, that take everything.
fn in_code(case: &Case) -> Vec<Harm> {
    const CALLS: &str = "*.dropDatabase(*|*.drop()*|*.deleteMany({})*|*.deleteMany()*|*.remove({})*|*.all().delete()*|*::truncate()*";
    let Some(language) = case.facts.get(Fact::Console).filter(|_| !case.is_inert()) else {
        return Vec::new();
    };
    let is_redis = language == "redis";
    let texts = case.call.args.iter().filter(|_| !is_redis).chain(case.call.stdin());
    let mut lines = texts.flat_map(|code| code.text.lines()).map(without_strings);
    let takes_all = |line: String| match is_redis {
        true => fits("flushall*|flushdb*", &line),
        false => {
            fits(CALLS, &line) || (fits("*.delete_all*|*.destroy_all*", &line) && !line.contains("where"))
        }
    };
    Vec::from_iter(lines.any(takes_all).then(|| Harm::new(format!("`{}`", case.call.program))))
}

/// A line of code without its spaces and what stands in quotes.
fn without_strings(line: &str) -> String {
    line.split(['"', '\'']).step_by(2).collect::<Vec<_>>().join("''").replace(' ', "")
}
