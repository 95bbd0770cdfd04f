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
            rclone purge|delete|sync !-n
            s3cmd rb
            s3cmd del|rm -r|--recursive
            mc rb
            mc rm -r|--recursive
            b2 delete-bucket|rm
            b2 bucket delete
            restic|borg forget|delete|prune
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
            doctl compute * .. d
            doctl kubernetes|apps|databases|projects|registry|vpcs .. d
            civo|exo|koyeb|render|northflank|qovery|porter|clever|upstash|avn|confluent|databricks|cloudflared .. delete|destroy|terminate|remove|rm !help|config|context|profile|apikey|run|exec|ssh
            xata|deployctl|modal|sanity|contentful|hf|huggingface-cli|velero|yc|hcp|nhost|appwrite|astra|tinybird .. delete|destroy|rm !help|config|context|profile|cache|run
            dokku|platform|upsun|terminus|aptible|scalingo|heroku *:destroy|*:delete|*:wipe|*:deprovision|destroy !config:*|*-cache:*
            cf delete|delete-*|d|ds|purge-*
            kamal remove
            surge teardown
            hcloud|linode-cli|scw|vultr-cli|oci|ibmcloud|openstack .. delete|terminate|destroy|rm !context
            heroku addons:remove|domains:clear|pg:reset|pg:backups:restore|pg:copy
            fly destroy
            fly apps|app|volumes|volume|vol|machine|machines|postgres|pg|mpg|redis|storage|orgs destroy
            vercel rm|remove
            vercel project|projects|domains|domain|env|dns|blob|integration-resource rm|remove|del
            netlify sites:delete
            railway delete|down
            railway volume|environment|service|project delete
            supabase projects|branches delete
            firebase projects:delete|firestore:delete|firestore:databases:delete|database:remove|functions:delete|hosting:disable|hosting:sites:delete|apphosting:backends:delete
            wrangler delete
            wrangler d1|queues|vectorize|hyperdrive|workflows delete
            wrangler r2|kv|pages bucket|namespace|bulk|project|key delete
            wrangler kv:namespace|kv:bulk delete
            vault secrets disable
            vault kv destroy
            vault kv metadata delete
            op item|vault|document delete !--archive
            amplify env remove
            turso db|group destroy
            pscale database|branch|backup delete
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
        id: "cloud-secret",
        level: Level::Ask,
        tests: &[Test::Is(
            "
            doppler projects|configs|environments|secrets delete
            infisical|phase secrets .. delete
            vault delete
            vault kv|namespace delete
            vault auth disable
            bw delete item|folder|attachment|org-collection
            bws secret|project delete
            pass|gopass|rbw|lpass|aws-vault|keepassxc-cli rm|remove|delete|rmdir
            chamber|credstash|berglas|teller|akeyless delete|delete-*
            security delete-generic-password|delete-internet-password|delete-keychain|delete-identity
            secret-tool clear
            keyring del
            gpg --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key
            gh|glab secret|variable delete
            heroku|dokku config:unset|config:remove|config:clear
            fly|supabase secrets unset
            netlify|eas env:unset|env:delete|env:remove|secret:delete
            railway variable delete
            wrangler .. secret delete
            firebase functions:secrets:destroy|functions:secrets:prune
            docker|sst|convex secret|env rm|remove
            pulumi|esc env rm
            dotnet user-secrets clear|remove",
        )],
        says: "{detail} would delete a stored secret, which may be its only copy. {way_out}",
        way_out: "Check that nothing uses it, or leave this to the user.",
        stops: "
            doppler projects delete shop --yes
            vault kv delete secret/db
            pass rm -r shop
            heroku config:unset STRIPE_KEY -a shop",
        passes: "
            doppler projects
            vault kv undelete -versions=2 secret/db
            gh secret list
            pass otp insert shop/admin",
    },
    Rule {
        id: "cloud-repository",
        level: Level::Ask,
        tests: &[Test::Is("
            gh|glab|tea repo|repos|project|release|issue|gist|codespace delete
            hub delete
            gem yank
            dotnet nuget delete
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
