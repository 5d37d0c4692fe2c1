import { go } from '../state/app.ts';
import { useQuery } from '../state/use-query.ts';
import { Button } from '../ui/button.tsx';
import { WalletTroubles } from '../wallet/troubles.tsx';

export function WalletNotes() {
  const balance = useQuery('balance', ['wallet', 'settings']).data;
  const open = <Button onClick={() => go('wallet')}>Open the wallet</Button>;
  return balance && <WalletTroubles balance={balance} onHalt={open} />;
}
