import { Box, Layers, Monitor, Server, Wallet } from 'lucide-react';
import type { Overview } from '../../preload/contract.ts';
import { go, useApp, useRetired } from '../state/app.ts';
import { wordsFor } from '../state/plain-words.ts';
import { useDisconnected, useRemote, useRunsApart } from '../state/seats.ts';
import { count } from '../ui/format.ts';
import { Chip, type Tone } from '../ui/status.tsx';

function connectionOf({ state, seat }: Overview): [Tone, string] {
  if (state === 'failed') return ['bad', 'Not running'];
  if (state === 'locked') return ['warn', 'Locked'];
  if (state === 'setup') return ['neutral', 'Not joined'];
  if (state === 'starting' || !seat) return ['neutral', 'Starting'];
  const states = {
    online: ['good', 'Connected'],
    connecting: ['warn', 'Connecting'],
    offline: ['bad', 'Offline'],
  } satisfies Record<string, [Tone, string]>;
  return states[seat.status.relay.state];
}

export function StatusBar() {
  const overview = useApp((app) => app.overview);
  const [remote, runsApart, disconnected] = [useRemote(), useRunsApart(), useDisconnected()];
  const retired = useRetired();
  const place = (remote || runsApart) && (
    <span className="row" title="It goes on when this window quits.">
      <Server /> {remote ? `On ${remote.name}` : 'Runs without this window'}
    </span>
  );
  if (disconnected) {
    return (
      <footer className="status-bar">
        {place}
        <span className="row">
          <span className="dot bad" /> Not connected
        </span>
      </footer>
    );
  }
  if (!overview) return <footer className="status-bar" />;
  const { market, seat } = overview;
  const [tone, connection] = connectionOf(overview);
  const relay = seat?.status.relay;
  return (
    <footer className="status-bar">
      {market === 'practice' ? (
        <Chip tone="accent">Practice</Chip>
      ) : (
        <Chip tone={overview.joined && !retired ? 'good' : 'neutral'}>
          {retired ? 'Retired' : 'Live'}
        </Chip>
      )}
      {place}
      <span className="row" title={relay?.reason?.sentence ?? relay?.url}>
        <span className={`dot ${tone}`} /> {connection}
      </span>
      {seat && !retired && (
        <>
          <span className="row figure">
            <Layers /> {seat.status.slots.free} of {count(seat.status.slots.total, 'slot')} free
          </span>
          <button type="button" className="row figure" onClick={() => go('wallet')}>
            <Wallet /> {count(seat.balanceSats, market === 'practice' ? 'play sat' : 'sat')}
          </button>
          <button
            type="button"
            className="row delivery"
            title={wordsFor(seat.deliveryPath.reason)}
            onClick={() => go('settings', 'sandbox')}
          >
            {seat.deliveryPath.path === 'host' ? <Monitor /> : <Box />}
            <strong>Delivery: {seat.deliveryPath.path}</strong>
            <span className="clipped">{wordsFor(seat.deliveryPath.reason)}</span>
          </button>
        </>
      )}
    </footer>
  );
}
