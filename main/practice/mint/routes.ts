import type { IncomingMessage, RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { MintOperationError } from '@cashu/cashu-ts';
import * as z from 'zod/mini';
import { messageOf } from '../../platform/problem.ts';
import type { Keyset } from './keyset.ts';
import { PlayLightning } from './lightning.ts';
import type { Mint } from './mint.ts';

const LARGEST_BODY_BYTES = 1024 * 1024;

const text = z.string();
const sats = z.pipe(z.coerce.number(), z.int().check(z.gte(0)));
const list = <Item extends z.ZodMiniType>(item: Item) => z.array(item).check(z.maxLength(1000));
const outputs = list(z.object({ amount: sats, id: text, B_: text }));
const inputs = list(
  z.object({ amount: sats, id: text, secret: text, C: text, witness: z.optional(text) }),
);

const bolt11 = { methods: [{ method: 'bolt11', unit: 'sat' }], disabled: false };
const INFO = {
  name: 'Boxseat practice mint',
  description: 'Play money. It is worth nothing.',
  nuts: {
    4: bolt11,
    5: bolt11,
    ...Object.fromEntries([7, 8, 9, 10, 11, 12].map((nut) => [nut, { supported: true }])),
  },
};

/** The mint's HTTP interface. */
export function mintRoutes(mint: Mint, lightning = new PlayLightning(mint)): RequestListener {
  const describe = (keyset: Keyset) => ({
    id: keyset.id,
    unit: 'sat',
    active: keyset === mint.active,
    input_fee_ppk: keyset.inputFeePpk,
    final_expiry: keyset.finalExpiry,
  });
  const withKeys = (keyset: Keyset) => ({ keysets: [{ ...describe(keyset), keys: keyset.keys }] });

  const gets: Record<string, (id: string) => unknown> = {
    info: () => ({ ...INFO, nuts: { ...INFO.nuts, ...mint.statedNuts } }),
    keysets: () => ({ keysets: mint.keysets.map(describe) }),
    keys: (id) => withKeys(id ? mint.keyset(id) : mint.active),
    'mint/quote/bolt11': (id) => lightning.quote('mint', id),
    'melt/quote/bolt11': (id) => lightning.quote('melt', id),
  };
  const posts: Record<string, (body: unknown) => unknown> = {
    swap: taking({ inputs, outputs }, (body) => ({
      signatures: mint.swap(body.inputs, body.outputs),
    })),
    checkstate: taking({ Ys: list(text) }, ({ Ys }) => ({
      states: Ys.map((Y) => ({ Y, state: mint.stateOf(Y), witness: null })),
    })),
    restore: taking({ outputs }, (body) => {
      const known = body.outputs.filter(({ B_ }) => mint.signatureOf(B_));
      return { outputs: known, signatures: known.map(({ B_ }) => mint.signatureOf(B_)) };
    }),
    'mint/quote/bolt11': taking({ amount: sats }, ({ amount }) => lightning.quoteMint(amount)),
    'mint/bolt11': taking({ quote: text, outputs }, (body) => ({
      signatures: lightning.issue(body.quote, body.outputs),
    })),
    'melt/quote/bolt11': taking({ request: text }, ({ request }) => lightning.quoteMelt(request)),
    'melt/bolt11': taking({ quote: text, inputs, outputs: z.nullish(outputs) }, (body) =>
      lightning.melt(body.quote, body.inputs, body.outputs ?? []),
    ),
  };

  async function answer(request: IncomingMessage): Promise<unknown> {
    const [, route = '', id = ''] =
      /\/v1\/(m\w+\/(?:quote\/)?bolt11|[a-z]+)(?:\/([\w-]+))?$/.exec(request.url ?? '') ?? [];
    const routes = request.method === 'POST' ? posts : gets;
    if (!Object.hasOwn(routes, route)) throw new Error('There is no such route.');
    if (routes === gets) return gets[route]?.(id);
    if (!(Number(request.headers['content-length']) <= LARGEST_BODY_BYTES)) {
      throw new Error('A request must state its length, which may be at most 1 MiB.');
    }
    const body = await json(request);
    return mint.records.atomically(() => posts[route]?.(body));
  }

  return (request, response) => {
    const reply = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    answer(request).then(
      (body) => reply(200, body),
      (error: unknown) => {
        const code = error instanceof MintOperationError ? error.code : 10000;
        reply(400, { code, detail: messageOf(error) });
      },
    );
  };
}

function taking<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  action: (body: z.infer<z.ZodMiniObject<Shape>>) => unknown,
) {
  const schema = z.object(shape);
  return (body: unknown) => action(schema.parse(body));
}
