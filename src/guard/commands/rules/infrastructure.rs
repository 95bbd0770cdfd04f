//! Infrastructure as code: what tears a stack down, or makes its tool forget it.

use super::{Level, Rule, Test};

pub const RULES: &[Rule] = &[
    Rule {
        id: "infra-destroy",
        level: Level::Ask,
        tests: &[Test::Is(DESTROYS), Test::After("terraform apply *", "terraform plan -destroy -out")],
        says: "{detail} would tear down deployed resources and their data. {way_out}",
        way_out: "Look at a plan or a preview first.",
        stops: "
            terraform -chdir=infra apply -destroy -auto-approve
            terragrunt run-all destroy
            tofu plan -destroy -out=all && tofu apply all
            pulumi destroy --yes
            npx serverless remove --stage prod",
        passes: "
            terraform plan -destroy -out plan
            terraform destroy -help
            terraform apply
            pulumi destroy --preview-only
            cdk diff",
    },
    Rule {
        id: "infra-state",
        level: Level::Ask,
        tests: &[Test::Is(
            "
            terraform state rm|push
            terraform workspace delete
            pulumi stack rm
            pulumi state delete",
        )],
        says: "{detail} would lose the record of what is deployed. {way_out}",
        way_out: "Save a copy of the state first.",
        stops: "
            tofu state rm aws_db_instance.main
            pulumi stack rm prod --force",
        passes: "
            terraform state rm -dry-run aws_db_instance.main
            terraform workspace select prod",
    },
];

const DESTROYS: &str = "
    terraform destroy|destroy-all
    terraform apply -destroy
    terragrunt run-all|run|stack .. destroy
    terragrunt run-all|run .. apply -destroy
    pulumi destroy
    cdk|aws-cdk|cdktf|vagrant destroy
    serverless|sls|sst remove
    sam|amplify delete
    copilot app|env|svc delete
    eb terminate
    nomad job stop -purge";
