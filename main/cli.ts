import { addDoctorCommand } from './commands/doctor.ts';
import { addLinkCommand } from './commands/link.ts';
import { addMissionCommands } from './commands/mission.ts';
import { createProgram, runProgram } from './commands/program.ts';
import { addSellerCommand } from './commands/seller.ts';
import { addWhoamiCommand } from './commands/whoami.ts';

const program = createProgram();
addSellerCommand(program);
addDoctorCommand(program);
addWhoamiCommand(program);
addMissionCommands(program);
addLinkCommand(program);
await runProgram(program);
