import * as z from 'zod/mini';
import { lenient, modelName } from './token-meter.ts';

interface SessionOption {
  /** Absent for an agent that has the older `session/set_model`. */
  configId?: string;
  current?: string;
  values: string[];
}

/** What an agent says that it can be set to. */
export interface SessionOptions {
  model?: SessionOption;
  effort?: SessionOption;
}

const MOST_VALUES = 1000;
const choice = z.object({ value: modelName });
const session = z.object({
  configOptions: lenient(
    z.array(
      z.object({
        id: lenient(z.string()),
        category: lenient(z.string()),
        currentValue: modelName,
        options: lenient(z.array(z.extend(choice, { options: lenient(z.array(choice)) }))),
      }),
    ),
  ),
  models: lenient(
    z.object({
      currentModelId: modelName,
      availableModels: lenient(z.array(z.object({ modelId: modelName }))),
    }),
  ),
});

const named = (values: (string | undefined)[]) =>
  values.flatMap((value) => (value && value !== 'default' ? value : [])).slice(0, MOST_VALUES);

export function optionsOf(reply: unknown): SessionOptions {
  const { configOptions, models } = session.safeParse(reply).data ?? {};
  function optionOf(wanted: string): SessionOption | undefined {
    const option = configOptions?.find(({ category }) => category === wanted);
    const choices = option?.options?.flatMap((entry) => entry.options ?? entry) ?? [];
    const values = named(choices.map(({ value }) => value));
    return option && { configId: option.id, current: named([option.currentValue])[0], values };
  }
  const model =
    optionOf('model') ??
    (models && {
      current: named([models.currentModelId])[0],
      values: named(models.availableModels?.map(({ modelId }) => modelId) ?? []),
    });
  const effort = optionOf('thought_level');
  return { ...(model && { model }), ...(effort && { effort }) };
}
