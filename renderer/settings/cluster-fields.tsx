import { ListSetting, NumberSetting, TextSetting } from './setting-fields.tsx';

export function ClusterFields() {
  return (
    <>
      <TextSetting
        path="sandbox.kubernetes.kubeconfig"
        label="Kubeconfig"
        placeholder="The one that kubectl uses"
        code
      />
      <TextSetting
        path="sandbox.kubernetes.context"
        label="Context"
        placeholder="Its current one"
        code
      />
      <TextSetting
        path="sandbox.kubernetes.namespace"
        label="Namespace"
        hint={
          <>
            <code>boxseat cluster manifests</code> prints it, with its role, quota and network
            policies.
          </>
        }
        code
      />
      <TextSetting
        path="sandbox.image"
        label="Image"
        hint="The cluster’s nodes must be able to pull it."
        code
      />
      <TextSetting
        path="sandbox.kubernetes.image_pull_secret"
        label="Image pull secret"
        placeholder="None"
        code
      />
      <TextSetting
        path="sandbox.kubernetes.runtime_class"
        label="Runtime class"
        placeholder="The cluster’s own"
        code
      />
      <NumberSetting
        path="sandbox.kubernetes.cpu_millicores"
        label="CPU set aside for a job"
        unit="millicores"
      />
      <NumberSetting
        path="sandbox.kubernetes.memory_request_mb"
        label="Memory set aside for a job"
        unit="MB"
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
