// What Boxseat uses of the official client. The client is large, so this file is loaded on demand.
export {
  AuthorizationV1Api,
  BatchV1Api,
  CoreV1Api,
  createConfiguration,
  Exec,
  KubeConfig,
  NetworkingV1Api,
  ServerConfiguration,
  VersionApi,
  Watch,
} from '@kubernetes/client-node';
