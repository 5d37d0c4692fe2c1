export const missionTables = ``;
