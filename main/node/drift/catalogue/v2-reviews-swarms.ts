import { type Entry, referenceV2 } from './entry.ts';

export const V2_REVIEWS_AND_SWARMS: Entry[] = [
  {
    clause: 'V2.30',
    title: "The buyer's tree check",
    spec: 'After it accepts, the buyer checks the name and size of every path in the tree, untouched ones included. A failure pays nothing and publishes nothing.',
    build:
      'Checks the base before the claim and the tree before the push. The agent may mend its tree, and one that still fails is not pushed.',
    reference: referenceV2('Its buyer makes this check before every payment.'),
    rules: ['payable-tree', 'payable-base', 'mend-before-push'],
    sources: ['git/payable.ts#findTreeFaults', 'git/payable-base.ts#assertPayableBase'],
  },
  {
    clause: 'V2.31',
    title: 'Review holds',
    spec: 'A held result waits for the buyer or a new result. A file is binary, and holds it, with a NUL or more than one control character in 128.',
    build:
      'Applies the same test of binary before the push. An unreadable first turn gets one repair and a new result on a new branch. Work rated unsafe is never sent again.',
    reference: referenceV2("Its reviewer uses libgit2's test."),
    rules: ['binary-test', 'one-repair'],
    sources: ['git/review-risks.ts#isBinary', 'market/repairs.ts#Repairs'],
  },
  {
    clause: 'V2.32',
    title: 'Swarms',
    spec: "A seller joins a buyer's swarm with some minutes a day. Once accepted and not denied, it gets the tasks of later jobs as targeted offers. Only inline answers feed the result.",
    build:
      "Joining allows the buyer, and leaving undoes that. Publishes a membership again only when its terms change, asks the agent for an inline answer, and refuses tasks past the day's minutes.",
    reference: referenceV2('Adds the buyer to its allow list on joining.'),
    rules: ['membership', 'decision', 'minutes'],
    sources: [
      'protocol/swarms.ts#buildMembership',
      'market/swarms/memberships.ts#Memberships',
      'market/swarms/tasks.ts#minutesToday',
    ],
  },
  {
    clause: 'V2.33',
    title: 'Review of an offer',
    spec: 'A seller may ask the reviewer about an offer, ten times a minute, in a wrap if the job is private. A rating of 0.5 or more blocks the claim.',
    build:
      "Asks about strangers' offers that it would otherwise claim. With no verdict in 300 s the offer stays unclaimed, unless the operator says otherwise.",
    reference: referenceV2('Asks by default, and waits 300 s.'),
    rules: ['request', 'verdict-first'],
    sources: ['protocol/offer-review.ts#buildReviewRequest', 'market/offer-reviews.ts#reviewOf'],
  },
  {
    clause: 'V2.34',
    title: 'Credit mints',
    spec: 'A mint may have a nostr:// address, and answer over relays. Its credits cannot be melted, and the platform fee is still due in sats.',
    build: "Takes payment at https mints only. A rival's claim may name a credit mint.",
    deviation:
      'A declared gap: Boxseat has no client for credit mints, and refuses one in its settings. A buyer who holds only credits cannot hire it.',
    reference: referenceV2('Its buyer spends credits first where the seller accepts them.'),
    rules: ['https-mints-only'],
    sources: ['home/config/schema.ts#configSchema'],
  },
];
