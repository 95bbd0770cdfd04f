//! Containers and clusters: what removes volumes, namespaces and other holders of state.

use crate::app::guard::commands::case::Case;
use crate::app::guard::commands::rule::{Rule, Test};
use crate::app::policy::Level;

pub const RULES: &[Rule] = &[
    Rule {
        id: "container-volume",
        level: Level::Ask,
        test: Test::Is(
            "
            docker|podman|nerdctl|finch volume rm|remove|prune
            docker|podman|nerdctl|finch compose down|rm -v|--volumes
            docker-compose|podman-compose down|rm -v|--volumes
            docker|podman|nerdctl|finch system prune --volumes
            podman system reset
            podman machine rm|reset
            colima|limactl delete
            supabase stop --no-backup
            ddev delete
            lando destroy",
        ),
        says: "{} would delete volumes and the data in them. Stop or remove the containers alone, or back the data up first.",
        stops: "
            docker compose -f dev.yml down --remove-orphans --volumes
            docker-compose down -vt 5
            docker volume ls -q | xargs docker volume rm
            podman system prune -af --volumes",
        passes: "
            docker compose down --rmi local
            docker compose run -v ./a:/a web rm /a/x
            docker volume inspect rm
            docker rm -f web
            docker image prune -f",
    },
    Rule {
        id: "container-cluster",
        level: Level::Ask,
        test: Test::Code(|case| case.is(CLUSTER).or_else(|| deletes_listed(case))),
        says: "{} would remove part of a cluster, with what is stored in it. Check it with `--dry-run`, or scale it down instead.",
        stops: "
            kubectl --context prod delete ns shop
            kubectl delete -n shop pvc/data-0
            kubectl delete pods --all
            kubectl get pvc -o name | xargs kubectl delete
            helm uninstall shop",
        passes: "
            kubectl delete pod web-0
            kubectl delete ns shop --dry-run=client
            kubectl rollout restart deploy/web
            helm upgrade --install shop .",
    },
];

const CLUSTER: &str = "
    kubectl|oc|k delete ns|namespace*|ns/*|project|projects|node|nodes|node/*|crd|crds|crd/*|customresourcedefinition*
    kubectl|oc|k delete pv|pvc*|pv/*|pv,*|*,pvc*|persistentvolume*|sts|sts/*|statefulset*|secret*|deploy*|all|all,*
    kubectl|oc|k drain --delete-emptydir-data|--delete-local-data
    kubectl|oc|k delete --all|-A|--all-namespaces
    kubectl|oc|k delete -k|--kustomize|-f|--filename
    helm uninstall|delete|del|un
    helmfile destroy|delete
    argocd app delete
    flux uninstall
    docker stack rm|remove|down
    minikube delete
    kind delete cluster*
    k3d cluster delete
    eksctl|kops delete
    kubeadm reset";

/// `kubectl get pvc -o name | xargs kubectl delete`
fn deletes_listed(case: &Case) -> Option<String> {
    let lists_state =
        |earlier: Case| earlier.is("kubectl|oc|k get ns|namespace*|pv|pvc|persistentvolume*").is_some();
    case.is("kubectl|oc|k delete \u{FFFC}").filter(|_| case.earlier().any(lists_state))
}
