//! Cloud and hosting services: what deletes buckets, instances, databases and repositories.

use super::{Level, Rule, Test};

pub const RULES: &[Rule] = &[
    Rule {
        id: "cloud-storage",
        level: Level::Ask,
        tests: &[Test::Is("
            aws s3 rm --recursive
            aws s3 rb
            aws s3 sync .. s3://* $ --delete
            aws s3api delete-bucket|delete-objects
            gsutil rm -r|-R|-a !-n
            gsutil rm .. *** !-n
            gsutil rb
            gsutil rsync -d !-n
            gcloud storage rm -r|-R|--recursive
            gcloud storage rsync --delete-unmatched-destination-objects
            az storage .. delete-batch|remove
            azcopy rm|remove --recursive
            rclone purge|delete|sync !-n|-i|--interactive
            s3cmd rb
            s3cmd del|rm -r|--recursive
            mc rb
            mc rm -r|--recursive
            supabase storage rm -r|--recursive")],
        says: "{detail} would delete stored files in bulk. {way_out}",
        way_out: "Do a dry run first, or name single files.",
        stops: "
            aws --profile prod s3 rb s3://shop --force
            aws s3 sync dist s3://shop --delete
            gsutil -m rm -r gs://shop
            rclone purge remote:shop",
        passes: "
            aws s3 rm s3://shop --recursive --dryrun
            aws s3 rm s3://shop/one.txt
            aws s3 sync dist s3://shop
            rclone sync -n dist remote:shop",
    },
    Rule {
        id: "cloud-resource",
        level: Level::Ask,
        tests: &[Test::Is("
            aws * delete-*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion|close-account !delete-message*|delete-object|delete-item|delete-tags|*-tagging|delete-change-set
            gcloud .. delete|destroy !config|create|list|describe|read|search|ssh
            bq rm
            az .. delete|purge !list|show|find|config
            azd down
            doctl .. delete|destroy|rm|del !auth
            hcloud|linode-cli|scw|vultr-cli|oci|ibmcloud|openstack .. delete|terminate !context
            heroku destroy|apps:destroy|apps:delete|addons:destroy|addons:remove|pg:reset|pg:backups:restore|pg:backups:delete|pg:copy
            fly destroy
            fly apps|app|volumes|volume|vol|machine|machines|postgres|pg|mpg|redis|storage destroy|delete|rm|remove
            vercel rm|remove
            vercel project|projects|domains|domain|env|dns rm|remove
            netlify sites:delete
            railway delete|down
            railway volume|environment|service delete
            supabase projects|branches delete
            firebase firestore:delete|firestore:databases:delete|database:remove|functions:delete|hosting:disable|hosting:sites:delete
            wrangler delete
            wrangler d1|queues|vectorize delete
            wrangler r2|kv|pages bucket|namespace|bulk|project delete
            wrangler kv:namespace|kv:bulk delete
            vault secrets disable
            vault kv destroy
            vault kv metadata delete
            op item|vault|document delete !--archive
            turso db|group destroy
            pscale database|branch delete
            neon projects|branches|databases delete|reset
            atlas clusters|projects delete")],
        says: "{detail} would delete a hosted resource and its data. {way_out}",
        way_out: "Check its name and its backups first.",
        stops: "
            aws --region eu-west-1 dynamodb delete-table --table-name orders
            gcloud beta compute instances delete web
            az sql db delete -n shop
            heroku pg:reset -a shop
            fly volumes destroy vol_1
            wrangler r2 bucket delete shop",
        passes: "
            aws ec2 describe-instances
            aws rds delete-db-instance help
            aws sqs delete-message --queue-url x
            gcloud config configurations delete old
            az group list --query delete
            fly deploy",
    },
    Rule {
        id: "cloud-repository",
        level: Level::Ask,
        tests: &[Test::Is("
            gh|glab repo|project|release|issue delete
            gh|glab api -X|--method=DELETE !*/comments/*|*/labels/*|*/caches*|*/reactions/*|*/requested_reviewers|*/assignees
            curl .. *api.github.com/repos/*|*/api/v4/projects/* -X|--request=DELETE !*/comments/*|*/labels/*
            gh repo sync --force
            npm|pnpm unpublish")],
        says: "{detail} would delete a repository or what was published from it. {way_out}",
        way_out: "Archive or deprecate it instead.",
        stops: "
            glab repo delete me/shop
            gh release delete v1 --cleanup-tag
            gh api -X DELETE repos/me/shop",
        passes: "
            gh pr merge 7 --delete-branch
            gh issue create --title 'repo delete'
            gh api repos/me/shop",
    },
];
