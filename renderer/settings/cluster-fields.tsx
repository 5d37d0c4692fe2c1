import { ListSetting, NumberSetting, TextSetting } from './setting-fields.tsx';

export function ClusterFields() {
  return (
    <>
      <TextSetting
        path="sandbox.kubernetes.kubeconfig"
        label="Kubeconfig"
        hint="The path of the file that names the cluster and signs in to it."
        placeholder="The one that kubectl uses"
        code
      />
      <TextSetting
        path="sandbox.kubernetes.context"
        label="Context"
        placeholder="The kubeconfig’s current one"
        code
      />
      <TextSetting
        path="sandbox.kubernetes.namespace"
        label="Namespace"
        hint={
          <>
            Save, then create it with <code>boxseat cluster manifests | kubectl apply -f -</code>
          </>
        }
        code
      />
      <TextSetting
        path="sandbox.image"
        label="Image"
        hint="Push the job image to a registry that the nodes can reach, and name it here."
        code
      />
      <TextSetting
        path="sandbox.kubernetes.image_pull_secret"
        label="Image pull secret"
        hint="A Secret in the namespace, for a private registry."
        placeholder="None"
        code
      />
      <TextSetting
        path="sandbox.kubernetes.runtime_class"
        label="Runtime class"
        placeholder="The cluster’s own; gvisor for gVisor"
        code
      />
      <NumberSetting
        path="sandbox.kubernetes.cpu_millicores"
        label="CPU set aside for a job"
        hint="1,000 is one core."
        unit="millicores"
      />
      <NumberSetting
        path="sandbox.kubernetes.memory_request_mb"
        label="Memory set aside for a job"
        hint="It decides how many jobs fit on a node, and is not a limit."
        unit="MB"
      />
      <NumberSetting
        path="sandbox.kubernetes.start_timeout_secs"
        label="Wait for a Pod to start"
        unit="seconds"
      />
      <ListSetting
        path="sandbox.kubernetes.node_selector"
        label="Node selector"
        hint="One label=value on each line. With none, a job may run on any node."
        lines={2}
      />
      <TextSetting
        path="sandbox.kubernetes.cache_storage_class"
        label="Storage class for caches"
        placeholder="None: no cache outlasts its job"
        code
      />
    </>
  );
}
