import './mission-cards.css';
import { Lock } from 'lucide-react';
import type { MissionCard } from '../../preload/contract.ts';
import { go, useItem } from '../state/app.ts';
import { asWords, sats } from '../ui/format.ts';
import { Chip, type Tone } from '../ui/status.tsx';
import { Elapsed } from '../ui/time.tsx';
import { gateWords, GROUPS, PHASES, phaseWords } from './phases.ts';

const HEADINGS = [GROUPS.running.name, GROUPS.failed.name, GROUPS.waiting.name, 'Earlier'];

function headingOf({ kind, phase, dismissed }: MissionCard): string {
  if (kind === 'imported') return 'Earlier';
  const group = Object.values(GROUPS).find(({ phases }) => phases.some((one) => one === phase));
  return group && !dismissed && HEADINGS.includes(group.name) ? group.name : 'Earlier';
}

const TRADE_TONES: Record<string, Tone | undefined> = { held_in_review: 'warn', rejected: 'bad' };

/** Being paid stands beside the phase, and is not a landing. */
export function MissionChips({ card }: { card: MissionCard }) {
  const { trade } = card;
  return (
    <>
      <Chip tone={PHASES[card.phase].tone}>{phaseWords(card)}</Chip>
      {trade && trade.state !== card.phase && (
        <Chip tone={TRADE_TONES[trade.state]}>
          {trade.paidSats ? `Paid ${sats(trade.paidSats)}` : asWords(trade.state)}
        </Chip>
      )}
      {card.kind === 'imported' && <Chip>Imported</Chip>}
    </>
  );
}

function origin({ kind, head: { brain_ref, runner_id, capability, gate } }: MissionCard): string {
  const exit = gate && gateWords(gate);
  const parts =
    kind === 'market'
      ? ['Market job', runner_id, exit && `gate ${exit}`]
      : [brain_ref, runner_id ?? capability, gate?.command, exit];
  return [...new Set(parts)].filter(Boolean).join(' · ');
}

function Card({ card }: { card: MissionCard }) {
  const current = useItem() === card.id;
  return (
    <button
      type="button"
      className="mission-card"
      aria-current={current || undefined}
      onClick={() => go('missions', card.id)}
    >
      <span className="row">
        {card.confidential && <Lock className="soft" aria-label="Private" />}
        <bdi className="clipped grow mission-title">{card.title || card.id}</bdi>
        <span className="soft small figure">
          <Elapsed from={card.startedAt} to={card.endedAt} />
        </span>
      </span>
      <span className="clipped soft small">{card.reason?.sentence ?? origin(card)}</span>
      <span className="row">
        <MissionChips card={card} />
      </span>
    </button>
  );
}

export function MissionCards({ cards }: { cards: MissionCard[] }) {
  const groups = Object.groupBy(cards, headingOf);
  // One flat list, so that a card keeps the focus as it moves from one heading to the next.
  const entries = HEADINGS.flatMap((heading) => {
    const group = groups[heading];
    if (!group) return [];
    return [
      <h3 key={heading}>{heading}</h3>,
      ...group.map((card) => <Card key={card.id} card={card} />),
    ];
  });
  return <div className="mission-cards">{entries}</div>;
}
