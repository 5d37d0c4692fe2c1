import * as z from 'zod/mini';
import type { ModelList } from '../api/views/agents.ts';
import type { Clock } from '../platform/clock.ts';
import { messageOf, Problem, reasonOf } from '../platform/problem.ts';
import { requestJson } from '../platform/request-json.ts';
import { findCredentials } from './credentials.ts';
import { ANTHROPIC, keyHeaders } from './model-apis.ts';
import { agentSpec } from './presets.ts';
import { findProvider, type Provider, type ProviderSources } from './providers.ts';
import { hideKey } from './relay.ts';
import { lenient, modelName } from './token-meter.ts';

const LARGEST_LIST_BYTES = 8 * 1024 * 1024;
const geminiModel = z.object({
  name: modelName,
  supportedGenerationMethods: lenient(z.array(z.string())),
});
const modelList = z.union([
  // Ollama gives null before its first model is pulled.
  z.object({ data: z.nullable(z.array(z.object({ id: modelName }))) }),
  z.object({ models: z.array(geminiModel) }),
]);

/** `listedByAgent` is from its last probe, and says nothing of another provider's models. */
export async function modelsFor(
  choice: { agentId?: string; provider?: string; listedByAgent: string[] },
  sources: ProviderSources,
  clock: Clock,
): Promise<ModelList> {
  const { agentId = '', provider } = choice;
  const own = provider ? [] : choice.listedByAgent;
  try {
    const spec = { ...agentSpec(agentId, sources.config), settings: {} };
    const asked = provider
      ? [findProvider(provider, sources)]
      : findCredentials(spec, sources).providers;
    const lists = await Promise.all(asked.map((one) => listModels(one, clock)));
    return { models: [...new Set([...own, ...lists.flat()])] };
  } catch (error) {
    return { models: own, problem: reasonOf(error) };
  }
}

/** Asks the provider, which costs nothing, and so also tests its address and key. */
async function listModels(provider: Provider, clock: Clock): Promise<string[]> {
  const { api, baseUrl, label, key, keyHeader } = provider;
  const refuse = (cause: string, fix: string) =>
    new Problem('models_unlisted', `${label} did not list its models: ${hideKey(cause, key)}.`, {
      fix,
    });
  const checkAddress = `Check that it is running, and serves the ${api.label} API at ${baseUrl}.`;
  const headers = {
    ...keyHeaders(keyHeader, key),
    ...(api === ANTHROPIC && { 'anthropic-version': '2023-06-01' }),
  };
  const request = { clock, headers, largestBytes: LARGEST_LIST_BYTES };
  const { status, json } = await requestJson(new URL(baseUrl + api.modelsPath), request).catch(
    (error: unknown) => {
      throw refuse(messageOf(error) || 'it cannot be reached', checkAddress);
    },
  );
  if (status === 401 || status === 403) {
    throw refuse(key ? 'it refused the key' : 'it needs a key', 'Save its key under Providers.');
  }
  const list = status === 200 && modelList.safeParse(json).data;
  if (!list) throw refuse(`it answered ${status} with no list`, checkAddress);
  const names =
    'data' in list
      ? (list.data ?? []).map(({ id }) => id)
      : list.models
          .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
          .map(({ name }) => name?.replace(/^models\//, ''));
  return [...new Set(names.flatMap((name) => name ?? []))].sort();
}
