import { addAlertCommands } from './cli/alerts.ts';
import { addArchiveCommands } from './cli/archive.ts';
import { addBridgeCommand } from './cli/bridge.ts';
import { addBuyerCommands } from './cli/buyers.ts';
import { addClusterCommands } from './cli/cluster.ts';
import { addControlCommands } from './cli/control.ts';
import { addDemoCommand } from './cli/demo.ts';
import { addDoctorCommand } from './cli/doctor.ts';
import { addDriftCommand } from './cli/drift.ts';
import { addKeyCommands } from './cli/key.ts';
import { addLinkCommand } from './cli/link.ts';
import { addMissionCommands } from './cli/mission.ts';
import { addOfferCommands } from './cli/offers.ts';
import { addProfitCommand } from './cli/profit.ts';
import { createProgram, runProgram } from './cli/program.ts';
import { addSellerCommand } from './cli/seller.ts';
import { addServiceCommands } from './cli/service.ts';
import { addSwarmCommands } from './cli/swarms.ts';
import { addWalletCommands } from './cli/wallet.ts';
import { addWhoamiCommand } from './cli/whoami.ts';

const program = createProgram(async () => ({
  ...(await import('./node/local-node.ts')),
  ...(await import('./node/seller.ts')),
}));
addSellerCommand(program);
addControlCommands(program);
addOfferCommands(program);
addBuyerCommands(program);
addSwarmCommands(program);
addDemoCommand(program, () => import('./practice/demo.ts'));
addDoctorCommand(program);
addDriftCommand(program);
addWhoamiCommand(program);
addWalletCommands(program);
addProfitCommand(program);
addMissionCommands(program);
addLinkCommand(program);
addKeyCommands(program);
addArchiveCommands(program);
addServiceCommands(program);
addClusterCommands(program);
addAlertCommands(program);
addBridgeCommand(program);
await runProgram(program);
