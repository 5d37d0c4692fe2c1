import { sealContent } from './content.ts';
import { MOST_MINTS, writeCreq } from './creq.ts';
import { type AgentListing, isPrivate, type Offer, type Outgoing, type Party } from './job.ts';
import { KIND } from './kinds.ts';
import { isV2Mint, normalizeMintUrl } from './mints.ts';
import { laneRows, listRow, markedRow, partyRows, type Row, sortedSet } from './rows.ts';
import { AGENTS, CAPABILITIES, FAMILIES, within } from './vocabulary.ts';
import { familyOf } from './wants.ts';

// What is left of a payment request's 16,384 characters after base64 and its other fields.
const MINT_LIST_BYTES = 11_800;

export interface ClaimTerms {
  /** By preference. */
  mints: string[];
  /** The one that will run the job. */
  agent: AgentListing;
  capabilities: string[];
  /** The buyer may follow up on the delivery (V2.25). */
  session?: boolean;
}

/** Only the practice buyer takes a plain-http mint, so one is named only for want of any other. */
function forV2(mints: string[]): string[] {
  const valid = mints.filter(isV2Mint);
  const secure = valid.filter((mint) => !mint.startsWith('http:'));
  return secure.length > 0 ? secure : valid;
}

/** The mints that a claim on this offer may name. One bad mint voids a v2 claim (V2.14). */
export function claimableMints({ lane }: Offer, mints: string[]): string[] {
  const distinct = [...new Set(mints.map(normalizeMintUrl))];
  let room = MINT_LIST_BYTES;
  return (lane === 'v1' ? distinct : forV2(distinct))
    .slice(0, MOST_MINTS)
    .filter((mint) => (room -= Buffer.byteLength(mint)) >= 0);
}

/** How a public claim and a heartbeat describe the seat's agents (V2.4, V2.18). */
export function listingRows(agents: AgentListing[], capabilities: string[]): Row[] {
  const listed = agents.map((agent) => ({
    ...agent,
    family: agent.family ?? familyOf(agent.name),
  }));
  return [
    ...listRow(['agents'], [...new Set(listed.flatMap(({ name }) => name ?? []))]),
    ...listRow(['harness_family'], sortedSet(listed.map(({ family }) => family))),
    ...listed.flatMap(({ family, model }) =>
      family && model ? [['harness_model', family, model]] : [],
    ),
    ...listRow(['capabilities'], sortedSet(capabilities)),
  ];
}

/** The model and a custom agent's name go only in the envelope (V2.12). */
function privateListing(party: Party, offer: Offer, { agent, capabilities }: ClaimTerms) {
  const families = within(FAMILIES, [agent.family ?? familyOf(agent.name)]);
  const tools = within(CAPABILITIES, capabilities);
  const { pair, envelope } = sealContent(party, offer, party.signer.pubkey, {
    type: 'claim_details',
    offer_id: offer.id,
    award_id: null,
    text: '',
    dispatch: {
      agent: agent.name || undefined,
      harness_family: families[0],
      harness_model: agent.model || undefined,
      capabilities: tools.length > 0 ? tools : undefined,
    },
  });
  const rows = [
    ...listRow(['agents'], within(AGENTS, [agent.name])),
    ...listRow(['harness_family'], families),
    ...listRow(['capabilities'], tools),
    ...pair,
  ];
  return { rows, envelope };
}

/** Keep `creq`: the result's signature covers that exact string. */
export function buildClaim(
  party: Party,
  offer: Offer,
  terms: ClaimTerms,
): Outgoing & { creq?: string } {
  const seller = party.signer.pubkey;
  const mints = claimableMints(offer, terms.mints);
  if (!offer.free && mints.length === 0) throw new Error('A paid claim needs a usable mint.');
  const creq = offer.free ? undefined : writeCreq(offer, seller, mints);
  const { rows, envelope } = isPrivate(offer.lane)
    ? privateListing(party, offer, terms)
    : { rows: listingRows([terms.agent], terms.capabilities), envelope: undefined };
  const tags = [
    ['status', 'processing'],
    markedRow(offer.id, 'root'),
    ...partyRows(offer.buyer, seller),
    creq ? ['creq', creq] : ['payment', 'none'],
    ...(terms.session ? [['session', '1']] : []),
    ...rows,
    ...laneRows(offer),
  ];
  return { draft: { kind: KIND.claim, tags, content: '' }, envelope, creq };
}
