// What must hold once a seat has settled, judged against the relay and the mint and not its own word.
import { KIND } from '../../main/protocol/kinds.ts';
import { turnIdOf } from '../../main/protocol/trade-event.ts';

const FINAL_PHASES = ['merge_wait', 'failed'];

const sum = (rows, column) => rows.reduce((total, row) => total + (row[column] ?? 0), 0);

/** With one mint and no spending, the wallet holds the prices less the mint's fees. */
function faultsByEarnings(store, jobs, { mint }) {
  const proofs = store.all('SELECT y, sats FROM wallet_proofs');
  const [held, earned] = [sum(proofs, 'sats'), sum(jobs, 'paidSats') - sum(jobs, 'mintFeeSats')];
  return [
    held !== earned && `the wallet holds ${held} sats, and earned ${earned}`,
    proofs.some(({ y }) => mint.stateOf(y) !== 'UNSPENT') && 'the wallet holds a spent proof',
    store.get('SELECT 1 FROM wallet_mints WHERE halted NOT NULL') && 'a halted wallet is left',
  ].filter(Boolean);
}

/** The wallet holds what each mint counts as owed to it, and the platform got its fee, once. */
function faultsByMints(store, jobs, { mints, feePaid, owesFee, restored }) {
  const faults = mints.flatMap(({ url, mint, owedToSeat, keptChange }) => {
    const proofs = store.all('SELECT y, sats FROM wallet_proofs WHERE mint = ?', url);
    const books = store.get('SELECT * FROM wallet_mints WHERE url = ?', url);
    const [held, owed] = [sum(proofs, 'sats'), owedToSeat()];
    return [
      held !== owed && `the wallet holds ${held} sats, and the mint owes ${owed}`,
      (books?.booked_sats ?? 0) !== owed && `the books say ${books?.booked_sats}, not ${owed}`,
      proofs.some(({ y }) => mint.stateOf(y) !== 'UNSPENT') && 'the wallet holds a spent proof',
      books?.halted && !keptChange && `an honest mint is stopped ${books.halted}`,
    ];
  });
  const fees = jobs.map(({ paidSats, job }) => ({ sats: paidSats && Math.floor(job.amount / 10) }));
  const [due, paid] = [owesFee ? sum(fees, 'sats') : 0, feePaid()];
  const owed = store.fact('wallet.fee_owed_sats') ?? 0;
  const inDoubt = store.fact('wallet.fee_in_doubt')?.sats ?? 0;
  return [
    ...faults,
    paid + owed - inDoubt > due && `of a fee of ${due}, ${paid} is paid and ${owed} still owed`,
    !restored && due > 0 && paid + owed === 0 && `a fee of ${due} is neither paid nor owed`,
  ].filter(Boolean);
}

/**
 * `jobs` is what the buyer did: `{id, states, paidSats, mintFeeSats}`, where `states` are those that its
 * trade may end in (`undefined` for no trade). A session's later turn is a job with its follow-up's id
 * and an `offerId`. Returns a sentence for each breach.
 */
export function breachesOf({ store, relay, seller, jobs, ...money }) {
  const breaches: string[] = [];
  const require = (holds, sentence) => holds || breaches.push(sentence);
  const credits = store.all('SELECT * FROM wallet_credits');

  for (const { id, offerId = id, states, paidSats } of jobs) {
    const name = `job ${id.slice(0, 8)}`;
    const trade = store.get('SELECT * FROM turns WHERE id = ?', id);
    // A restored seat opens its mission before it learns that an earlier copy declined the award.
    const wasDeclinedEarlier =
      trade?.reason?.includes('"failed_earlier"') && !states.includes('failed');
    const isDeclined = trade?.state === 'failed' && (!trade.mission_id || wasDeclinedEarlier);
    const state = isDeclined ? 'declined' : trade?.state;
    require(states.includes(state), `${name} is ${state}, not ${states.join('/')}`);
    const events = relay.events({ '#e': [offerId] });
    const ours = (kind) =>
      events.filter((one) => one.kind === kind && one.pubkey === seller && turnIdOf(one) === id);
    const results = ours(KIND.result).length;
    require(results === (trade?.delivered_at ? 1 : 0), `${name} has ${results} results`);
    const credited = credits.filter(({ offer_id }) => offer_id.toLowerCase() === id);
    require(credited.length === (paidSats ? 1 : 0), `${name} has ${credited.length} credits`);
    const booked = sum(credited, 'price_sats');
    require(booked === (paidSats ?? 0), `${name} is booked at ${booked} sats`);
    const toldOfFailure = ours(KIND.feedback).some(({ tags }) =>
      tags.some(([tag, value]) => tag === 'status' && value === 'error'),
    );
    require(trade?.state !== 'failed' || toldOfFailure, `${name} failed in silence`);
    if (!trade?.mission_id) continue;
    const hired = events.some((one) => one.kind === KIND.award && one.id === trade.award_id);
    require(hired, `${name} was worked on with no award`);
    const phases = store
      .all('SELECT line FROM letters WHERE mission_id = ? ORDER BY seq', trade.mission_id)
      .map(({ line }) => /phase\\*":\\*"(\w+)/.exec(line)[1]);
    const endsOnce = phases.findIndex((one) => FINAL_PHASES.includes(one)) === phases.length - 1;
    require(endsOnce, `${name} has the letters ${phases.join()}`);
  }

  const faults = money.mints ? faultsByMints : faultsByEarnings;
  breaches.push(...faults(store, jobs, money));
  for (const [what, source] of Object.entries({
    'an unsent event': 'outbox',
    'an open transfer': `wallet_transfers WHERE state = 'pending'
      AND reason ->> 'code' IS NOT 'wallet_halted'`,
    'an undecided follow-up': `follow_ups WHERE state = 'waiting'
      AND reason ->> 'code' IS NOT 'unpaid_cap'`,
    'an undecided offer': `offers WHERE verdict = 'waiting'
      AND decision ->> 'code' NOT IN ('unpaid_cap', 'lapsed_claims')`,
  })) {
    require(!store.get(`SELECT 1 FROM ${source}`), `${what} is left`);
  }
  return breaches;
}

/** A planted bug, to show that the checks bite: a restart books the newest payment again. */
export function creditAgain(store) {
  store.transaction(() => {
    const added = store.run(`INSERT OR IGNORE INTO wallet_credits
      SELECT NULL, upper(offer_id), -abs(transfer_id), at, mint, price_sats, mint_fee_sats, 0
      FROM wallet_credits ORDER BY id DESC LIMIT 1`);
    if (added === 0) return;
    store.run(`INSERT OR IGNORE INTO wallet_proofs
      SELECT upper(y), mint, keyset, counter, sats, sealed, NULL FROM wallet_proofs`);
    // The books are made to agree, so that the wallet's own audit does not give it away.
    store.run('UPDATE wallet_mints SET booked_sats = (SELECT sum(sats) FROM wallet_proofs)');
  });
}
