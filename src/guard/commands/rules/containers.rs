//! Containers and clusters: what removes volumes, namespaces and other holders of state.

use super::{Level, Rule, Test};

pub const RULES: &[Rule] = &[
    Rule {
        id: "container-volume",
        level: Level::Ask,
        tests: &[Test::Is(
            "
            docker volume rm|remove|prune
            docker compose down|rm -v|--volumes
            docker-compose down|rm -v|--volumes
            docker system prune --volumes
            podman system reset
            podman machine rm|reset
            colima|limactl delete
            supabase stop --no-backup
            ddev delete
            lando destroy",
        )],
        says: "{detail} would delete volumes and the data in them. {way_out}",
        way_out: "Stop or remove the containers alone, or back the data up first.",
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
        tests: &[Test::Is(CLUSTER), Test::After("kubectl delete \u{FFFC}", LISTS_STATE)],
        says: "{detail} would remove part of a cluster, with what is stored in it. {way_out}",
        way_out: "Check it with `--dry-run`, or scale it down instead.",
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
    kubectl delete ns|namespace*|ns/*|project|projects|node|nodes|node/*|crd|crds|crd/*|customresourcedefinition*
    kubectl delete pv|pvc*|pv/*|pv,*|*,pvc*|persistentvolume*|sts|sts/*|statefulset*|secret*|deploy*|all|all,*
    kubectl drain --delete-emptydir-data|--delete-local-data
    kubectl delete --all|-A|--all-namespaces
    kubectl delete -k|--kustomize|-f|--filename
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

/// As in `kubectl get pvc -o name | xargs kubectl delete`.
const LISTS_STATE: &str = "kubectl get ns|namespace*|pv|pvc|persistentvolume*";
