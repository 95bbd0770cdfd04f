//! Commands that print secrets which masking can't know, because no file here holds them.

mod selection;

use selection::{is_seen, is_seen_whole, remote_environment, shows_sensitive_output};

use super::{Level, Rule, Test};

const SAYS: &str = "{detail} would print a secret that masking doesn't know. {way_out}";
const WAY_OUT: &str = "Capture it in a variable with `$(...)`, pipe it to the program that needs it, or save it with `| {cc} set FILE KEY --stdin`.";

pub const RULES: &[Rule] = &[
    Rule {
        id: "print-token",
        level: Level::Deny,
        tests: &[Test::When("
            gh auth token
            cc-redact use
            gh|glab auth status -t|--show-token
            gh|glab config get *token
            gh auth git-credential get
            git credential fill
            git credential-* get
            docker-credential-desktop|docker-credential-osxkeychain|docker-credential-pass|docker-credential-ecr-login get
            npm token create
            npm|pnpm|yarn config get *authToken|*_auth|*_password
            heroku auth:token|authorizations:create|authorizations:info
            fly auth token
            fly tokens create
            firebase login:ci
            wrangler|doctl auth token
            turso .. tokens|api-tokens create|mint
            oc whoami -t|--show-token
            argocd account generate-token
            kubeadm token create|list
            rclone config show|dump
            gpg --export-secret-keys|--export-secret-subkeys !-o|--output
            wg showconf
            nmcli -s|--show-secrets", is_seen)],
        says: SAYS,
        way_out: WAY_OUT,
        stops: r#"
            gh auth token | head -1
            t=$(gh auth token); echo "token: $t"
            gh auth token > /tmp/t && cat /tmp/t
            export V=$(gh auth token); env | grep ^V=
            V=$(gh auth token); export V; export -p
            set -euxo pipefail; V=$(gh auth token)
            V=$(gh auth token); set -o xtrace; login "$V"
            echo host=github.com | git credential fill"#,
        passes: r#"
            GH_TOKEN=$(gh auth token) npm test
            gh auth token | cc-redact set .env GITHUB_TOKEN --stdin
            gh auth token | wc -c
            V=$(gh auth token); env
            export V=$(gh auth token); env | grep NODE_; env | cut -d= -f1
            set -x; gh auth token | docker login --password-stdin; set +x; V=$(gh auth token)
            set -x; export $(xargs < .env); env
            gh auth token > /dev/null && echo ok
            t=$(gh auth token); echo "${#t} ${t:+set}"
            curl -H "Authorization: Bearer $(gh auth token)" https://example.com"#,
    },
    Rule {
        id: "print-cloud",
        level: Level::Deny,
        tests: &[Test::When(CLOUD, is_seen_whole)],
        says: SAYS,
        way_out: WAY_OUT,
        stops: "
            aws --profile prod secretsmanager get-secret-value --secret-id db | jq -r .SecretString
            aws ssm get-parameter --name /db --with-decryption
            gcloud secrets versions access latest --secret db
            az keyvault secret show --name db --vault-name shop
            eval $(aws configure export-credentials --format env) && env | grep AWS
            source <(aws configure export-credentials --format env); echo $AWS_SESSION_TOKEN
            heroku config -a shop",
        passes: "
            aws secretsmanager list-secrets
            aws secretsmanager get-secret-value --secret-id db --query ARN
            aws configure get region
            eval $(aws configure export-credentials --format env) && echo $AWS_REGION
            az account get-access-token --query expiresOn
            heroku config:get NODE_ENV
            fly secrets list",
    },
    Rule {
        id: "print-cluster",
        level: Level::Deny,
        tests: &[Test::When(CLUSTER, is_seen_whole), Test::Code(remote_environment)],
        says: SAYS,
        way_out: WAY_OUT,
        stops: "
            kubectl -n shop get secrets -ojson
            kubectl get secret/db -o jsonpath='{.data.password}' | base64 -d
            kubectl exec web -- env
            doppler run -- printenv",
        passes: "
            kubectl get secrets -o name
            kubectl describe secret db
            kubectl get secret db -o jsonpath='{.metadata.name}'
            kubectl get secret db -o yaml | kubectl apply -n other -f -
            kubectl exec web -- printenv NODE_ENV
            printenv",
    },
    Rule {
        id: "print-vault",
        level: Level::Deny,
        tests: &[Test::When("
            vault kv get
            vault read !sys/*|*/config|*/role/*|*/roles/*
            vault token create
            vault print token
            vault unwrap
            vault operator init
            op read !-o|--out-file
            op inject !-o|--out-file
            op item get --reveal|--otp|--fields|--field
            op item get --format=json
            op document get !-o|--out-file
            op signin --raw
            bw get password|item|totp|notes
            bw list items
            bw export --raw
            bw unlock
            bws secret get|list
            rbw get
            lpass show|export
            pass|gopass show|otp|cat|grep|generate !-c|--clip !insert|add|append|validate
            pass|gopass */* !-c|--clip !ls|list|find|insert|edit|rm|mv|cp|git|init|generate|show|otp|add|remove|delete|copy|rename|search
            keepassxc-cli show -s|--show-protected|-a
            doppler secrets $ !--only-names
            doppler secrets get|substitute
            doppler secrets download --no-file
            doppler configure get token
            doppler configs tokens create
            infisical secrets $
            infisical secrets get
            infisical export !--output-file
            chamber read|export|env
            credstash get|getall
            teller env|export
            sops -d|--decrypt !-i|--in-place|--output
            sops decrypt !-i|--in-place|--output
            ansible-vault view
            ansible-vault decrypt --output=-
            dotenvx get
            dotenvx decrypt --stdout
            dotenvx keypair
            rails|rake credentials:show|credentials:fetch|secrets:show|encrypted:show
            dotnet user-secrets list
            security find-generic-password|find-internet-password -w|-g
            security dump-keychain -d
            secret-tool lookup|search
            keyring get
            aws-vault export", is_seen)],
        says: SAYS,
        way_out: WAY_OUT,
        stops: "
            vault read -field=value secret/db
            op read op://shop/db/password
            pass shop/db
            doppler secrets -p shop
            sops -d secrets.enc.yaml | grep password
            security find-generic-password -ws shop",
        passes: "
            vault kv metadata get secret/db
            op item list
            op run -- npm test
            pass ls shop/db
            doppler secrets set A=1
            sops -d secrets.enc.yaml | yq keys
            security find-generic-password -s shop",
    },
    Rule {
        id: "print-state",
        level: Level::Deny,
        tests: &[Test::When(STATE, is_seen), Test::When("terraform output", shows_sensitive_output)],
        says: SAYS,
        way_out: WAY_OUT,
        stops: "
            terraform output -raw db_password
            terraform state pull
            terraform output -json
            terraform output -json | jq -r .db_password.value
            terraform output -json | jq '.[].value'
            pulumi stack output --show-secrets",
        passes: "
            terraform output
            terraform output -raw bucket_name
            terraform output -json vpc_id
            terraform output -json | jq -r .url.value
            terraform state pull > /tmp/backup.tfstate",
    },
];

const CLOUD: &str = "
    aws configure get *secret*|*token*
    aws configure export-credentials
    aws secretsmanager get-secret-value|batch-get-secret-value
    aws ssm get-parameter* --with-decryption
    aws sts get-session-token|get-federation-token|assume-role*
    aws iam create-access-key|create-service-specific-credential
    aws ecr|ecr-public|codeartifact get-login*|get-authorization-token
    aws eks get-token
    aws sso get-role-credentials
    aws rds generate-db-auth-token
    aws kms decrypt|generate-data-key
    aws ec2 create-key-pair|get-password-data
    aws apigateway get-api-key* --include-value|--include-values
    gcloud .. auth .. print-*
    gcloud .. secrets versions access !--out-file
    gcloud .. api-keys get-key-string
    gcloud config config-helper
    az account get-access-token
    az keyvault secret show
    az .. keys|credential|credentials|appsettings|connection-string|admin-key list|show|renew|reset !ad
    az .. show-connection-string|list-keys|list-connection-strings|list-publishing-*|generate-sas
    az ad sp create-for-rbac
    az ad .. credential reset
    az acr login -t|--expose-token
    az aks get-credentials -f|--file=-
    azd env get-values
    doctl databases connection
    doctl kubernetes cluster kubeconfig show
    doctl registry docker-config
    heroku config $
    heroku config:get *_url|*_uri|*key*|*secret*|*token*|*password*|*dsn
    heroku pg:credentials:url|redis:credentials
    railway variables|variable|vars $ !--set
    railway variables|variable|vars list
    netlify env:get
    netlify env:list --plain|--json
    supabase projects api-keys
    firebase functions:secrets:access|functions:config:get|apphosting:secrets:access
    glab variable get|export
    neon connection-string
    pscale password create
    stripe config --list";

const CLUSTER: &str = "
    kubectl get secret|secrets|secret/*|secrets/*|secret,*|secrets,*|*,secret|*,secrets -o|--output=yaml|json*|go-template*|template*|custom-columns*
    kubectl get secret|secrets|secret/*|secrets/* --template
    kubectl config view --raw|--flatten
    kubectl create token
    kubectl view-secret *
    oc extract secret/* --to=-
    argocd admin initial-password";

const STATE: &str = "
    terraform state pull
    pulumi --show-secrets
    pulumi config get *password*|*secret*|*token*|*key
    pulumi|esc env open
    sst secret|secrets list|get";
