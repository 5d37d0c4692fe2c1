/** `[sandbox.kubernetes]`. The image and the limits are those of `[sandbox]`. */
export interface KubernetesConfig {
  /** Absent means `$KUBECONFIG`, else `~/.kube/config`. */
  kubeconfig?: string;
  /** Absent means the kubeconfig's current one. */
  context?: string;
  namespace: string;
  runtime_class?: string;
  /** Each is `label=value`. */
  node_selector: string[];
  image_pull_secret?: string;
  /** What the scheduler sets aside for each job. */
  cpu_millicores: number;
  memory_request_mb: number;
  /** Absent means no caches that last. */
  cache_storage_class?: string;
  cache_volume_mb: number;
  start_timeout_secs: number;
  /** A Pod ends when it has not heard from the seat for this long. */
  abandon_after_secs: number;
}
