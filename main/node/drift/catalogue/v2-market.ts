import { type Entry, referenceV2 } from './entry.ts';

export const V2_MARKET: Entry[] = [
  {
    clause: 'V2.13',
    title: 'Hashes and signatures',
    spec: 'The job hash, the content commitment and the receipt digest have v2 forms. The contribution signature and the sentinel keep their v1 forms.',
    build:
      "Reproduces upstream's job hash, commitment, and four receipt digests with their signatures.",
    rules: ['upstream-digests'],
    sources: ['protocol/hashes.ts#jobHash', 'protocol/hashes.ts#receiptDigest'],
  },
  {
    clause: 'V2.14',
    title: 'Payment',
    spec: 'A private payment request has exact keys and up to 32 https or nostr mints. The payment is ecash locked to the seller, as on v1.',
    build:
      'Writes the strict form on every lane and leaves out a mint that would void it. Keeps a payment that matches no job.',
    deviation:
      'A plain-http mint on loopback counts as valid, so that the practice market needs no certificate. The seat names one only when it has no other.',
    reference: referenceV2(
      'Takes any well-formed mint, though its specification wants a listed one.',
    ),
    rules: ['private-creq', 'claimed-mints', 'payment-payload', 'payment-match', 'payment-lock'],
    sources: [
      'protocol/creq.ts#mintsRequested',
      'protocol/claim.ts#claimableMints',
      'market/settlement.ts#receivePayment',
    ],
  },
  {
    clause: 'V2.15',
    title: 'Private repositories',
    spec: 'Each private job has a repository, opened to the seller by the signed offer, claim and award. Its refs are created once.',
    build: 'Provisions after the award, retries a 503, and pushes to no other host.',
    reference: referenceV2(
      'Its host needs the claim, which its specification leaves out. Its client refuses a reply with other limits.',
    ),
    rules: ['job-repository', 'provisioning-call', 'seat-provisioning'],
    sources: ['protocol/provisioning.ts#provisionRequest', 'git/provision.ts#provision'],
  },
  {
    clause: 'V2.16',
    title: 'Inputs and bases',
    spec: "Inputs and the base are fetched before the claim, and each input is checked by path, mode, size and hash. A targeted job's base is in its own repository.",
    build: 'Does so for admitted buyers only, and delivers an input only if the agent changed it.',
    reference: referenceV2(
      'Commits the inputs beneath the delivery. Its buyer does not count parents.',
    ),
    rules: ['listed-inputs', 'base-source', 'fetch-first', 'input-files'],
    sources: [
      'protocol/destination.ts#sourcesOf',
      'protocol/task.ts#inputsOf',
      'git/sources.ts#prepareSources',
    ],
  },
  {
    clause: 'V2.17',
    title: 'Capability filters',
    spec: 'A claim must show the agent, family, model and tools that the offer asks for, and the seller runs that agent or declines.',
    build: 'Claims only with an agent that passes every filter.',
    rules: ['filters', 'agent-choice'],
    sources: ['protocol/wants.ts#unmetWant', 'market/admission.ts#decide'],
  },
  {
    clause: 'V2.18',
    title: 'Heartbeat',
    spec: 'The heartbeat stays at v1, and may add agents, tools, who is admitted, free jobs and slots. A full seat still says that it accepts.',
    build: 'States all of these, and omits what it does not offer.',
    rules: ['heartbeat-tags'],
    sources: ['protocol/heartbeat.ts#buildHeartbeat', 'market/heartbeat.ts#Heartbeat'],
  },
  {
    clause: 'V2.19',
    title: 'Free jobs and inline answers',
    spec: 'A job is free only if offer and claim say so. A short answer may go inline where the offer allows. Declared checks, sessions and swarms may be ignored.',
    build:
      'Takes free jobs if the operator opts in, and answers inline up to 4,076 bytes. The operator may let a job go without checks that have no environment here.',
    deviation:
      "Declared checks run on both wires, confined, where v2 has a seller skip the offer or ignore them. A change that fails its repository's own checks is of little use to the buyer.",
    reference: referenceV2('Runs no declared checks, and takes any inline text that is not blank.'),
    rules: ['free-offer', 'free-opt-in', 'inline-answer'],
    sources: ['protocol/inline.ts#mayAnswerInline', 'protocol/offer.ts#readPrice'],
  },
  {
    clause: 'V2.20',
    title: 'Account link',
    spec: 'The hosted relay admits a key once a code sent by email is entered. That accepts the Terms and subscribes to product news, which the person must see first.',
    build: 'Shows Terms, fee and news before the code, and has a plain message for every error.',
    rules: ['link', 'single-use-auth', 'terms-first', 'messages'],
    sources: [
      'market/account/account.ts#createAccount',
      'market/account/errors.ts#accountProblem',
      'market/account/relay-refusals.ts#explainRelayRefusal',
    ],
  },
  {
    clause: 'V2.21',
    title: 'Platform fee',
    spec: "A tenth of each job's price, rounded down, is owed and paid over LNURL. The costs of paying come out of the fee.",
    build:
      'Books it with the payment, on the hosted market only and once its Terms are accepted. After an unknown outcome it waits for the mint.',
    reference: referenceV2(
      'After an unknown outcome it holds the balance and does not pay again on a timer.',
    ),
    rules: ['fee-amount', 'fee-lnurl', 'fee-costs', 'fee-once', 'hosted-only'],
    sources: ['wallet/automatic-payouts.ts#payPlatformFee', 'wallet/lnurl.ts#findPayee'],
  },
  {
    clause: 'V2.22',
    title: 'Delivery reviews',
    spec: 'A service reviews the delivery before the buyer accepts. An unsafe rating of 0.5 or more, or any error, holds the payment without notice.',
    build:
      'Looks for what would hold a delivery, gives the agent one chance to mend it, and shows the verdict. Skips offers of images, audio, video and archives unless the operator opts in.',
    reference: referenceV2('Its buyer asks for a review by default.'),
    rules: [
      'reviewable-change',
      'mend-before-review',
      'request-size',
      'verdict-reader',
      'held-state',
      'binary-output',
    ],
    sources: ['git/review-risks.ts#findReviewRisks', 'protocol/verdict.ts#readVerdict'],
  },
];
