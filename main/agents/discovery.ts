import { basename, join } from 'node:path';
import type { FoundAgent, ProviderView } from '../api/views/agents.ts';
import type { Home } from '../home/home.ts';
import { reasonOf } from '../platform/problem.ts';
import { findProgram } from '../sandbox/find-program.ts';
import { apisOf } from './credentials.ts';
import { mcpSecretName } from './model-keys.ts';
import { type AgentSpec, agentSpec, PRESETS } from './presets.ts';
import {
  type Environment,
  findProvider,
  isReadyProvider,
  providerIds,
  type ProviderSources,
  speaking,
} from './providers.ts';

/** Named after the program, which is all that an argv says of it. */
export function adapterDir(home: Home, program: string): string {
  return join(home.adaptersDir, program);
}

/** The adapter that the app installed comes first, since it is the release that was tested. */
export async function locate(
  { argv: [program] }: AgentSpec,
  home: Home,
  env: Environment,
): Promise<string | undefined> {
  if (!program || basename(program) !== program) return program;
  return findProgram(program, env, [join(adapterDir(home, program), 'node_modules', '.bin')]);
}

/** Undefined for an agent that speaks to several, or to none that the proxy can follow. */
export function makerOf({ preset }: AgentSpec): string | undefined {
  return preset?.apis.length === 1 ? preset.apis[0]?.kind : undefined;
}

/** The presets and the operator's own agents, found or not. */
export function discoverAgents(home: Home, sources: ProviderSources): Promise<FoundAgent[]> {
  const { config, env, savedKey } = sources;
  const ids = new Set([...PRESETS.keys(), ...Object.keys(config.agents)]);
  const usable = discoverProviders(sources).flatMap(({ id, problem }) =>
    problem ? [] : findProvider(id, sources),
  );
  return Promise.all(
    [...ids].map(async (id): Promise<FoundAgent> => {
      const spec = agentSpec(id, config);
      const { preset, settings } = spec;
      // An install cannot mend a command that runs some other copy.
      const adapter = spec.argv[0] === preset?.argv[0] ? preset?.adapter : undefined;
      const variables = preset?.unproxiedKeyVariable
        ? [preset.unproxiedKeyVariable]
        : (preset?.apis.flatMap((api) => Object.keys(api.keyVariables)) ?? []);
      const servers = Object.entries(settings.mcp_servers ?? {});
      return {
        id,
        label: preset?.id === id ? preset.label : id,
        preset: preset?.id,
        program: await locate(spec, home, env),
        installable: adapter && `${adapter.name}@${adapter.version}`,
        keyVariable: preset?.unproxiedKeyVariable ?? preset?.apis[0]?.usualKeyVariable,
        keyInEnvironment: variables.some((name) => env[name]),
        hasKey: savedKey(id) !== undefined,
        signIn: preset?.signIn ?? "Choose a provider for it, and give that provider's key.",
        providers: usable.filter((one) => speaking(one, apisOf(preset))).map((one) => one.id),
        maker: makerOf(spec),
        efforts: preset?.efforts ?? [],
        settings,
        mcpSecrets: servers.flatMap(([name, { url }]) =>
          url && savedKey(mcpSecretName(id, name, url)) ? name : [],
        ),
      };
    }),
  );
}

export function discoverProviders(sources: ProviderSources): ProviderView[] {
  return providerIds(sources.config).map((id) => {
    const ready = isReadyProvider(id);
    try {
      const { label, api, baseUrl, keySource } = findProvider(id, sources);
      return { id, label, ready, api: api.kind, baseUrl, keySource };
    } catch (error) {
      return { id, label: id, ready, problem: reasonOf(error) };
    }
  });
}
