//! Infrastructure as code: what tears a stack down, or makes its tool forget it.

use crate::app::guard::commands::case::Case;
use crate::app::guard::commands::rule::{Rule, Test};
use crate::app::policy::Level;

pub const RULES: &[Rule] = &[
    Rule {
        id: "infra-destroy",
        level: Level::Ask,
        test: Test::Code(|case| case.is(DESTROYS).or_else(|| applies_destroy_plan(case))),
        says: "{} would tear down deployed resources and their data. Look at a plan or a preview first.",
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
        test: Test::Is(
            "
            terraform|tofu|terragrunt state rm|push !-dry-run
            terraform|tofu|terragrunt workspace delete
            pulumi stack rm
            pulumi state delete",
        ),
        says: "{} would lose the record of what is deployed. Save a copy of the state first.",
        stops: "
            tofu state rm aws_db_instance.main
            pulumi stack rm prod --force",
        passes: "
            terraform state rm -dry-run aws_db_instance.main
            terraform workspace select prod",
    },
];

const DESTROYS: &str = "
    terraform|tofu|terragrunt destroy|destroy-all
    terraform|tofu|terragrunt apply -destroy
    terragrunt run-all|run|stack .. destroy
    terragrunt run-all|run .. apply -destroy
    pulumi destroy|down
    cdk|aws-cdk|cdktf|vagrant destroy
    serverless|sls|sst remove
    sam|amplify delete
    copilot app|env|svc delete
    eb terminate
    nomad job stop -purge";

fn applies_destroy_plan(case: &Case) -> Option<String> {
    let plans_it = |earlier: Case| earlier.is("terraform|tofu plan -destroy -out").is_some();
    case.is("terraform|tofu apply *").filter(|_| case.earlier().any(plans_it))
}
