import type { CallTokens } from '../../agents/model-meter.ts';
import type { ModelPrice } from '../../api/views/pricing-config.ts';

export interface PricedCall {
  model?: string;
  baseUrl?: string;
  at: number;
  tokens: CallTokens;
}

export type OwnPrices = Record<string, ModelPrice>;

/** Dollars, or undefined for a model that neither the operator nor the table has a price for. */
export type PriceOf = (call: PricedCall, own: OwnPrices) => number | undefined;

export function costAt(price: ModelPrice, tokens: CallTokens): number {
  const { input, output, cache_read = input, cache_write = input } = price;
  const cached = tokens.cacheRead * cache_read + tokens.cacheWrite * cache_write;
  return (tokens.input * input + tokens.output * output + cached) / 1e6;
}

/** A reply often names a dated release of the model that the operator named. */
export function ownPriceOf(model: string | undefined, own: OwnPrices): ModelPrice | undefined {
  const name = model?.toLowerCase() ?? '';
  const undated = name.replace(/[-@]\d{4}-?\d{2}-?\d{2}$/, '');
  const listed = [name, undated].find((each) => Object.hasOwn(own, each));
  return listed === undefined ? undefined : own[listed];
}

/**
 * The table is a megabyte of code, so it is loaded at the first model call. It is the copy that
 * came with this build: the library's updater is never switched on.
 */
export async function loadPriceTable(): Promise<PriceOf> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return ({ model, baseUrl, at, tokens }, own) => {
    const ownPrice = ownPriceOf(model, own);
    if (ownPrice) return costAt(ownPrice, tokens);
    if (!model) return undefined;
    const usage = {
      input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
      output_tokens: tokens.output,
      cache_read_tokens: tokens.cacheRead,
      cache_write_tokens: tokens.cacheWrite,
      cache_write_1h_tokens: Math.min(tokens.cacheWrite1h ?? 0, tokens.cacheWrite),
    };
    const timestamp = new Date(at);
    // A gateway that the table does not know is taken to charge what the model's maker does.
    const priced =
      calcPrice(usage, model, { timestamp, providerApiUrl: baseUrl }) ??
      calcPrice(usage, model.replace(/^.*\//, ''), { timestamp });
    return priced?.total_price;
  };
}
